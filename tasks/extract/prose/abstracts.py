"""Abstracts that come as one string, with labels such as "METHODS:" inside it."""

import re

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.prose.cleaning import clean

_LABEL_WORDS = (
    "abstract|aims?|background|cases?|conclusions?|context|criteria|design|discussion|findings|funding|goals?"
    "|hypothesis|implications?|importance|interpretation|interventions?|introduction|limitations|materials?"
    "|measurements?|measures?|method(?:s|ology)?|objectives?|outcomes?|participants|patients?|population|purposes?"
    "|rationale|registration|relevance|results?|settings?|significance|sources|subjects|summary|synthesis|unlabelled"
    "|motivation|availability|evidence|selection|extraction|analysis|exposures?|presentation|report|observations"
)
_FILLERS = "and|of|the|main|primary|secondary|study|data|clinical|trial|principal|key|research|search|level|authors'?"
_WORD = rf"(?:{_LABEL_WORDS}|{_FILLERS})(?:\(s\))?"
_CAPITALS = re.compile(rf"(?=.*\b(?:{_LABEL_WORDS.upper()})\b)[A-Z ,/&'()-]+")
_KNOWN = re.compile(rf"{_WORD}(?:[ ,/&]+{_WORD})*", re.I)
_CANDIDATE = re.compile(r"(?:^|(?<=[.?!)]) ?)([A-Z][A-Za-z ,/&'()-]{2,60}?) ?: ?(?=\S)")
# Publishers' exports often lose the colons: "Background Tea is common. Methods We asked".
_FIRST_LABELS = ("Abstract ", "Background ", "Introduction ", "Objective", "Aim", "Purpose ")
_BARE_LABEL = re.compile(
    r"(?:^(?:Abstract )?|(?<=[.?)] ))"
    r"(Background|Introduction|Objectives?|Aims?|Purpose|Methods?|Results|Findings|Conclusions?) (?=[A-Z0-9])"
)
_COPYRIGHT = re.compile(r"(?<=[.?!)]) (?:Copyright:? ?(?:©|\([cC]\)|\d{4})|©|\([cC]\) ?\d{4}).{0,250}$")
_PLACEHOLDER = re.compile(
    r"\W*(?:no abstract(?: is)?(?: available| provided)?|abstract not available|n/?a|nan|null|none)\W*", re.I
)
_TRUNCATED = re.compile(r" ?\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)")


def add_abstract(draft: Draft, text: str, label: str = "") -> None:
    """Each line is a paragraph. A label goes into its part's path, and is no part of a sentence."""
    if _PLACEHOLDER.fullmatch(text):
        return
    for line in re.finditer(r"[^\n]+", text):
        paragraph, start = line[0], 0
        if len(paragraph) < 50_000:
            paragraph = _TRUNCATED.sub("", _COPYRIGHT.sub("", clean(paragraph)))
            if paragraph.startswith(_FIRST_LABELS) and len(_BARE_LABEL.findall(paragraph)) > 2:
                paragraph = _BARE_LABEL.sub(r"\1: ", paragraph)
            if _is_label(paragraph.rstrip(": ")):
                label = paragraph.rstrip(": ")
                continue
        for found in _CANDIDATE.finditer(paragraph) if ":" in paragraph else ():
            if _is_label(found[1]):
                draft.add("abstract", abstract_path(label), paragraph[start : found.start()])
                label, start = found[1], found.end()
        draft.add("abstract", abstract_path(label), paragraph[start:])


def citation_title(title: str) -> str:
    """MEDLINE puts a translated title in square brackets, and has a stock phrase for none."""
    title = title.strip()
    if title.lower().startswith("[not available"):
        return ""
    translated = re.fullmatch(r"\[([^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*)\](\.?)", title[:2000])
    return title if translated is None else translated[1] + translated[2] * translated[1][-1:].isalnum()


def abstract_path(label: str = "") -> tuple[str, ...]:
    label = clean(label).rstrip(".: ")
    return ("Abstract",) if label.lower() in ("", "abstract", "unlabelled") else ("Abstract", label)


def _is_label(words: str) -> bool:
    return len(words) <= 62 and bool(_CAPITALS.fullmatch(words) or _KNOWN.fullmatch(words))

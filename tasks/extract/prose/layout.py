"""Paragraphs, headings and list items in plain text or Markdown, hard-wrapped or not."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Literal, NamedTuple

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.outline import CAPTION, Outline
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.headings import NUMBERING, heading_class, is_apparatus
from medgist.tasks.extract.prose.markdown import without_markup
from medgist.tasks.extract.refusals import too_long

_LINE = re.compile(r"([^\r\n\f\x85\u2029]*)(?:\r\n|[\r\n\f\x85\u2029]|$)")
_ATX = re.compile(r"(#{1,6})[ \t]+(.*)")
_RULE = re.compile(r"([=*_-])(?: ?\1){2,}")
_BULLET = re.compile(r"(?:[-*+–][ \t]+(?:\[[ xX]\] )?|[•◦▪‣●■·][ \t]*)(?=\S)")
_ITEM_NUMBER = re.compile(r"(?:(\d{1,2})[.)]|\((\d{1,2})\)|\(?[a-h]\))[ \t]+(?=\S)")
_NOT_PROSE = re.compile(
    r"\|.*\||[|: -]*-{3}[|: -]*\|[|: -]*|\[\^?[\w -]{1,40}\]: .*|\$\$.+\$\$|<!--.*-->|(?:[^\t]+\t+){2,}[^\t.]*\S{0,4}"
)
_FENCES = {"```": "```", "~~~": "~~~", "$$": "$$", "<!--": "-->", "<table": "</table>"}
_ENDED = re.compile(r"""[.?!:。][\])"”’'*_]*(?: ?\[[\d, –-]+\]|[\d,–⁰¹²³⁴-⁹-]*)$""")
_UNFINISHED = re.compile(r"(?:[,;(=-]|\b(?:the|of|and|an?|in|to|with|for|by|or|from|was|were|is|are|that|than))$")
_WIDEST_WRAP = 135
_LINES_A_SENTENCE = 25  # more lines than this for each sentence allowed cannot be an article


class _Block(NamedTuple):
    kind: Literal["paragraph", "item", "heading"]
    text: str
    level: int | None = None


def add_text(draft: Draft, text: str, *, find_title: bool) -> None:
    if max(text.count("\n"), text.count("\r")) > max(_LINES_A_SENTENCE * draft.limits.max_sentences, 10_000):
        raise too_long(draft.limits)
    outline = Outline(draft)
    for number, (block, following) in enumerate(pairwise(chain(_blocks(text), [None]))):
        assert block
        words = without_markup(block.text)
        if number == 0 and _is_title(block, words, following, draft.title, find_title):
            draft.title = draft.title or re.sub(r"(?i)^title: ", "", words)
        elif block.kind == "heading":
            outline.heading(words, block.level)
        elif _is_heading(block, words, following):
            outline.heading(words, _numbered_level(words))
        else:
            item = _ITEM_NUMBER.match(words)
            outline.paragraph(words[item.end() :] if item and block.kind == "item" else words)


def unwrapped(text: str) -> str:
    """The text with each paragraph on one line."""
    return "\n".join(block.text for block in _blocks(text)) if "\n" in text or "\r" in text else text


def _is_title(block: _Block, words: str, following: _Block | None, known: str, find_title: bool) -> bool:
    if heading_class(words) and len(words.split()) < 5:
        return False
    if known or not find_title:
        return clean(words[:2000]) == clean(known) and following is not None
    if block.kind == "heading" or words[:7].lower() == "title: ":
        return True
    unended = not _ENDED.search(words[-40:]) or words.endswith("?")
    return (
        block.kind == "paragraph" and following is not None and len(words) < 300 and unended and not is_apparatus(words)
    )


def _is_heading(block: _Block, words: str, following: _Block | None) -> bool:
    """A short line that is no sentence, with text after it."""
    if len(words) > 120 or not words or CAPTION.match(words):
        return False
    number = NUMBERING.match(words)
    bare = words[number.end() if number else 0 :]
    if len(bare.split()) <= (2 if bare.endswith(".") else 5) and (heading_class(words) or is_apparatus(words)):
        return (block.kind != "item" or bool(number)) and (bare[-1] != "." or " " not in bare) and ": " not in bare
    if following is None or (block.kind == "item" and (not number or following.kind == "item")):
        return False
    if block.text.startswith("**") and block.text.endswith("**") and not words.endswith("."):
        return True
    shaped = not bare[:1].islower() and len(bare.split()) <= 12 and not _ENDED.search(bare) and bare[-1:] not in ",;"
    leads_on = len(following.text) > 120 or bool(_ENDED.search(following.text[-40:])) or following.kind == "item"
    return shaped and (leads_on or bool(number))


def _numbered_level(heading: str) -> int | None:
    number = re.match(r"\d+((?:\.\d+)*)\W", heading)
    return number[1].count(".") + 1 if number else None


def _blocks(text: str) -> Iterator[_Block]:
    width = _wrap_width(text)
    kind: Literal["paragraph", "item"] = "paragraph"
    held: list[str] = []
    for line in chain(_prose_lines(text), [""]):
        atx, rule = _ATX.match(line), _RULE.fullmatch(line)
        if rule and rule[1] in "=-" and 0 < sum(map(len, held)) < 200 and not held[-1].endswith("."):
            yield _Block("heading", " ".join(held), 1 if rule[1] == "=" else 2)
            held = []
        bullet, number = _BULLET.match(line), _ITEM_NUMBER.match(line)
        if held and kind != "item" and not _ENDED.search(held[-1][-40:]) and _continues(held, line, width):
            # A wrapped line may begin with a dash, or with a number that ends a sentence.
            bullet = bullet if line[:1] not in "-–+" or line[2:3].isupper() else None
            number = number if number and (number[1] or number[2]) == "1" else None
        if held and (not line or atx or rule or bullet or number or not _continues(held, line, width)):
            yield _Block(kind, _joined(held))
            held = []
        if atx:
            yield _Block("heading", atx[2].rstrip("# "), len(atx[1]))
        elif line and not rule:
            if not held:
                kind = "item" if bullet or number else "paragraph"
            held.append(line[bullet.end() :] if bullet else line)
        if len(held) > 2000 and held[-1].endswith("."):
            yield _Block(kind, _joined(held))
            held = []


def _prose_lines(text: str) -> Iterator[str]:
    """The lines, stripped; blank in place of code, tables, formulas and comments."""
    awaited = ""
    for found in _LINE.finditer(text):
        line = found[1].strip()
        if awaited:
            awaited = "" if awaited in line else awaited
        elif len(line) < 2000 and _NOT_PROSE.fullmatch(line):
            yield ""
        elif opening := next((fence for fence in _FENCES if line.startswith(fence)), None):
            closed_later = (
                _FENCES[opening] not in line[len(opening) :]
                and text.find(_FENCES[opening], found.end(), found.end() + 100_000) > 0
            )
            awaited = _FENCES[opening] if closed_later else ""
            yield "" if closed_later or opening == "<table" else line
        else:
            yield line.lstrip("> ") if line.startswith("> ") or line == ">" else line


def _wrap_width(text: str) -> int | None:
    """The column at which the text was wrapped; None if each line is a paragraph."""
    lines = [found[1].strip() for found in islice(_LINE.finditer(text[:200_000]), 2000)]
    broken = [
        (line, after) for line, after in pairwise(lines) if len(line) > 25 and after and not _ENDED.search(line[-40:])
    ]
    certain = sorted(len(line) for line, after in broken if after[0].islower() or _UNFINISHED.search(line[-9:]))
    if not certain or certain[len(certain) // 2] > _WIDEST_WRAP:
        return None
    return certain[len(certain) * 3 // 4]


def _continues(held: list[str], line: str, width: int | None) -> bool:
    last = held[-1]
    if not line or (
        len(held) == 1 and len(last) < 40 and last.count(" ") < 3 and line[0].isupper() and heading_class(last)
    ):
        return False
    if _UNFINISHED.search(last[-9:]) or (line[0].islower() and not last.endswith((":", "?", "!"))):
        return True
    if width is None:
        return len(last) > _WIDEST_WRAP and not _ENDED.search(last[-40:])
    return len(last) + 1 + len(line.partition(" ")[0]) > 0.85 * width


def _joined(lines: list[str]) -> str:
    """Wrapping tools break after a hyphen, and add none."""
    return "".join(line if line.endswith("-") and line[-2:-1].isalnum() else line + " " for line in lines).rstrip()

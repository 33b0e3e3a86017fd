"""What each paragraph is, judged by its type and its words. Tables, figure labels and front matter get no role."""

import re
from collections import Counter
from typing import Literal

from medgist.tasks.extract.outline import CAPTION
from medgist.tasks.extract.pdf.paragraphs import BULLET, SAME_SIZE, Body, Paragraph
from medgist.tasks.extract.prose.blocks import is_ended
from medgist.tasks.extract.prose.headings import NUMBERING, heading_class, is_apparatus
from medgist.tasks.extract.prose.language import common_word_share

Role = Literal["text", "heading", "caption"]

_IMPRINT = re.compile(
    r"©|^copyright\b|creative ?commons|all rights reserved|open.access article|corresponding author"
    r"|correspondence(?::| to\b| should)|\w@\w+\.|e-?mail:|contributed equally|publisher[’']s note"
    r"|\b(?:received|accepted|published)(?: online| for publication)?:? (?:\d\d? \w+|\w+ \d\d?),? \d{4}"
    r"|cite this article|^citation:|^(?:academic |handling )?editor:|^downloaded from|^(?:edited|reviewed) by"
    r"|not (?:been )?certified by peer review",
    re.I,
)
_NOT_A_TITLE = re.compile(r"\bjournal\b|\bwww\.|^\w+ (?:article|manuscript|paper)$|public access|open access", re.I)
_ADDRESS = re.compile(r"\b(?:Department|Dept|Universi\w+|Institut\w*|School|Faculty|Hospital|Cent(?:er|re)|Division)\b")
_TABLE_NOTE = re.compile(
    r"(?:Abbreviations?|Notes?|Source)[:.]|(?:Data|Values) (?:are|were) |[*†‡§¶]|[A-Z]{2,}[=,:] ?[a-z]"
)
_AUTHOR = re.compile(r"[A-Z][\w’'-]+,? (?:[A-Z]{1,3}[,.;]|[A-Z]\.)|\b[A-Z]\. ?[A-Z][a-z]+,")
_VOLUME = re.compile(
    r"\d ?[;:,] ?[eS]?\d+ ?[–-] ?\d|\d{4} ?; ?\d|\d, \w*\d+ \((?:19|20)\d\d\)|\bdoi\b|PMID|\[(?:CrossRef|PubMed)\]",
    re.I,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d")
_SUBSTANTIAL = 1500  # letters of prose in one size and font; less is a note


def find_title(paragraphs: list[Paragraph], stated: str, body: Body) -> list[Paragraph]:
    """The paragraph that repeats the file's stated title, or else the first page's largest of several words."""
    first = [paragraph for paragraph in paragraphs if paragraph.page <= paragraphs[0].page + 1][:150]
    wanted = _letters(stated)
    candidates = [one for one in first if len(wanted) > 20 and _letters(one.text).startswith(wanted[:40])]
    candidates = [one for one in candidates if len(one.text) < 400 and one.size > body.size] or [
        one
        for one in first
        if one.page == first[0].page
        and (one.size > body.size + 0.5 or (one.font.bold and one is first[0]))
        and len(one.text) < 400
        and len(one.text.split()) > 1
        and not (_is_standard_heading(one) or _NOT_A_TITLE.search(one.text))
    ]
    title = max(candidates, key=lambda one: (len(one.text.split()) > 3, one.size), default=None)
    if title is None:
        return []
    parts = [title]
    for after in first[first.index(title) + 1 :][:4]:
        step = after.lines[0].baseline - parts[-1].lines[-1].baseline
        if after.size != title.size or not 0 < step < 2 * title.size or after.font.bold != title.font.bold:
            break
        parts.append(after)
    return parts


def with_roles(paragraphs: list[Paragraph], body: Body) -> list[tuple[Role, Paragraph]]:
    amounts: Counter[tuple[float, str]] = Counter()
    for paragraph in filter(_is_prose, paragraphs):
        amounts[paragraph.size, paragraph.font.name] += len(paragraph.text)
    roles: list[Role | None] = []
    before = ""
    for paragraph in paragraphs:
        previous = roles[-1] if roles else None
        if _is_caption(paragraph, before, body) or (previous == "caption" and _continues_caption(paragraph, body)):
            roles.append("caption")
        elif _is_heading(paragraph, body):
            roles.append("heading")
        else:
            vouched = previous == "heading" or (previous == "text" and not paragraph.opens_block)
            common = amounts[paragraph.size, paragraph.font.name] >= _SUBSTANTIAL
            roles.append("text" if _is_text(paragraph, body, vouched, common) else None)
            before = paragraph.text if roles[-1] else before
    # A heading has text after it; without that it is a label in a figure or a table.
    leads_on = False
    for at in reversed(range(len(roles))):
        if roles[at] == "heading" and not leads_on and not _is_standard_heading(paragraphs[at]):
            roles[at] = None
        leads_on = roles[at] in ("text", "heading")
    return [(role, paragraph) for role, paragraph in zip(roles, paragraphs, strict=True) if role]


def is_body(paragraph: Paragraph, body: Body) -> bool:
    return abs(paragraph.size - body.size) < SAME_SIZE and any(line.font == body.font for line in paragraph.lines)


def _is_caption(paragraph: Paragraph, before: str, body: Body) -> bool:
    """In the body's own type, a label must have its stop or colon, and must not end the sentence `before` it."""
    label = CAPTION.match(paragraph.text)
    if label is None:
        return False
    if paragraph.lines[0].runs[0].font != body.font or not is_body(paragraph, body):
        return True
    return paragraph.opens_block and label[0].strip() != label[1] and not before.endswith((" in", " see", " and"))


def _continues_caption(paragraph: Paragraph, body: Body) -> bool:
    return not paragraph.opens_block and not is_body(paragraph, body) and _is_prose(paragraph)


def _is_standard_heading(paragraph: Paragraph) -> bool:
    text = unspaced(paragraph.text)
    return len(text.split()) < 7 and not text[0].islower() and bool(heading_class(text) or is_apparatus(text))


def unspaced(heading: str) -> str:
    """A B S T R A C T as one word."""
    return heading.replace(" ", "").capitalize() if re.fullmatch(r"(?:[A-Za-z] ){4,}[A-Za-z]", heading) else heading


def _is_heading(paragraph: Paragraph, body: Body) -> bool:
    text = paragraph.text
    if len(text) > 200 or len(paragraph.lines) > 3 or any(line.cells > 2 for line in paragraph.lines):
        return False
    plain = is_body(paragraph, body) and paragraph.font == body.font
    if _is_standard_heading(paragraph) and not re.search(r"[:.] \w+ \w|^\D.*\d", text):
        return paragraph.size > 0.7 * body.size and not (plain and text.endswith("."))
    number = NUMBERING.match(text)
    bare = text[number.end() if number else 0 :]
    if sum(map(str.isalpha, bare)) < max(3, 0.6 * len(bare)) or paragraph.size < 0.84 * body.size:
        return False
    if bare.split()[0].islower() or bare.endswith((",", ";")) or BULLET.match(text) or _IMPRINT.search(text):
        return False
    if plain:
        return len(paragraph.lines) == 1 and not is_ended(bare) and (bare.isupper() or bool(number and len(bare) < 60))
    emphatic = paragraph.font.bold or paragraph.font.italic or paragraph.size > body.size + SAME_SIZE
    return (
        (emphatic or len(text) < 90)
        and not (bare.endswith(".") and (len(bare) > 80 or not emphatic))
        and bare.count(",") < 3
    )


def _is_text(paragraph: Paragraph, body: Body, vouched: bool, common: bool) -> bool:
    text = paragraph.text
    tabular = sum(line.cells > 1 for line in paragraph.lines) > len(paragraph.lines) / 2 and not BULLET.match(text)
    if (tabular and (common_word_share(text) < 0.15 or not is_body(paragraph, body))) or _is_reference(text):
        return False
    front = paragraph.page < 2 and (_is_address(text) or (_IMPRINT.search(text) and len(text) < 900))
    if is_body(paragraph, body):
        if front and (paragraph.opens_block or len(text) < 300) and not (vouched and len(text) > 300):
            return False
        words = re.findall(r"\b[^\W\d_]{2,}", text)
        full = paragraph.right - paragraph.left > 0.8 * body.width and len(words) > 3
        return bool(words) and (full or is_ended(text) or bool(BULLET.match(text)) or (vouched and len(words) > 2))
    narrow = paragraph.right - paragraph.left < min(0.6 * body.width, 26 * paragraph.size)
    note = (narrow and paragraph.size < body.size and len(paragraph.lines) > 1) or _TABLE_NOTE.match(text)
    if front or note or paragraph.size < 0.7 * body.size:
        return False
    if (imprint := _IMPRINT.search(text)) and (len(text) < 600 or imprint.start() < 100):
        return False
    if not _is_prose(paragraph):
        rest = common and text[0].islower() and len(paragraph.lines) < 3  # of a paragraph in the last column
        return is_ended(text) and (rest or (vouched and (common or not paragraph.opens_block)))
    return vouched or common or paragraph.size > body.size - 0.6 or (paragraph.page < 2 and len(text) > 300)


def _is_prose(paragraph: Paragraph) -> bool:
    text = paragraph.text
    lower = len(re.findall(r"(?<!\S)[a-zà-ÿ]{2,}", text))
    return (
        lower >= 5
        and lower > 0.35 * text.count(" ")
        and len(text) > 25 * len(paragraph.lines)
        and not _is_reference(text)
    )


def _is_address(text: str) -> bool:
    capitals = sum(word[0].isupper() for word in text.split())
    return capitals > 0.5 * (text.count(" ") + 1) and (bool(_ADDRESS.search(text)) or text.count(",") > 2)


def _is_reference(text: str) -> bool:
    """Some journals put no heading over their references."""
    authors, volumes = len(_AUTHOR.findall(text)), len(_VOLUME.findall(text))
    dense = authors + volumes > text.count(" ") / 14 and common_word_share(text) < 0.2
    return dense and authors > 0 and volumes > 0 and bool(_YEAR.search(text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:400].lower()))

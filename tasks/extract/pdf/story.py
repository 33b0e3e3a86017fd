"""Paragraphs in reading order to the article: mend those that a column or figure broke, and drop the apparatus."""

import re
from dataclasses import dataclass, field

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.outline import CAPTION, Outline
from medgist.tasks.extract.pdf.paragraphs import BULLET, SAME_SIZE, Body, Paragraph
from medgist.tasks.extract.pdf.roles import Role, is_body, unspaced
from medgist.tasks.extract.prose.blocks import is_ended, numbered_level
from medgist.tasks.extract.prose.headings import heading_class, is_apparatus, is_statement
from medgist.tasks.extract.prose.spelling import Speller

_LONGEST_ABSTRACT = 4500  # letters
_LONGEST_INTERRUPTION = 25  # parts between the two halves of a paragraph
_LABEL = re.compile(r"([A-Z][\w ’'-]{5,50}?) ?[:.] ")


@dataclass
class _Part:
    role: Role
    first: Paragraph
    last: Paragraph
    lines: list[str] = field(default_factory=list)
    run_in: bool = False  # a heading on the first line of its text


def tell(roles: list[tuple[Role, Paragraph]], body: Body, speller: Speller, draft: Draft) -> None:
    parts = _without_apparatus(_mended(_without_repeats(roles)), body)
    headings = [part for part in parts if part.role == "heading" and not part.run_in]
    standard = [part for part in headings if heading_class(part.lines[0]) not in (None, "abstract")]
    top = max(standard, key=_prominence, default=None)  # a heading of the first rank
    outline = Outline(draft, drop_apparatus=False)
    start, end = _abstract_range(parts, body, top)
    for at, part in enumerate(parts):
        text = speller.joined(part.lines)
        if at == start:
            outline.heading("Abstract", 1)
        elif at == end:
            outline.close()
        if part.role == "caption":
            label = CAPTION.match(text)
            draft.add_caption(label[1] if label else "", [text[label.end() if label else 0 :]])
        elif (at < start and not (_is_plain_body(part, body) and len(text) > 300)) or (
            at == start and _names_abstract(part)
        ):
            continue
        elif part.role == "heading":
            outline.heading(text, 2 if at < end else _level(part, top))
        else:
            outline.paragraph(text[bullet.end() :] if (bullet := BULLET.match(text)) else text)


def _mended(roles: list[tuple[Role, Paragraph]]) -> list[_Part]:
    parts: list[_Part] = []
    for role, paragraph in roles:
        lines = [line.text for line in paragraph.lines]
        if role == "heading":
            lines[0] = unspaced(lines[0])
        begun = _begun(parts, paragraph) if role == "text" else None
        if role == "caption" and not CAPTION.match(paragraph.text):
            begun = parts[-1] if parts and parts[-1].role == "caption" else None
        if begun:
            begun.lines += lines
            begun.last = paragraph
            continue
        if role == "text" and (split := _run_in_heading(paragraph)):
            parts.append(_Part("heading", paragraph, paragraph, split[0], run_in=True))
            lines = split[1]
        parts.append(_Part(role, paragraph, paragraph, lines))
    return parts


def _begun(parts: list[_Part], paragraph: Paragraph) -> _Part | None:
    """The last text in the same type, if this paragraph is the rest of it."""
    lower = paragraph.text[0].islower()
    if BULLET.match(paragraph.text) or not (paragraph.opens_block or lower):
        return None
    for part in reversed(parts[-_LONGEST_INTERRUPTION:]):
        if part.role == "heading" and not lower and (part is parts[-1] or part.first.size >= paragraph.size):
            return None
        if part.role == "text" and _same_type(part.last, paragraph):
            if not is_ended(part.lines[-1]):
                return part if lower or not (paragraph.is_indented and part.last.ends_short) else None
            if part.lines[-1].endswith(("et al.", "Fig.", "e.g.", "i.e.", "vs.")) or (
                lower and not part.last.ends_short
            ):
                return part
            if not lower:
                return None
    return None


def _same_type(one: Paragraph, other: Paragraph) -> bool:
    fonts = [{line.font for line in paragraph.lines} for paragraph in (one, other)]
    return abs(one.size - other.size) < SAME_SIZE and bool(fonts[0] & fonts[1])


def _run_in_heading(paragraph: Paragraph) -> tuple[list[str], list[str]] | None:
    """The lines of a heading that is set in another font at the start of its paragraph, and the lines after it."""
    opening = paragraph.lines[0].runs[0].font
    for number, line in enumerate(paragraph.lines[:3]):
        at = next((at for at, run in enumerate(line.runs) if run.font == paragraph.font), None)
        if at is None:
            continue
        heading = [*(line.text for line in paragraph.lines[:number]), line.text_of(line.runs[:at])]
        rest = [line.text_of(line.runs[at:]), *(line.text for line in paragraph.lines[number + 1 :])]
        if rest[0].startswith((". ", ": ")):
            heading[-1], rest[0] = heading[-1] + rest[0][0], rest[0][2:]
        text = " ".join(heading).strip()
        named = heading_class(text) or is_apparatus(text) or (opening.bold and " " in text and rest[0][:1].isupper())
        closed = text.endswith((".", ":")) and (opening.bold or not text.endswith(("al.", "sp.", "spp.")))
        if 3 < len(text) < 200 and text[0].isalnum() and (named or closed) and not rest[0][:1].islower():
            return [text.rstrip(".: ")], rest
        return None
    return None


def _without_apparatus(parts: list[_Part], body: Body) -> list[_Part]:
    """Drops references, thanks and the like, up to the next heading that is at least as prominent.

    A statement on funding or data is dropped if it is in small print, and kept if it is set as part of the body.
    """
    kept = []
    dropping: _Part | None = None
    dropped_type: Paragraph | None = None
    last_page = parts[-1].first.page if parts else 0
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        if part.role == "heading":
            text = " ".join(part.lines)
            if is_statement(text) and not part.run_in and following and _is_plain_body(following, body):
                dropping = None
            elif is_apparatus(text):
                dropping, dropped_type = part, None
            elif dropping and _ends_apparatus(part, dropping, last_page):
                dropping = None
        elif part.role == "text" and dropping:
            # Keywords and notes in a margin end with their block. Elsewhere the body may flow past smaller notes.
            if dropping.first.page < min(2, last_page / 2):
                small = dropping.first.size < body.size - SAME_SIZE and _is_plain_body(part, body)
                dropping = None if small or (dropped_type and (part.first.opens_block or dropping.run_in)) else dropping
            elif dropped_type and _is_plain_body(part, body) and not _same_type(dropped_type, part.first):
                kept.append(part)
            dropped_type = dropped_type or part.first
        labelled = part.role == "text" and (label := _LABEL.match(part.lines[0])) and is_apparatus(label[1])
        if part.role == "caption" or not (dropping or labelled):
            kept.append(part)
    return kept


def _is_plain_body(part: _Part, body: Body) -> bool:
    return part.role == "text" and is_body(part.first, body) and is_ended(part.lines[-1])


def _without_repeats(roles: list[tuple[Role, Paragraph]]) -> list[tuple[Role, Paragraph]]:
    """A figure that was cut from a manuscript may carry that page's text along, out of sight."""
    first: dict[str, Paragraph] = {}
    return [
        (role, paragraph)
        for role, paragraph in roles
        if len(paragraph.text) < 50
        or first.setdefault("".join(filter(str.isalnum, paragraph.text)), paragraph) is paragraph
    ]


def _ends_apparatus(heading: _Part, dropping: _Part, last_page: int) -> bool:
    if dropping.run_in or dropping.first.page < last_page / 2:
        return True
    return not heading.run_in and bool(heading_class(heading.lines[0]) or _prominence(heading) >= _prominence(dropping))


def _abstract_range(parts: list[_Part], body: Body, top: _Part | None) -> tuple[int, int]:
    """Where the abstract begins and ends; -1 twice if there is none. What stands before it is front matter."""
    front = [at for at, part in enumerate(parts) if part.first.page <= parts[0].first.page + 1]
    start = next((at for at in front if parts[at].role == "heading" and _names_abstract(parts[at])), None)
    opening = next((at for at in front if _opens_section(parts[at], top) and heading_class(parts[at].lines[0])), None)
    named = start is not None and (opening is None or start <= opening)
    if not named:
        start = next((at for at in front if parts[at].role == "text" and len(" ".join(parts[at].lines)) > 150), None)
        if start is None or (opening is not None and opening < start):
            return -1, -1
        if opening is None and is_body(parts[start].first, body):
            return -1, -1
        start -= start > 0 and parts[start - 1].role == "heading" and bool(heading_class(parts[start - 1].lines[0]))
    assert start is not None
    first: Paragraph | None = None
    letters = 0
    for at, part in enumerate(parts[start + named :], start + named):
        if part.role == "text":
            letters += sum(map(len, part.lines))
            if first and (letters > _LONGEST_ABSTRACT or not _same_type(first, part.first)):
                return start, at - (parts[at - 1].role == "heading")
            first = first or part.first
        elif first and _opens_section(part, top):
            return start, at
    return start, len(parts)


def _names_abstract(part: _Part) -> bool:
    return part.lines[0].lower().strip(" :.") in ("abstract", "summary")


def _opens_section(part: _Part, top: _Part | None) -> bool:
    return part.role == "heading" and not part.run_in and _level(part, top) == 1


def _level(part: _Part, top: _Part | None) -> int:
    if part.run_in:
        return 5
    if level := numbered_level(part.lines[0]):
        return level
    if top is None or is_statement(part.lines[0]):
        return 1
    if _prominence(part) >= _prominence(top) and (part.first.font == top.first.font or heading_class(part.lines[0])):
        return 1
    return 3 if part.first.font.italic else 2


def _prominence(part: _Part) -> tuple[float, bool, bool]:
    return round(part.first.size), part.lines[0].isupper(), part.first.font.bold

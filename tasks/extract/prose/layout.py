"""Paragraphs, headings and list items in plain text or Markdown, hard-wrapped or not."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise
from typing import Literal

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.prose.blocks import ITEM_NUMBER, Block, add_blocks, is_ended
from medgist.tasks.extract.prose.headings import heading_class, is_apparatus
from medgist.tasks.extract.prose.markdown import without_markup
from medgist.tasks.extract.prose.spelling import Speller
from medgist.tasks.extract.refusals import too_long

_LINE = re.compile(r"([^\r\n\f\x85\u2029]*)(?:\r\n|[\r\n\f\x85\u2029]|$)")
_ATX = re.compile(r"(#{1,6})[ \t]+(.*)")
_RULE = re.compile(r"([=*_-])(?: ?\1){2,}")
_BULLET = re.compile(r"(?:[-*+–][ \t]+(?:\[[ xX]\] )?|[•◦▪‣●■·][ \t]*)(?=\S)")
_NOT_PROSE = re.compile(
    r"\|.*\||[|: -]*-{3}[|: -]*\|[|: -]*|\$\$.+\$\$|<!--.*-->"
    r"""|\[\^[\w -]{1,40}\]: .*|\[[\w -]{1,40}\]: \S+(?: ["'(].*)?"""  # a footnote, a link's target
)
_TABLE_ROW = re.compile(r"(?:[^\t]+\t+){2,}[^\t.]*\S{0,4}")
_SENTENCE_END = re.compile(r"(?: [^\t ]+){3}[a-z]\.$")
_FENCES = {"```": "```", "~~~": "~~~", "$$": "$$", "<!--": "-->", "<table": "</table>"}
_UNFINISHED = re.compile(r"(?:[,;(=-]|\b(?:the|of|and|an?|in|to|with|for|by|or|from|was|were|is|are|that|than))$")
_HYPHEN_AT_END = re.compile(r"-[ \t]?[\r\n]")
_SPELLING_SAMPLE = 200_000
_WIDEST_WRAP = 135
_LINES_A_SENTENCE = 25  # more lines than this for each sentence allowed cannot be an article


def add_text(draft: Draft, text: str, *, find_title: bool) -> None:
    if max(text.count("\n"), text.count("\r")) > max(_LINES_A_SENTENCE * draft.limits.max_sentences, 10_000):
        raise too_long(draft.limits)
    add_blocks(draft, map(_without_markup, _blocks(text)), find_title=find_title)


def unwrapped(text: str) -> str:
    """The text with each paragraph on one line."""
    return "\n".join(block.text for block in _blocks(text)) if "\n" in text or "\r" in text else text


def _without_markup(block: Block) -> Block:
    bold = block.text.startswith("**") and block.text.rstrip(":").endswith("**") and block.text.count("**") == 2
    return block._replace(text=without_markup(block.text), bold=bold)


def _blocks(text: str) -> Iterator[Block]:
    width, joined = _wrap_width(text), _joiner(text)
    kind: Literal["paragraph", "item"] = "paragraph"
    held: list[str] = []
    for line in chain(_prose_lines(text), [""]):
        atx, rule = _ATX.match(line), _RULE.fullmatch(line)
        if rule and rule[1] in "=-" and 0 < sum(map(len, held)) < 200 and not held[-1].endswith("."):
            yield Block("heading", " ".join(held), 1 if rule[1] == "=" else 2)
            held = []
        bullet, number = _BULLET.match(line), ITEM_NUMBER.match(line)
        if held and kind != "item" and not is_ended(held[-1]) and _continues(held, line, width):
            # A wrapped line may begin with a dash, or with a number that ends a sentence.
            bullet = bullet if line[:1] not in "-–+" or line[2:3].isupper() else None
            number = number if number and (number[1] or number[2]) == "1" else None
        if held and (not line or atx or rule or bullet or number or not _continues(held, line, width)):
            yield Block(kind, joined(held))
            held = []
        if atx:
            yield Block("heading", atx[2].rstrip("# "), len(atx[1]))
        elif line and not rule:
            if not held:
                kind = "item" if bullet or number else "paragraph"
            held.append(line[bullet.end() :] if bullet else line)
        if len(held) > 2000 and held[-1].endswith("."):
            yield Block(kind, joined(held))
            held = []


def _prose_lines(text: str) -> Iterator[str]:
    """The lines, stripped; blank in place of code, tables, formulas and comments."""
    awaited, quoted = "", False
    for found in _LINE.finditer(text):
        line = found[1].strip()
        if awaited:
            awaited = "" if awaited in line else awaited
        elif len(line) < 2000 and (_NOT_PROSE.fullmatch(line) or _is_table_row(line)):
            yield ""
        elif opening := next((fence for fence in _FENCES if line.startswith(fence)), None):
            closed_later = (
                _FENCES[opening] not in line[len(opening) :]
                and text.find(_FENCES[opening], found.end(), found.end() + 100_000) > 0
            )
            awaited = _FENCES[opening] if closed_later else ""
            yield "" if closed_later or opening == "<table" else line
        else:
            # "> 100 mg" begins no quotation.
            quoted = line == ">" or (line.startswith("> ") and (quoted or not line[2].isdigit()))
            yield line.lstrip("> ") if quoted else line


def _is_table_row(line: str) -> bool:
    return bool("\t" in line and _TABLE_ROW.fullmatch(line) and not _SENTENCE_END.search(line))


def _wrap_width(text: str) -> int | None:
    """The column at which the text was wrapped; None if each line is a paragraph."""
    lines = [found[1].strip() for found in islice(_LINE.finditer(text[:200_000]), 2000)]
    broken = [(line, after) for line, after in pairwise(lines) if len(line) > 25 and after and not is_ended(line)]
    certain = sorted(len(line) for line, after in broken if after[0].islower() or _UNFINISHED.search(line[-9:]))
    if not certain or certain[len(certain) // 2] > _WIDEST_WRAP:
        return None
    return certain[len(certain) * 3 // 4]


def _continues(held: list[str], line: str, width: int | None) -> bool:
    last = held[-1]
    if not line or (len(held) == 1 and line[0].isupper() and _is_standard_heading(last)):
        return False
    if is_ended(last) and _is_standard_heading(line):
        return False
    if _UNFINISHED.search(last[-9:]) or (line[0].islower() and not last.endswith((":", "?", "!"))):
        return True
    if width is None:
        return len(last) > _WIDEST_WRAP and not is_ended(last)
    return len(last) + 1 + len(line.partition(" ")[0]) > 0.85 * width


def _is_standard_heading(line: str) -> bool:
    shaped = len(line) < 40 and line.count(" ") < 3 and not line[:1].islower() and not line.endswith((".", ","))
    return shaped and bool(heading_class(line) or is_apparatus(line))


def _joiner(text: str) -> Callable[[list[str]], str]:
    """Text that is pasted from a PDF has the typesetter's hyphens."""
    if _HYPHEN_AT_END.search(text):
        lines = [found[1].strip() for found in _LINE.finditer(text[:_SPELLING_SAMPLE])]
        if (speller := Speller(lines)).finds_broken_word(lines):
            return speller.joined
    return _joined


def _joined(lines: list[str]) -> str:
    """Wrapping tools break after a hyphen, and add none. That of "short- and long-term" keeps its space."""
    return "".join(
        line if line.endswith("-") and line[-2:-1].isalnum() and not after.startswith(("and ", "or ")) else line + " "
        for line, after in pairwise([*lines, ""])
    ).rstrip()

"""A page's lines to paragraphs, in reading order. A paragraph that goes on in the next column is still two here."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from medgist.tasks.extract.pdf.glyphs import Font
from medgist.tasks.extract.pdf.lines import Line, commonest
from medgist.tasks.extract.prose.blocks import is_ended
from medgist.tasks.extract.prose.headings import NUMBERING, heading_class, is_apparatus
from medgist.tasks.extract.prose.language import common_word_share

SAME_SIZE = 0.35  # points
BULLET = re.compile(r"[•●○▪■◦‣►▸⇒\uf0a7\uf0b7] ?")
_OPEN_BLOCKS = 6
_MOST_BLOCKS_SORTED = 80


@dataclass(frozen=True)
class Body:
    """How the running text is set."""

    size: float
    font: Font
    leading: float  # from one baseline to the next
    width: float  # of a full line

    @classmethod
    def of(cls, pages: list[list[Line]]) -> Self:
        lines = [line for page in pages for line in page]
        # Weighed by common words, so that a long reference list or table does not pass for the body.
        weights = [1 + round(len(line.text) * common_word_share(line.text) ** 2 * 10) for line in lines]
        size, font = commonest(((line.size, line.font), weight) for line, weight in zip(lines, weights, strict=True))
        own = [line for line in lines if (line.size, line.font) == (size, font)]
        steps = [after.baseline - line.baseline for line, after in pairwise(own)]
        steps = [step for step in steps if 0.8 * size < step < 3 * size] or [1.2 * size]
        widths = sorted(line.right - line.left for line in own)
        return cls(size, font, commonest((round(step * 2) / 2, 1) for step in steps), widths[len(widths) * 2 // 3])


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    page: int  # from 0
    left: float  # of the block of lines that it is part of
    right: float
    opens_block: bool

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def size(self) -> float:
        return commonest((line.size, len(line.text)) for line in self.lines)

    @cached_property
    def font(self) -> Font:
        return commonest((run.font, len(run.text)) for line in self.lines for run in line.runs)

    @property
    def is_indented(self) -> bool:
        return self.lines[0].left - self.left > 0.6 * self.size

    @property
    def ends_short(self) -> bool:
        return self.right - self.lines[-1].right > 2 * self.size


def paragraphs_of(lines: list[Line], page: int, body: Body) -> list[Paragraph]:
    paragraphs = []
    for block in _in_reading_order(_blocks(lines, body), body):
        left, right = _span(block)
        paragraphs.append(Paragraph(block[:1], page, left, right, opens_block=True))
        for line, after in pairwise(block):
            if _parts(line, after, right, body):
                paragraphs.append(Paragraph([], page, left, right, opens_block=False))
            paragraphs[-1].lines.append(after)
    return paragraphs


def _blocks(lines: list[Line], body: Body) -> list[list[Line]]:
    """Lines of one size that stand closely one under the other."""
    blocks: list[list[Line]] = []
    for line in lines:
        block = next((block for block in reversed(blocks[-_OPEN_BLOCKS:]) if _is_next(block[-1], line, body)), None)
        if block is None:
            blocks.append([line])
        else:
            block.append(line)
    return blocks


def _is_next(line: Line, after: Line, body: Body) -> bool:
    usual = max(body.leading / body.size, 1.2) * line.size
    close = 0.5 * line.size < after.baseline - line.baseline < 1.3 * usual
    return close and abs(line.size - after.size) < SAME_SIZE and after.left < line.right and line.left < after.right


def _parts(line: Line, after: Line, right: float, body: Body) -> bool:
    """Whether a paragraph or a heading ends between two lines of a block."""
    first_word = after.text.partition(" ")[0]
    room = right - line.right > (len(first_word) + 2) * 0.55 * line.size
    if BULLET.match(after.text):
        return True
    if after.text[0].islower() and not (room and is_ended(line.text)):
        return False
    restyled = after.runs[0].font != line.runs[-1].font
    if is_ended(line.text):
        set_off = restyled and (after.runs[0].font.bold or _is_set_off(after, body))
        return room or set_off or after.left - line.left > 0.6 * line.size
    standard = len(line.text) < 40 and room and (heading_class(line.text) or is_apparatus(line.text))
    if restyled and _is_set_off(line, body) and (room or after.font == body.font) and after.font != line.font:
        return True
    return bool(standard or (room and (NUMBERING.match(after.text) or line.text.isupper() != after.text.isupper())))


def _is_set_off(line: Line, body: Body) -> bool:
    return all(run.font != body.font or len(run.text.strip()) < 3 for run in line.runs) and line.font != body.font


def _in_reading_order(blocks: list[list[Line]], body: Body) -> list[list[Line]]:
    """As drawn, which is how nearly all typesetters order text; by geometry if the body then jumps backwards.

    The geometric order is that of Breuel, "High performance document layout analysis" (2003).
    """
    running = [block for block in blocks if block[0].size == body.size and len(block) > 2 and _is_prose(block)]
    if len(blocks) > _MOST_BLOCKS_SORTED or not any(_jumps_back(*pair) for pair in pairwise(running)):
        return blocks
    spans = [_span(block) for block in blocks]
    tops = [block[0].baseline for block in blocks]

    def overlap(one: int, other: int) -> bool:
        return spans[one][0] < spans[other][1] and spans[other][0] < spans[one][1]

    def precedes(one: int, other: int) -> bool:
        if overlap(one, other):
            return tops[one] < tops[other]
        between = (third for third in range(len(blocks)) if tops[other] < tops[third] < tops[one])
        return spans[one] < spans[other] and not any(overlap(third, one) and overlap(third, other) for third in between)

    waiting = {one: {other for other in range(len(blocks)) if precedes(other, one)} for one in range(len(blocks))}
    ordered = []
    while waiting:
        first = min(waiting, key=lambda one: (len(waiting[one] & waiting.keys()), tops[one]))
        ordered.append(blocks[first])
        del waiting[first]
    return ordered


def _is_prose(block: list[Line]) -> bool:
    return common_word_share(" ".join(line.text for line in block)) > 0.1 and len(block[1].text) > 25


def _jumps_back(block: list[Line], after: list[Line]) -> bool:
    (left, right), (next_left, next_right) = _span(block), _span(after)
    return next_left < right and after[0].baseline < block[-1 if next_right < left else 0].baseline


def _span(block: list[Line]) -> tuple[float, float]:
    return min(line.left for line in block), max(line.right for line in block)

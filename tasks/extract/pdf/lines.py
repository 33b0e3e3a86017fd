"""Runs to lines, with their superscripts."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import groupby, pairwise
from typing import TypeVar

from medgist.tasks.extract.pdf.glyphs import Run
from medgist.tasks.extract.prose.superscripts import superscript

Value = TypeVar("Value", bound=Hashable)

# Distances are in ems, the font's size.
_WORD_GAP = 0.17
_WIDE_GAP = 1.1
_CELL_GAP = 1.8
_RAISED = 0.18
_ROOT_BAR = re.compile("(?:ffi){3,}")  # how some maths fonts spell the bar of a square root


def commonest(weighted: Iterable[tuple[Value, int]]) -> Value:
    weights: Counter[Value] = Counter()
    for value, weight in weighted:
        weights[value] += weight
    return weights.most_common(1)[0][0]


class Line:
    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.size, self.baseline = commonest(((run.size, round(run.baseline, 1)), len(run.text)) for run in runs)
        self.font = commonest((run.font, len(run.text)) for run in runs)
        self.left = min(run.left for run in runs)
        self.right = max(run.right for run in runs)
        self.cells = 1 + sum(after.left - run.right > _CELL_GAP * self.size for run, after in pairwise(runs))
        self.text = self.text_of(runs)

    def text_of(self, runs: list[Run]) -> str:
        groups = [(raised, _text(list(group))) for raised, group in groupby(_spaced(runs), self._is_raised)]
        text = ""
        for (raised, part), (_, after) in pairwise([*groups, (False, "")]):
            # A raised number after a space is a citation too, unless a letter follows it, as in ¹⁴C.
            prefix = (part[-1:] + after[:1]).isalnum() and bool(after)
            text += superscript(part, text if prefix else text.rstrip()) if raised else part
        return " ".join(_ROOT_BAR.sub("", text).split())

    def _is_raised(self, run: Run) -> bool:
        return run.size < 0.9 * self.size and self.baseline - run.baseline > _RAISED * self.size


def lines_of(runs: list[Run]) -> list[Line]:
    """In the order of drawing. Text on one baseline is one line, unless a gutter between columns parts it."""
    pieces = _without_line_numbers(_pieces(_with_drop_caps_joined(runs)))
    neighbours = [(piece, after) for piece, after in pairwise(pieces) if _is_level(piece[-1], after[0])]
    starts = Counter(round(after[0].left) for piece, after in neighbours if min(_length(piece), _length(after)) > 20)
    lines: list[list[Run]] = []
    for piece in pieces:
        gutter = starts[round(piece[0].left)] >= 3
        if lines and _is_level(lines[-1][-1], piece[0]) and not gutter and not _is_apart(lines[-1], piece):
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line for line in map(Line, lines) if line.text]


def _pieces(runs: list[Run]) -> list[list[Run]]:
    pieces: list[list[Run]] = []
    main = None  # the largest run of the piece, which a superscript after a subscript is still level with
    for run in runs:
        if main and _is_level(main, run) and run.left - pieces[-1][-1].right < _WIDE_GAP * max(main.size, run.size):
            pieces[-1].append(run)
            main = run if run.size >= main.size else main
        else:
            pieces.append([run])
            main = run
    return pieces


def _is_level(run: Run, after: Run) -> bool:
    size = max(run.size, after.size)
    return abs(run.baseline - after.baseline) < 0.6 * size and after.left > run.left - size


def _is_apart(line: list[Run], piece: list[Run]) -> bool:
    """Whether the piece is in another column that happens to begin level with the line."""
    sizes = [max(run.size for run in runs) for runs in (line, piece)]
    far = piece[0].left - line[-1].right > _CELL_GAP * sizes[0]
    return far and _length(line) > 5 and (abs(sizes[0] - sizes[1]) > 0.5 or min(_length(line), _length(piece)) > 35)


def _without_line_numbers(pieces: list[list[Run]]) -> list[list[Run]]:
    """A manuscript's lines are numbered in the margin, outside all its text."""
    numbers = {at: piece for at, piece in enumerate(pieces) if re.fullmatch(r"\d{1,4}", _text(piece).strip())}
    prose = [piece for piece in pieces if _length(piece) > 40]
    if len(numbers) < 5 or not prose:
        return pieces
    left, right = sorted(piece[0].left for piece in prose)[len(prose) // 10], max(piece[-1].right for piece in prose)
    outside = {at for at, piece in numbers.items() if piece[-1].right < left or piece[0].left > right}
    return [piece for at, piece in enumerate(pieces) if at not in outside] if len(outside) >= 5 else pieces


def _with_drop_caps_joined(runs: list[Run]) -> list[Run]:
    joined: list[Run] = []
    for run in runs:
        cap = joined[-1] if joined else None
        large = cap and len(cap.text.strip()) == 1 and cap.text[0].isupper() and cap.size > 1.8 * run.size
        if cap and large and abs(run.left - cap.right) < 2 * run.size and 0 <= cap.baseline - run.baseline < cap.size:
            joined[-1] = run._replace(text=cap.text[0] + run.text, left=cap.left)
        else:
            joined.append(run)
    return joined


def _spaced(runs: list[Run]) -> Iterable[Run]:
    """PDFium adds spaces where it sees gaps, but not where it took a superscript for a new line."""
    for run, after in pairwise(runs):
        apart = after.left - run.right > _WORD_GAP * max(run.size, after.size)
        yield run._replace(text=run.text + " ") if apart and not run.text.endswith(" ") else run
    yield from runs[-1:]


def _text(runs: list[Run]) -> str:
    return "".join(run.text for run in runs)


def _length(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)

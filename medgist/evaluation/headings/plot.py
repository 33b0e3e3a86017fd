"""The searches as an SVG picture: a panel each, with a line for each round."""

from collections.abc import Iterator, Sequence

import numpy as np

from medgist.evaluation.headings.tune import Tuning
from medgist.shared.arrays import Array

WIDTH, HEIGHT = 720, 300
LEFT, RIGHT, TOP, BOTTOM = 70, 570, 45, 255
MOST_STEPS = 8
# Okabe and Ito's, which colour-blind readers can tell apart. The last round takes the first.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")


def plot_tunings(tunings: Sequence[Tuning]) -> str:
    height = HEIGHT * len(tunings)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, tuning in enumerate(tunings):
        lines += [f'<g transform="translate(0 {HEIGHT * number})">', *_panel(tuning), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _panel(tuning: Tuning) -> Iterator[str]:
    points = np.array([trial for each in tuning.rounds for trial in each.trials], float)
    values, figures = map(_ticks, points.T)
    low = np.array([values[0], figures[0]])
    spans = (values[-1], figures[-1]) - low

    def place(value: float, figure: float) -> tuple[float, float]:
        across, up = ((value, figure) - low) / spans
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    title = f"{tuning.measure} by {tuning.search}: best at {tuning.best:g}"
    yield f'<text x="{LEFT}" y="25" font-size="15">{title}</text>'
    for value in values:
        x, _ = place(value, low[1])
        yield f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>'
        yield f'<text x="{x}" y="{BOTTOM + 20}" text-anchor="middle">{value:g}</text>'
    for figure in figures:
        _, y = place(low[0], figure)
        yield f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>'
        yield f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{figure:g}</text>'
    for number, each in enumerate(reversed(tuning.rounds)):
        colour = COLOURS[number % len(COLOURS)]
        places = [place(*trial) for trial in each.trials]
        yield f'<polyline points="{" ".join(f"{x},{y}" for x, y in places)}" fill="none" stroke="{colour}"/>'
        for (value, _), (x, y) in zip(each.trials, places, strict=True):
            yield f'<circle cx="{x}" cy="{y}" r="{5 if value == each.best else 2}" fill="{colour}"/>'
        yield f'<text x="{RIGHT + 20}" y="{TOP + 18 * number + 4}" fill="{colour}">{each.articles} articles</text>'


def _ticks(numbers: Array) -> Array:
    """At least two round numbers, evenly spaced, that enclose these."""
    least_step = max(np.ptp(numbers) / MOST_STEPS, 1e-4)
    power = 10 ** np.floor(np.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
    first = np.floor(round(numbers.min() / step, 6))
    return step * np.arange(first, max(np.ceil(round(numbers.max() / step, 6)), first + 1) + 1)

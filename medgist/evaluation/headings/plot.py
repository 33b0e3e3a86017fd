"""The searches as an SVG picture: a panel each, with a line for each round."""

from collections.abc import Iterator, Sequence

import numpy as np

from medgist.evaluation.headings.tune import Tuning

WIDTH, HEIGHT = 720, 300
LEFT, RIGHT, TOP, BOTTOM = 70, 570, 45, 255
TICKS = 5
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
    low, high = points.min(axis=0), points.max(axis=0)
    spans = np.where(high > low, high - low, (1, 0.01))

    def place(value: float, figure: float) -> tuple[float, float]:
        across, up = ((value, figure) - low) / spans
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    title = f"{tuning.measure} by {tuning.search}: best at {tuning.best:g}"
    yield f'<text x="{LEFT}" y="25" font-size="15">{title}</text>'
    for value, figure in np.linspace(low, low + spans, TICKS):
        x, y = place(value, figure)
        yield f'<path d="M{LEFT} {y}H{RIGHT}M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>'
        yield f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{figure:.4f}</text>'
        yield f'<text x="{x}" y="{BOTTOM + 20}" text-anchor="middle">{value:.4g}</text>'
    for number, each in enumerate(reversed(tuning.rounds)):
        colour = COLOURS[number % len(COLOURS)]
        places = [place(*trial) for trial in each.trials]
        yield f'<polyline points="{" ".join(f"{x},{y}" for x, y in places)}" fill="none" stroke="{colour}"/>'
        for (value, _), (x, y) in zip(each.trials, places, strict=True):
            yield f'<circle cx="{x}" cy="{y}" r="{5 if value == each.best else 2}" fill="{colour}"/>'
        yield f'<text x="{RIGHT + 20}" y="{TOP + 18 * number + 4}" fill="{colour}">{each.articles} articles</text>'

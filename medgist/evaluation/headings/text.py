"""Evaluations and searches as plain text."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from medgist.evaluation.bootstrap import Estimate
from medgist.evaluation.headings.evaluate import Comparison, Evaluation, Figures
from medgist.evaluation.headings.tune import Tuning

BAR_WIDTH = 40
MOST_BARS = 25


def evaluation_lines(evaluation: Evaluation) -> Iterator[str]:
    yield f"Headings with {_flags(evaluation.options)}; {evaluation.confidence:.0%} bootstrap intervals in brackets."
    if evaluation.unindexed:
        yield f"Articles left out because they carry no headings: {evaluation.unindexed}."
    overall = {"listed": evaluation.listed, "recommended": evaluation.recommended, "major": evaluation.major}
    groups = {f"listed, {name}": figures for name, figures in evaluation.groups.items()}
    rows = [_figure_row(name, figures) for name, figures in (overall | groups).items() if figures]
    yield ""
    yield from _table(["", "Articles", "Headings", "Precision", "Recall", "F2", "Micro-F1"], rows)
    if evaluation.against is not None:
        yield from ("", f"Against {_flags(evaluation.against)}, by each article's F2:", "")
        rows = [_comparison_row(name, comparison) for name, comparison in evaluation.comparisons.items()]
        yield from _table(["", "Its F2", "Gain over it", "Wins", "Losses", "Ties"], rows)


def tuning_lines(tuning: Tuning) -> Iterator[str]:
    figures = f"{tuning.measure} {tuning.figure:.4f}, or {tuning.held_out:.4f} on held-out partitions"
    yield f"Best {tuning.search}: {tuning.best:g} ({figures})"
    yield f"Use: {_flags(tuning.options)}"
    if len(tuning.rounds) > 1:
        yield "As partitions were added: " + ", ".join(f"{each.best:g} on {each.articles}" for each in tuning.rounds)
    trials = tuning.rounds[-1].trials
    stride = len(trials) // MOST_BARS + 1
    shown = [trial for place, trial in enumerate(trials) if place % stride == 0 or trial[0] == tuning.best]
    lowest = min(figure for _, figure in shown)
    for value, figure in shown:
        length = 1 + round((BAR_WIDTH - 1) * (figure - lowest) / (tuning.figure - lowest or 1))
        yield f"{value:>8g}  {figure:.4f}  {'#' * length}{' best' if value == tuning.best else ''}"


def _flags(options: dict[str, Any]) -> str:
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", "|".join(value) if isinstance(value, list) else str(value)]
    return shlex.join(words) or "the default options"


def _figure_row(name: str, figures: Figures) -> list[str]:
    estimates = (figures.precision, figures.recall, figures.f2, figures.micro_f1)
    return [name, str(figures.articles), f"{figures.headings_per_article:.1f}", *map(_estimate, estimates)]


def _comparison_row(name: str, comparison: Comparison) -> list[str]:
    counts = (comparison.wins, comparison.losses, comparison.ties)
    return [name, f"{comparison.other_f2:.3f}", _estimate(comparison.difference, "+"), *map(str, counts)]


def _estimate(estimate: Estimate, sign: str = "") -> str:
    return f"{estimate.value:{sign}.3f} [{estimate.low:{sign}.3f}, {estimate.high:{sign}.3f}]"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for name, *cells in (header, *rows):
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])

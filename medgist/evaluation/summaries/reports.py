"""A report as text, as JSON, or as an HTML page with plots."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict

from medgist.evaluation.bootstrap import Estimate
from medgist.evaluation.summaries.comparison import Report, Table
from medgist.output import html_page
from medgist.output.html_page import as_text
from medgist.shared.version import SCHEMA

_PLOT_WIDTH, _LABEL_WIDTH, _MARGIN, _ROW_HEIGHT = 260, 60, 18, 22


def text_report(report: Report) -> str:
    lines = [_method_of(report)]
    for table in report.tables:
        rows = [["", *map(_label, table.measures)]]
        rows += [[name, *map(_figure, row.values())] for name, row in table.rows.items()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["", table.title, *("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
    if report.advice:
        lines += ["", "Best on this corpus", *(f"  {line}" for line in report.advice)]
    return "\n".join(lines) + "\n"


def json_report(report: Report) -> str:
    return json.dumps({"schema": SCHEMA, **asdict(report)}, indent=1) + "\n"


def html_report(report: Report) -> str:
    parts = ["<h1>Summaries</h1>", f"<p>{as_text(_method_of(report))}</p>"]
    if report.advice:
        parts += ["<h2>Best on this corpus</h2>", *(f"<p><code>{as_text(line)}</code></p>" for line in report.advice)]
    for table in report.tables:
        rows = [
            f'<th scope="row">{as_text(name)}</th>' + "".join(map(_cell, row.values()))
            for name, row in table.rows.items()
        ]
        plots = "".join(_plot(table, measure) for measure in table.measures)
        parts += [f"<h2>{as_text(table.title)}</h2>", html_page.table(["Setting", *map(_label, table.measures)], rows)]
        parts.append(f'<div class="plots">{plots}</div>')
    return html_page.start("medgist: evaluation of summaries") + "\n".join(parts) + "\n" + html_page.END


REPORTS: dict[str, Callable[[Report], str]] = {"text": text_report, "json": json_report, "html": html_report}


def _method_of(report: Report) -> str:
    models = f"{report.folds}-fold cross-validation" if report.folds else "the model as it is"
    return (
        f"{report.articles} articles, {models}. Means over articles, with {report.confidence:.0%} bootstrap intervals."
    )


def _label(measure: str) -> str:
    return f"{measure.upper()} F" if measure.startswith("rouge") else measure.capitalize()


def _figure(estimate: Estimate) -> str:
    return f"{estimate.value:.3f} ({estimate.low:.3f}–{estimate.high:.3f})"


def _cell(estimate: Estimate) -> str:
    return f'<td class="tight">{estimate.value:.3f}<br><small>{estimate.low:.3f}–{estimate.high:.3f}</small></td>'


def _plot(table: Table, measure: str) -> str:
    label = as_text(_label(measure))
    box = f"0 0 {_PLOT_WIDTH} {(len(table.rows) + 1) * _ROW_HEIGHT}"
    marks = "".join(_marks({name: row[measure] for name, row in table.rows.items()}))
    drawing = f'<svg viewBox="{box}" role="img" aria-label="{label} of each setting, with its interval">{marks}</svg>'
    return f"<figure><figcaption>{label}</figcaption>{drawing}</figure>"


def _marks(estimates: dict[str, Estimate]) -> Iterator[str]:
    """A dot for each mean, on a line for its interval."""
    low = min(each.low for each in estimates.values()) // 0.02 * 0.02
    high = (max(each.high for each in estimates.values()) // 0.02 + 1) * 0.02
    bottom = len(estimates) * _ROW_HEIGHT

    def x(value: float) -> str:
        return f"{_LABEL_WIDTH + (value - low) / (high - low) * (_PLOT_WIDTH - _LABEL_WIDTH - _MARGIN):.1f}"

    for tick in (low, (low + high) / 2, high):
        yield f'<path d="M{x(tick)} 0V{bottom}" stroke="var(--line)"/>'
        yield f'<text x="{x(tick)}" y="{bottom + 15}" text-anchor="middle">{tick:.2f}</text>'
    for number, (name, estimate) in enumerate(estimates.items()):
        y = (number + 0.5) * _ROW_HEIGHT
        yield f'<text x="0" y="{y + 4}">{as_text(name)}</text>'
        yield f'<path d="M{x(estimate.low)} {y}H{x(estimate.high)}" stroke="var(--accent)" stroke-width="2"/>'
        yield f'<circle cx="{x(estimate.value)}" cy="{y}" r="4" fill="var(--accent)"/>'

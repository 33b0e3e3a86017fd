"""Results for a person at a terminal."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from typing import TextIO

from medgist.shared.errors import MedgistError
from medgist.shared.result import ExtractedSection, Heading, Result, Summary

_WIDEST = 100
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Without the characters that would steer a terminal or forge a line."""
    return _CONTROLS.sub(" ", text)


def write(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    """Errors are left out: they go to standard error."""
    width = min(max(shutil.get_terminal_size().columns, 40), _WIDEST) if out.isatty() else _WIDEST
    results = (outcome for outcome in outcomes if isinstance(outcome, Result))
    for number, result in enumerate(results):
        out.write("\n" * bool(number) + "".join(harmless(line).rstrip() + "\n" for line in _lines(result, width)))


def _lines(result: Result, width: int) -> Iterator[str]:
    yield from _wrapped("== ", f"{result.id}: {result.title}" if result.title else result.id, width)
    for warning in result.warnings:
        yield from _wrapped("Warning: ", warning.message, width)
    for section in result.sections or ():
        yield from _section_lines(section, width)
    if result.summary is not None:
        yield from _summary_lines(result.summary, width)
    if result.headings is not None:
        yield from _heading_lines(result.headings)
    if result.substances:
        yield from ("", "Substances")
        for substance in result.substances:
            yield from _wrapped(f"  {substance.ui:<10}  ", f"{substance.name}  {' '.join(substance.evidence)}", width)


def _section_lines(section: ExtractedSection, width: int) -> Iterator[str]:
    yield from ("", f"[{section.kind}] {' > '.join(section.path)}")
    for sentence in section.sentences:
        concepts = f" [{' '.join(sentence.concepts)}]" if sentence.concepts else ""
        yield from _wrapped(f"  {sentence.id:<7} ", sentence.text + concepts, width)


def _summary_lines(summary: Summary, width: int) -> Iterator[str]:
    yield from ("", f"Summary ({summary.method})")
    for sentence in summary.sentences:
        yield from _wrapped(f"  {sentence.id:<7} ", sentence.text, width)
    if summary.explanation:
        yield from ("", "Scores (* chosen)")
    for each in summary.explanation or ():
        margin = f"{'*' if each.chosen else ' '} {each.id:<7} {each.score:6.3f}  "
        yield from _wrapped(margin, each.text, width)
        drivers = ", ".join(f"{driver.feature} {driver.effect:+.2f}" for driver in each.drivers)
        yield from _wrapped(" " * len(margin) + "why: ", drivers, width)


def _heading_lines(headings: tuple[Heading, ...]) -> Iterator[str]:
    yield from ("", "MeSH headings (+ recommended, * major topic; score, name, identifier, evidence)")
    widest = min(max((len(heading.name) for heading in headings), default=0), 50)
    for heading in headings:
        marks = ("+" if heading.recommended else " ") + ("*" if heading.major else " ")
        yield f"  {marks} {heading.score:.2f}  {heading.name:<{widest}}  {heading.ui:<10}  {' '.join(heading.evidence)}"
    if not headings:
        yield "  none"


def _wrapped(margin: str, text: str, width: int) -> list[str]:
    return textwrap.wrap(
        text, width, initial_indent=margin, subsequent_indent=" " * len(margin), break_on_hyphens=False
    )

"""Results as one HTML page: each article's summary and headings, then its text with the chosen sentences marked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TextIO

from medgist.output.html_page import END, as_text, start, table
from medgist.shared.article import TITLE_ID
from medgist.shared.errors import MedgistError
from medgist.shared.result import ExplainedSentence, ExtractedSection, ExtractedSentence, Heading, Result, Summary


def write(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    out.write(start("medgist"))
    for number, outcome in enumerate(outcomes, start=1):
        parts = _View(outcome, number).parts() if isinstance(outcome, Result) else _failure(outcome)
        out.write("<article>\n" + "\n".join(parts) + "\n</article>\n")
    out.write(END)


def _failure(error: MedgistError) -> Iterator[str]:
    yield f"<h1>{as_text(error.id or 'An article')} failed</h1>"
    yield f'<p class="problem">{as_text(error.code)}: {as_text(error.message)}</p>'


@dataclass(frozen=True)
class _View:
    result: Result
    number: int  # keeps the anchors of the page's articles apart

    def parts(self) -> Iterator[str]:
        result = self.result
        yield f'<h1 id="{self._anchor(TITLE_ID)}">{as_text(result.title or result.id)}</h1>'
        facts = (result.id, result.source.journal, result.source.date)
        yield f'<p class="faint">{as_text(" · ".join(fact for fact in facts if fact))}</p>'
        yield from (f'<p class="problem">Warning: {as_text(warning.message)}</p>' for warning in result.warnings)
        if result.summary is not None:
            yield from self._summary(result.summary)
        if result.headings is not None:
            yield "<h2>MeSH headings</h2>"
            yield table(
                ["Heading", "Identifier", "Score", "Notes", "Evidence"], list(map(self._heading, result.headings))
            )
        if result.substances:
            yield "<h2>Substances</h2>"
            rows = [_name_cells(each.name, each.ui) + self._evidence_cell(each.evidence) for each in result.substances]
            yield table(["Substance", "Identifier", "Evidence"], rows)
        if result.sections:
            yield from self._article(result.sections)
        if result.summary and result.summary.explanation:
            yield "<h2>Scores</h2>"
            yield table(
                ["Sentence", "Score", "Text, and what drove the score"],
                list(map(self._why, result.summary.explanation)),
            )

    def _summary(self, summary: Summary) -> Iterator[str]:
        yield f"<h2>Summary <small>({as_text(summary.method)})</small></h2>\n<ul>"
        yield from (f"<li>{as_text(each.text)} <small>{self._link(each.id)}</small></li>" for each in summary.sentences)
        yield "</ul>"

    def _heading(self, heading: Heading) -> str:
        notes = {
            "recommended": heading.recommended,
            "major topic": heading.major,
            heading.kind: heading.kind != "heading",
        }
        shown = as_text(", ".join(note for note, holds in notes.items() if holds))
        cells = f'<td class="tight">{heading.score:.2f}</td><td>{shown}</td>'
        return _name_cells(heading.name, heading.ui) + cells + self._evidence_cell(heading.evidence)

    def _evidence_cell(self, evidence: tuple[str, ...]) -> str:
        return f'<td class="tight">{" ".join(map(self._link, evidence))}</td>'

    def _article(self, sections: tuple[ExtractedSection, ...]) -> Iterator[str]:
        yield "<h2>Article</h2>"
        for section in sections:
            if name := " › ".join(section.path) or (section.kind.capitalize() if section.kind != "untitled" else ""):
                yield f"<h3>{as_text(name)}</h3>"
            for _, paragraph in groupby(section.sentences, lambda sentence: sentence.id.rpartition(".")[0]):
                yield f"<p>{' '.join(map(self._sentence, paragraph))}</p>"

    def _sentence(self, sentence: ExtractedSentence) -> str:
        tag = "mark" if sentence.id in self._chosen else "span"
        return f'<{tag} id="{self._anchor(sentence.id)}">{as_text(sentence.text)}</{tag}>'

    def _why(self, sentence: ExplainedSentence) -> str:
        text = f"<mark>{as_text(sentence.text)}</mark>" if sentence.chosen else as_text(sentence.text)
        drivers = as_text(", ".join(f"{driver.feature} {driver.effect:+.2f}" for driver in sentence.drivers))
        cells = f'<td class="tight">{self._link(sentence.id)}</td><td class="tight">{sentence.score:.3f}</td>'
        return f"{cells}<td>{text}<br><small>{drivers}</small></td>"

    def _link(self, id: str) -> str:
        """A result that was stored without its article has nothing to link to, but still cites its evidence."""
        label = "title" if id == TITLE_ID else as_text(id)
        cited = (self.result.cited or {}).get(id)
        hint = f' title="{as_text(cited)}"' if cited else ""
        return (
            f'<a href="#{self._anchor(id)}"{hint}>{label}</a>'
            if self.result.sections
            else f"<span{hint}>{label}</span>"
        )

    def _anchor(self, id: str) -> str:
        return f"a{self.number}-{as_text(id)}"

    @cached_property
    def _chosen(self) -> set[str]:
        return {sentence.id for sentence in self.result.summary.sentences} if self.result.summary else set()


def _name_cells(name: str, ui: str) -> str:
    return f'<td>{as_text(name)}</td><td class="tight">{as_text(ui)}</td>'

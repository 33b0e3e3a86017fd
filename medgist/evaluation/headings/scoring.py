"""One article's headings beside the true ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.result import Heading
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.pipeline import Request, run_stages
from medgist.tasks.resources import Resources


class Overlap(NamedTuple):
    hits: int
    given: int
    wanted: int

    @classmethod
    def of(cls, given: Iterable[str], wanted: frozenset[str]) -> Self:
        distinct = set(given)
        return cls(len(distinct & wanted), len(distinct), len(wanted))


def f_measure(overlaps: Array, beta: float) -> Array:
    """(1 + β²)·P·R / (β²·P + R) for each row of hits, given and wanted; 0 without a hit."""
    hits, given, wanted = np.asarray(overlaps, float).T
    return (1 + beta**2) * hits / np.maximum(given + beta**2 * wanted, 1e-12)


@dataclass(frozen=True)
class Case:
    """An indexed article, read and vectorized once however many settings are tried on it."""

    outputs: dict[str, Any]
    true: frozenset[str]
    major: frozenset[str]

    @property
    def article(self) -> Article:
        return self.outputs["extract"]

    @property
    def is_standard(self) -> bool:
        """Whether it has introduction, methods, results and discussion."""
        classes = {section.kind for section in self.article.sections}
        has_findings = "results-discussion" in classes or {"results", "discussion"} <= classes
        return has_findings and {"introduction", "methods"} <= classes

    def headings(self, options: Options, resources: Resources) -> Sequence[Heading]:
        request = Request(options, resources, summary=False)
        return run_stages(self.outputs, request, until="postprocess")["postprocess"].headings


class Cases:
    """The articles that carry headings. The others are counted."""

    def __init__(self, articles: Iterable[Article], resources: Resources) -> None:
        self._articles = articles
        self._resources = resources
        self.unindexed = 0

    def __iter__(self) -> Iterator[Case]:
        request = Request(Options(), self._resources)
        found = False
        for article in self._articles:
            major_by_ui = _true_headings(article, self._resources.vocabulary)
            if not major_by_ui:
                self.unindexed += 1
                continue
            found = True
            outputs = run_stages({"extract": article}, request, until="vectorize")
            yield Case(outputs, frozenset(major_by_ui), frozenset(ui for ui, major in major_by_ui.items() if major))
        if not found:
            remedy = "give PubMed XML, MEDLINE text, or JSON records with `mesh`"
            raise MedgistError("bad-request", f"no article of the corpus carries MeSH headings; {remedy}")


def _true_headings(article: Article, vocabulary: Vocabulary) -> dict[str, bool]:
    """A heading that the vocabulary lacks stays, under its own name, and counts as missed."""
    major: dict[str, bool] = {}
    for heading in article.labels.mesh:
        concept = vocabulary.find(heading.ui or heading.name)
        ui = heading.ui or heading.name if concept is None else vocabulary.ui(concept)
        major[ui] = major.get(ui, False) or bool(heading.major)
    return major

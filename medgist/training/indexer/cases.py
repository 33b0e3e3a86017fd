"""The ranker's training cases: an article as it is indexed under some options, by paths that never saw it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from medgist.shared.arrays import Array
from medgist.shared.options import Options
from medgist.tasks.index import SectionEvidence, divide, index_section
from medgist.tasks.index.merging import scan
from medgist.tasks.index.merging.features import Described, describe
from medgist.tasks.index.model import Indexer
from medgist.tasks.vectorize import vectorize
from medgist.training.indexer.examples import UNKNOWN, Example

FULL_TEXT_WEIGHT = 2.0
TITLE_ONLY_EVERY, UNTITLED_EVERY, SECTIONS_EVERY, BARE_EVERY = 12, 40, 4, 4


@dataclass(frozen=True)
class Case:
    example: Example
    weight: float
    found: tuple[SectionEvidence, ...]
    described: Described
    indexer: Indexer

    @property
    def given(self) -> Array:
        return np.isin(self.described.sheet.headings, self.example.headings)

    @property
    def major(self) -> Array:
        """For each candidate 1, 0, or UNKNOWN if it was not given or the source does not say."""
        places = np.minimum(
            self.example.headings.searchsorted(self.described.sheet.headings), len(self.example.major) - 1
        )
        return np.where(self.given, self.example.major[places], UNKNOWN)


def case_of(example: Example, indexer: Indexer, options: Options, weight: float = 1) -> Case:
    article, vectors = example.article, example.vectors
    found = tuple(index_section(part, options, indexer) for part in divide(article, vectors, None, options, indexer))
    described = describe(found, vectors, scan(article, vectors, found, options, indexer), indexer)
    return Case(example, weight, found, described, indexer)


def views_of(example: Example, number: int, indexer: Indexer) -> Iterator[Case]:
    """The whole article; and some articles also in the shorter forms in which others will come."""
    article, weight = example.article, example.role.weight
    if example.has_body:
        yield case_of(example, indexer, Options(), FULL_TEXT_WEIGHT)
        yield case_of(example, indexer, Options(index_text="abstract"), weight)
        if number % SECTIONS_EVERY == 0:
            yield case_of(example, indexer, Options(index_text="sections"), weight)
        if number % BARE_EVERY == 1:  # only JATS gives keywords and cited titles
            bare = replace(example, article=structs.replace(article, keywords=(), cited_titles=()))
            yield case_of(bare, indexer, Options(), weight)
        return
    yield case_of(example, indexer, Options(), weight)
    if article.title and article.sections:
        for every, cut in (
            (TITLE_ONLY_EVERY, structs.replace(article, sections=())),
            (UNTITLED_EVERY, structs.replace(article, title="")),
        ):
            if number % every == 0:
                cut_example = replace(example, article=cut, vectors=vectorize(cut, indexer.vocabulary))
                yield case_of(cut_example, indexer, Options(), weight)

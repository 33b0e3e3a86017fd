"""Indexed articles, in the form that training reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.citations.identity import pmid_of, title_fingerprint
from medgist.tasks.index.division import cut_into_zones, zones_of
from medgist.tasks.index.records import SubDocument
from medgist.tasks.vectorize import vectorize

UNKNOWN = -1


@dataclass(frozen=True)
class Role:
    """What an article is worth to training."""

    weight: float = 1.0
    # Articles from an untypical source share a number above 0. The classifiers get it as a feature that no other text
    # has, which takes up some of that source's bias.
    source: int = 0
    ranks: bool = True  # whether the ranker may learn from it


@dataclass(frozen=True)
class Example:
    article: Article
    vectors: Vectors
    parts: tuple[SubDocument, ...]
    headings: Array
    major: Array  # for each heading 1, 0 or UNKNOWN
    role: Role

    @cached_property
    def has_body(self) -> bool:
        return len(self.parts) > 1


def examples_of(articles: Iterable[tuple[Article, Role]], vocabulary: Vocabulary) -> list[Example]:
    """Those that carry a heading. Of two records of one work, such as a citation and its full text, the later stays."""
    by_work: dict[object, Example] = {}
    for article, role in articles:
        if labels := _labels(article, vocabulary):
            vectors = vectorize(article, vocabulary)
            parts = cut_into_zones(vectors, zones_of(article, vectors), vocabulary, None)
            example = Example(article, vectors, parts, np.array(list(labels)), np.array(list(labels.values())), role)
            work = pmid_of(article) or (article.id, title_fingerprint(article.title), article.source.sha256)
            by_work[work] = example
    return list(by_work.values())


def _labels(article: Article, vocabulary: Vocabulary) -> dict[int, int]:
    labels: dict[int, int] = {}
    for known in article.labels.mesh:
        concept = vocabulary.concept(known.ui) if known.ui else vocabulary.find(known.name)
        if concept is not None and concept < vocabulary.descriptor_count:
            labels[concept] = max(labels.get(concept, UNKNOWN), UNKNOWN if known.major is None else int(known.major))
    return dict(sorted(labels.items()))


def matrix_of(columns: Sequence[Array], width: int, values: Sequence[Array] | None = None) -> sparse.csr_array:
    """A row for each array of column numbers. The values are 1 unless given."""
    starts = np.cumsum([0, *map(len, columns)]).astype(np.int32)
    data = np.ones(starts[-1]) if values is None else np.concatenate(values)
    indices = np.concatenate(columns).astype(np.int32)
    return sparse.csr_array((data.astype(np.float32), indices, starts), shape=(len(columns), width))


def label_matrix(examples: Sequence[Example], vocabulary: Vocabulary) -> sparse.csr_array:
    return matrix_of([example.headings for example in examples], vocabulary.descriptor_count)


def weights_of(examples: Sequence[Example]) -> Array:
    return np.array([example.role.weight for example in examples], np.float32)

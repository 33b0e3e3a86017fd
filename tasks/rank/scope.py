"""The part of an article that a ranker sees: the section model and the abstract policies of NLM's paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Mentions, Vectors
from medgist.tasks.rank.ranking import DECIMALS, Drivers, Ranking, Scores, best_first

SECTION_MODEL = frozenset({"abstract", "caption", "results", "results-discussion", "conclusions", "untitled"})


@dataclass(frozen=True)
class Scope:
    """Cuts an article down for a ranker, and turns the scores of that part into a ranking of the whole."""

    article: Article
    vectors: Vectors
    options: SummaryOptions

    @cached_property
    def part(self) -> tuple[Article, Vectors]:
        if self._ranked.all():
            return self.article, self.vectors
        sections = tuple(section for section in self.article.sections if section.kind in self._ranked_classes)
        return replace(self.article, sections=sections), _rows_of(self.vectors, np.append(True, self._ranked))

    def ranking(self, scores: Scores) -> Ranking:
        ranked = np.flatnonzero(self._ranked)
        order = ranked[best_first(scores.values)]
        abstract = np.flatnonzero(self._abstract)
        if self._policy == "rank-and-keep":
            order = order[np.argsort(~self._abstract[order], kind="stable")]
        elif self._policy == "keep":
            order = np.concatenate((abstract, order))
        elif self._policy == "avoid":
            order = np.concatenate((order, abstract))
        kept = len(abstract) if self._policy in ("keep", "rank-and-keep") else 0
        drivers = scores.drivers and Drivers(scores.drivers.names, self._spread(scores.drivers.effects))
        coverage = scores.coverage and replace(scores.coverage, positions=ranked[scores.coverage.positions])
        whole = replace(scores, values=self._spread(scores.values), drivers=drivers, coverage=coverage)
        return Ranking(self.options.ranker, order.astype(np.int32), kept, self._ranked, whole)

    @cached_property
    def _classes(self) -> frozenset[str]:
        present = frozenset(section.kind for section in self.article.sections)
        return present if self.options.summary_text == "full" else present & SECTION_MODEL or present

    @cached_property
    def _policy(self) -> str:
        if self._classes == {"abstract"}:
            return "rank"
        if self.options.abstract_policy != "auto":
            return self.options.abstract_policy
        return "avoid" if self.options.ranker == "learned" and has_body(self.article) else "rank"

    @cached_property
    def _ranked_classes(self) -> frozenset[str]:
        return self._classes - {"abstract"} if self._policy in ("keep", "avoid") else self._classes

    @cached_property
    def _ranked(self) -> Array:
        return self._mask(self._ranked_classes)

    @cached_property
    def _abstract(self) -> Array:
        return self._mask(frozenset({"abstract"}))

    def _mask(self, classes: frozenset[str]) -> Array:
        sections = self.article.sections
        chosen = np.array([section.kind in classes for section in sections], bool)
        return np.repeat(chosen, [len(section.sentences) for section in sections])

    def _spread(self, values: Array) -> Array:
        whole = np.zeros((len(self._ranked), *values.shape[1:]))
        whole[self._ranked] = np.round(values, DECIMALS)
        return whole


def has_body(article: Article) -> bool:
    """A few lines after an abstract are a note, and no body to summarize."""
    abstract = sum(len(each.sentences) for each in article.sections if each.kind == "abstract")
    return sum(len(each.sentences) for each in article.sections if each.kind not in ("abstract", "caption")) > abstract


def _rows_of(vectors: Vectors, chosen: Array) -> Vectors:
    """The vectors of the rows where `chosen` is true. Stems keep their numbers."""
    tokens = np.repeat(chosen, vectors.row_lengths)
    new_rows = np.cumsum(chosen, dtype=np.int32) - 1
    dropped_before = np.cumsum(vectors.row_lengths * ~chosen, dtype=np.int32)

    def moved(mentions: Mentions) -> Mentions:
        left = mentions.where(chosen[mentions.rows])
        shift = dropped_before[left.rows]
        return replace(left, rows=new_rows[left.rows], starts=left.starts - shift, ends=left.ends - shift)

    return replace(
        vectors,
        tokens=vectors.tokens[tokens],
        shapes=vectors.shapes[tokens],
        row_starts=np.append(0, np.cumsum(vectors.row_lengths[chosen])).astype(np.int32),
        mentions=moved(vectors.mentions),
        nested=moved(vectors.nested),
    )

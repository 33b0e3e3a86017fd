"""What rankers give, and what the rank stage hands to assembly. Positions count an article's sentences from 0."""

from typing import TYPE_CHECKING, Protocol

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Vectors

if TYPE_CHECKING:
    from medgist.tasks.rank.model import SummarizerModel

# Sums differ in their last bits from one linear algebra library, or thread count, to the next.
DECIMALS = 5


class Drivers(Struct, frozen=True):
    """What made the scores: `effects[position, i]` is the share of `names[i]` in that sentence's score."""

    names: tuple[str, ...]
    effects: Array


class Coverage(Struct, frozen=True):
    """What the best sentences would add to a summary. A phrase adds less each time that the summary repeats it.

    `owners`, `phrases` and `slots` have an entry for each use of a phrase in one of these candidates.
    """

    positions: Array  # the candidates
    bases: Array  # the gain of each, its phrases aside
    owners: Array  # places in `positions`
    phrases: Array  # numbers from 0
    slots: Array  # a use gains `gains[slot + n]` if the summary already holds the phrase n times
    gains: Array


class Scores(Struct, frozen=True):
    """A ranker's verdict on each sentence that it was given. Higher is better."""

    values: Array
    drivers: Drivers | None = None  # if the options ask to explain
    redundancy: float = 1.0  # the similarity threshold that suits the method
    coverage: Coverage | None = None  # if given, assembly starts from it rather than from the order
    contiguous: bool = False  # stop at the first sentence that does not fit, rather than look for a shorter one


class Ranker(Protocol):
    def __call__(self, article: Article, vectors: Vectors, options: SummaryOptions, model: "SummarizerModel") -> Scores:
        """Score every sentence of an article that has at least one."""


class Ranking(Struct, frozen=True):
    method: str
    order: Array  # the positions that a summary may hold, best first
    kept: int  # so many at the head of `order` are the abstract, which a policy keeps
    ranked: Array  # for each sentence, whether the ranker saw it
    scores: Scores  # for each sentence; 0 if it was not ranked


def best_first(scores: Array) -> Array:
    """Of equal scores, the earlier sentence wins."""
    return np.argsort(-np.round(scores, DECIMALS), kind="stable")

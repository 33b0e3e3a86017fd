"""Latent semantic analysis with a text relationship map: National Library of Medicine, "Identification of Important
Text in Full Text Articles Using Summarization".

The paper's matrix is concepts by sentences; here it is transposed. The title is one of its rows.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import NUMBER, STOP, Vectors
from medgist.tasks.rank.model import SummarizerModel
from medgist.tasks.rank.ranking import DECIMALS, Drivers, Scores, best_first
from medgist.tasks.rank.reduction import reduce_rows
from medgist.tasks.vectorize.counts import Counts, share

REDUNDANCY = 0.5  # tuned. The paper removes no redundancy, but bushy sentences resemble each other.
_PAPER = SummaryOptions(lsa_terms="concepts")
_NEGLIGIBLE = 1e-6  # a row this short has lost all its terms to the reduction, and its direction is rounding noise
_LINK_BLOCK = 512  # rows of the map held at a time


def score(article: Article, vectors: Vectors, options: SummaryOptions, model: SummarizerModel) -> Scores:
    return score_together([vectors], options)[0]


def score_together(batch: Sequence[Vectors], options: SummaryOptions) -> list[Scores]:
    """The articles share the weights and the reduction. Each has its own map, as each gets its own summary."""
    if not batch:
        return []
    points = _points(_term_counts(batch, options.lsa_terms), options)
    bounds = np.cumsum([0, *(vectors.row_count for vectors in batch)])
    return [_scores(points[start:end], options) for start, end in pairwise(bounds)]


def top_rows(article: Article, vectors: Vectors, rows: Array, k: int) -> Array:
    """The k bushiest of `rows`, in text order, with the paper's settings: concepts, entropy weights, ratio 0.5."""
    rows = np.sort(rows)
    if len(rows) <= k:
        return rows
    mentions = vectors.mentions.where(np.isin(vectors.mentions.rows, rows))
    counts = _tally(np.searchsorted(rows, mentions.rows), mentions.concepts, len(rows))
    return rows[np.sort(best_first(bushiness(_points(counts, _PAPER)))[:k])]


def entropy_weights(counts: Counts) -> Array:
    """G·L for each cell, with L = log₂(1 + w / c) and G = 1 + Σ f·log f / log n, where f = w / d.

    w is the term's count in the sentence, d its count in all n sentences, and c the sentence's count of all terms.
    """
    local = np.log2(1 + counts.values / counts.row_sums(counts.values)[counts.rows])
    spread = counts.values / counts.term_sums(counts.values)[counts.terms]
    entropy = share(-counts.term_sums(spread * np.log(spread)), np.log(counts.row_count))
    return (1 - entropy)[counts.terms] * local


def bushiness(points: Array) -> Array:
    """The sum of each row's cosines with all the others, without building the map."""
    units = _units(points)
    return units @ units.sum(axis=0) - (units**2).sum(axis=1)


def link_counts(points: Array, threshold: float) -> Array:
    """How many other rows each has a cosine above the threshold with (Yeh et al.)."""
    units = _units(points).astype(np.float32)
    least = threshold + 10**-DECIMALS
    blocks = (units[start : start + _LINK_BLOCK] for start in range(0, len(units), _LINK_BLOCK))
    links = np.concatenate([np.count_nonzero(block @ units.T > least, axis=1) for block in blocks])
    return links - ((units**2).sum(axis=1) > least)


def gong_liu(points: Array) -> Array:
    """1 / k for the row that the k-th singular vector picks: its strongest, of those still free. 0 for the rest.

    The sign of a singular vector is arbitrary, so strength is the absolute value.
    """
    scores = np.zeros(len(points))
    for number, column in enumerate(points.T[: len(points)], start=1):
        strength = np.where(scores == 0, np.round(np.abs(column), DECIMALS), 0)
        if strength.any():
            scores[strength.argmax()] = 1 / number
    return scores


def _scores(points: Array, options: SummaryOptions) -> Scores:
    """The scores of one article's sentences; the first point is its title."""
    if options.lsa_score == "gong-liu":
        parts = {"singular vector": gong_liu(points[1:])}
    elif options.lsa_score == "links":
        parts = {"links": link_counts(points, options.lsa_link_threshold)[1:]}
    else:
        units = _units(points)
        with_title = units[1:] @ units[0]
        parts = {"likeness to other sentences": bushiness(points)[1:] - with_title, "likeness to the title": with_title}
    effects = np.stack(list(parts.values()), axis=1).astype(np.float64)
    return Scores(effects.sum(axis=1), Drivers(tuple(parts), effects) if options.explain else None, REDUNDANCY)


def _points(counts: Counts, options: SummaryOptions) -> Array:
    weights = entropy_weights(counts) if options.lsa_weights == "entropy" else np.ones(len(counts.values))
    return reduce_rows(counts.with_values(weights), int(round(options.lsa_reduction * counts.row_count, 6)))


def _units(points: Array) -> Array:
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > _NEGLIGIBLE, lengths, np.inf)


def _term_counts(batch: Sequence[Vectors], kind: str) -> Counts:
    rows, terms, first_row = [], [], 0
    for vectors in batch:
        if kind != "words":
            rows.append(vectors.mentions.rows + first_row)
            terms.append(vectors.mentions.concepts.astype(np.uint64))
        if kind != "concepts":
            chosen = (vectors.shapes & (STOP | NUMBER)) == 0
            if kind == "both":
                chosen &= ~_in_concept(vectors)
            rows.append(vectors.token_rows[chosen] + first_row)
            terms.append(vectors.stem_hashes[vectors.tokens[chosen]])
        first_row += vectors.row_count
    return _tally(np.concatenate(rows), np.concatenate(terms), first_row)


def _in_concept(vectors: Vectors) -> Array:
    size, mentions = len(vectors.tokens) + 1, vectors.mentions
    return np.cumsum(np.bincount(mentions.starts, minlength=size) - np.bincount(mentions.ends, minlength=size))[:-1] > 0


def _tally(rows: Array, terms: Array, row_count: int) -> Counts:
    distinct, numbers = np.unique(terms, return_inverse=True)
    return Counts.tally(rows, numbers, row_count, len(distinct))

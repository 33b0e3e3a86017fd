"""A house style: corrections to the ranker's log odds, learned from a corpus too small to learn everything from."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.index.merging.features import Described
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.postings import locate
from medgist.tasks.index.records import Cues

LEAST_LOG_ODDS = -6.0  # where a correction starts from, also for a heading that is no candidate


def describe(topic: Array) -> Array:
    """A constant, and the direction of the article's topic."""
    return np.append(np.float32(1), topic / max(float(np.sqrt(topic @ topic)), 1e-6))


def starting_point(headings: Array, candidates: Array, log_odds: Array, is_named: Array) -> tuple[Array, Array]:
    """For each of `headings`: its log odds before the correction, and whether the article names it.

    `candidates` are rising, and the other two arrays are theirs.
    """
    known, slots = locate(candidates, headings)
    start, named = np.full(len(headings), LEAST_LOG_ODDS, np.float32), np.zeros(len(headings), bool)
    start[known], named[known] = np.maximum(log_odds[slots], LEAST_LOG_ODDS), is_named[slots]
    return start, named


def adjust(described: Described, log_odds: Array, cues: Cues, indexer: Indexer) -> tuple[Array, Array]:
    """The candidates, followed by those that the house style adds, and the log odds of all."""
    style, headings = indexer.house, indexer.house_headings
    start, is_named = starting_point(headings, described.sheet.headings, log_odds, described.is_named)
    corrected = start + style.weights @ describe(described.topic) + style.mention_weights * is_named
    known, slots = locate(described.sheet.headings, headings)
    log_odds = log_odds.copy()
    log_odds[slots] = corrected[known]
    added = ~known & (headings >= 0) & (corrected > LEAST_LOG_ODDS + 1) & ~np.isin(headings, cues.addresses)
    return np.append(described.sheet.headings, headings[added]), np.append(log_odds, corrected[added]).astype(
        np.float32
    )

"""The terms and weights of pmra (Lin and Wilbur 2007, "PubMed related articles").

similarity(a, b) = sum over shared terms of idf * eliteness(a) * eliteness(b)
"""

import math

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import NUMBER, STOP, Vectors

# Published: the rate at which a word occurs in a text that is about it, and in one that is not.
ELITE_RATE = 0.022
OTHER_RATE = 0.013


def count_terms(vectors: Vectors, rows: Array | None = None) -> tuple[Array, Array]:
    """The stem hashes of these rows and their counts, without stop words and numbers. The title counts twice."""
    weights = np.ones(vectors.row_count) if rows is None else np.bincount(rows, minlength=vectors.row_count)
    weights[0] *= 2
    token_weights = weights[vectors.token_rows] * ((vectors.shapes & (STOP | NUMBER)) == 0)
    counts = np.bincount(vectors.tokens, token_weights, len(vectors.stem_hashes))
    present = np.flatnonzero(counts)
    return vectors.stem_hashes[present], counts[present].astype(np.int32)


def keyed(hashes: Array, counts: Array) -> tuple[Array, Array]:
    """The terms as the index knows them: 32 bits of the hash, rising. Two stems that collide are one term."""
    keys, places = np.unique(hashes.astype(np.uint32), return_inverse=True)
    return keys, np.bincount(places, counts, len(keys))


def eliteness(counts: Array, length: Array | float) -> Array:
    """The probability that a text of l words is about a term that it holds k times.

    1 / (1 + (μ/λ)^(k-1) * exp((λ-μ) * l))
    """
    exponent = (counts - 1.0) * math.log(OTHER_RATE / ELITE_RATE) + (ELITE_RATE - OTHER_RATE) * length
    return 1 / (1 + np.exp(np.minimum(exponent, 700)))


def idf(frequencies: Array, citations: int) -> Array:
    """ln((N - df + 0.5) / (df + 0.5)), but never below a trace, so that an index of two citations still answers."""
    return np.maximum(np.log((citations - frequencies + 0.5) / (frequencies + 0.5)), 1e-3)

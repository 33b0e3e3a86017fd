"""MetaMap Indexing: how much a concept says about a text. The constants are those of MetaMap's `mmi.pl`."""

import numpy as np

from medgist.shared.arrays import Array

MATCH_WEIGHT, DEPTH_WEIGHT = 1, 14
DEEPEST = 9
LEAST_MAXIMUM_COUNT = 13


def normalize(bend: float, values: Array) -> Array:
    """Map 0..1 onto itself, above the diagonal if `bend` is positive and below it if negative.

    N(n, v) = tanh(n·v/2) / tanh(n/2) for n > 0, its inverse 2·atanh(v·tanh(n/2)) / n for n < 0, and v for n = 0.
    """
    values = np.minimum(np.maximum(values, 0.0), 1.0)
    if bend > 0:
        return np.tanh(bend * values / 2) / np.tanh(bend / 2)
    if bend < 0:
        return 2 * np.arctanh(values * np.tanh(bend / 2)) / bend
    return values


def mmi_scores(counts: Array, qualities: Array, depths: Array, in_title: Array) -> Array:
    """From 0 to 1000, for each concept of a text. `qualities` are mean match qualities, 1000 for an exact match.

    specificity = (N(-10, quality/1000) + 14·N(0, depth/9)) / 15
    score = 1000·specificity in the title, else 1000·specificity·N(-5, count / max(13, highest count))
    """
    specificity = MATCH_WEIGHT * normalize(-10, qualities / 1000) + DEPTH_WEIGHT * normalize(0, depths / DEEPEST)
    frequency = normalize(-5, counts / counts.max(initial=LEAST_MAXIMUM_COUNT))
    return 1000 * specificity / (MATCH_WEIGHT + DEPTH_WEIGHT) * np.where(in_title, 1, frequency)

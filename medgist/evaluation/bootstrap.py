"""Percentile bootstrap intervals over articles."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array

_CELLS_AT_A_TIME = 2_000_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def bootstrap(
    values: Array,
    statistic: Callable[[Array], Array] = lambda means: means,
    *,
    confidence: float = 0.95,
    samples: int = 10_000,
    seed: int = 0,
) -> Estimate:
    """The mean of `values`, one an article, with its interval.

    For a ratio of sums, such as a micro-averaged F, give articles by columns, and a `statistic` that turns samples by
    column means into one number a sample: `lambda means: means[:, 0] / means[:, 1]`. For a paired comparison, give
    the differences, or both systems' columns.
    """
    values = np.asarray(values, np.float64)
    count = len(values)
    random = np.random.default_rng(seed)
    step = max(_CELLS_AT_A_TIME // values.size, 1)
    draws = (random.integers(count, size=(min(step, samples - done), count)) for done in range(0, samples, step))
    resampled = statistic(np.concatenate([values[draw].mean(axis=1) for draw in draws]))
    low, high = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Estimate(float(statistic(values.mean(axis=0)[None])[0]), float(low), float(high))

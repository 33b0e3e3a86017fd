"""Sparse tables that are read by row: from a term to its headings, or from a heading to others."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array, spans


def locate(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """Which of `wanted` are among the sorted `keys`, and where."""
    if not len(keys):
        return np.zeros(len(wanted), bool), np.zeros(0, np.intp)
    places = keys.searchsorted(wanted)
    found = keys.take(places, mode="clip") == wanted
    return found, places[found]


@dataclass(frozen=True)
class Postings:
    """Weighted targets for each of some sorted keys."""

    keys: Array
    starts: Array
    targets: Array
    weights: Array

    def look_up(self, wanted: Array) -> tuple[Array, Array, Array]:
        """For every posting of the wanted keys: its key's place in `wanted`, its target and its weight."""
        found, rows = locate(self.keys, wanted)
        owners, positions = spans(self.starts, rows)
        return found.nonzero()[0][owners], self.targets[positions], self.weights[positions]

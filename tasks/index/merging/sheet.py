"""The candidates of one article as the rows of a table, into whose columns the signals go."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.index.records import Signal


class Sheet:
    def __init__(self, headings: Array, descriptor_count: int) -> None:
        self.headings = headings
        # Any other heading, and -1 for a withdrawn one, has the slot after the last candidate's.
        self._slots = np.full(descriptor_count + 1, len(headings), np.int16)
        self._slots[headings] = np.arange(len(headings))

    def __len__(self) -> int:
        return len(self.headings)

    def column(self, signal: Signal) -> Array:
        """0 for a candidate that the signal lacks."""
        values = np.zeros(len(self.headings) + 1, np.float32)
        values[self._slots.take(signal.headings)] = signal.values
        return values[:-1]

    def tally(self, headings: Array) -> Array:
        return np.bincount(self._slots.take(headings), minlength=len(self) + 1)[:-1].astype(np.float32)

    def square(self, owners: Array, headings: Array, values: Array | float) -> Array:
        """A matrix over pairs of candidates, from entries that give the first by its slot."""
        matrix = np.zeros((len(self), len(self) + 1), np.float32)
        matrix[owners, self._slots[headings]] = values
        return matrix[:, :-1]

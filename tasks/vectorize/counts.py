"""Sparse matrices of rows (the title and the sentences) by terms. They need numpy alone: scipy is slow to import."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import STOP, Vectors


@dataclass(frozen=True)
class Counts:
    """The cells that are not zero, as parallel arrays, sorted by row and then by term."""

    rows: Array
    terms: Array
    values: Array
    row_count: int
    term_count: int

    @classmethod
    def tally(cls, rows: Array, terms: Array, row_count: int, term_count: int) -> Self:
        """Count the pairs of `rows[i]` and `terms[i]`."""
        width = max(term_count, 1)
        narrowest = np.int32 if row_count * width < 2**31 else np.int64  # the narrower sorts twice as fast
        cells, counts = np.unique(rows.astype(narrowest) * width + terms.astype(narrowest), return_counts=True)
        cells = cells.astype(np.int64)
        cell_rows = cells // width
        return cls(cell_rows, cells - cell_rows * width, counts.astype(np.float64), row_count, term_count)

    def with_values(self, values: Array) -> Self:
        return replace(self, values=values)

    def row_sums(self, values: Array) -> Array:
        """The sum of `values`, one a cell, in each row."""
        # The cells are sorted by row, so runs can be summed: several times faster than `sum_by`.
        filled, starts = self._runs
        sums = np.zeros(self.row_count)
        sums[filled] = np.add.reduceat(values, starts, dtype=np.float64)
        return sums

    @cached_property
    def _runs(self) -> tuple[Array, Array]:
        """The rows that have cells, and their first cells."""
        starts = np.searchsorted(self.rows, np.arange(self.row_count + 1))
        filled = np.flatnonzero(starts[1:] > starts[:-1])
        return filled, starts[filled]

    def term_sums(self, values: Array) -> Array:
        return sum_by(self.terms, values, self.term_count)

    def times(self, weights: Array) -> Array:
        """The matrix times a vector with a weight for each term."""
        return self.row_sums(self.values * weights[self.terms])

    def row(self, row: int) -> Array:
        start, end = np.searchsorted(self.rows, (row, row + 1))
        return sum_by(self.terms[start:end], self.values[start:end], self.term_count)

    def unit_rows(self, weights: Array) -> Self:
        """Each term weighted, then each row scaled to length 1, so that products of rows are cosines."""
        values = self.values * weights[self.terms]
        return self.with_values(share(values, np.sqrt(self.row_sums(values**2))[self.rows]))


def word_counts(vectors: Vectors) -> Counts:
    """How often each row holds each stem, function words aside."""
    content = np.flatnonzero((vectors.shapes & STOP) == 0)
    rows, stems = vectors.token_rows[content], vectors.tokens[content]
    return Counts.tally(rows, stems, vectors.row_count, len(vectors.stem_hashes))


def sum_by(groups: Array, values: Array, count: int) -> Array:
    # bincount gives integers when it is given nothing.
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def share(part: Array, whole: Array | float) -> Array:
    """part / whole, for a part that is 0 wherever the whole is."""
    return part / np.where(whole == 0, 1, whole)

"""The IDF-modified cosine: Σ tf(w,x)·tf(w,y)·idf(w)², divided by the lengths of the two TF·IDF vectors."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.vectorize.counts import sum_by, word_counts


class Similarity:
    """Compares one sentence with all the others, in time that grows with the words they share."""

    def __init__(self, vectors: Vectors, idf: Array) -> None:
        units = self._units = word_counts(vectors).unit_rows(idf)
        self._row_starts = np.searchsorted(units.rows, np.arange(units.row_count + 1))
        self._by_term = np.argsort(units.terms.astype(np.int32))
        self._term_sizes = np.bincount(units.terms, minlength=units.term_count)
        self._term_ends = np.cumsum(self._term_sizes)

    def to(self, position: int) -> Array:
        """The similarity of each sentence to the one at `position`."""
        units = self._units
        own = slice(self._row_starts[position + 1], self._row_starts[position + 2])
        terms = units.terms[own]
        sizes = self._term_sizes[terms]
        cells = self._by_term[np.repeat(self._term_ends[terms] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())]
        products = units.values[cells] * np.repeat(units.values[own], sizes)
        return sum_by(units.rows[cells], products, units.row_count)[1:]

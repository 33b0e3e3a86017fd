"""A free-text summary laid against its article."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.learned.phrases import Phrases, phrase_hashes, phrases_of
from medgist.tasks.vectorize.counts import Counts, share

_SMOOTHING = 10  # phrases added to a sentence's own, so that a scrap of three common words is no perfect match


@dataclass(frozen=True)
class Alignment:
    """Sentences are compared by the words and pairs of words that they share, as in ROUGE-1 and -2."""

    article: Vectors
    reference: Vectors

    def extract(self) -> tuple[int, ...]:
        """For each sentence of the reference, the best match that no other took; the closest pairs go first."""
        matches = self._matches.copy()
        positions = []
        while matches.size and matches.max() > 0:
            position, reference_sentence = np.unravel_index(matches.argmax(), matches.shape)
            matches[position, :] = matches[:, reference_sentence] = 0
            positions.append(int(position))
        return tuple(sorted(positions))

    def worth(self) -> Array:
        """From 0 to 1: the mean of a sentence's F with its best match, and its precision against the whole."""
        own = _matrix(self._own.counts)
        precision = (own @ (self.phrase_counts > 0)) / (own.sum(axis=1) + _SMOOTHING)
        return (self._matches.max(axis=1, initial=0) + precision) / 2

    @cached_property
    def phrase_counts(self) -> Array:
        """How often the reference uses each of the article's phrases."""
        theirs = self._theirs.counts
        return self._shared.T @ theirs.term_sums(theirs.values)

    @cached_property
    def _own(self) -> Phrases:
        return phrases_of(self.article)

    @cached_property
    def _theirs(self) -> Phrases:
        return phrases_of(self.reference)

    @cached_property
    def _shared(self) -> csr_array:
        """The reference's phrases by the article's: 1 where they are the same."""
        theirs = phrase_hashes(self.reference.stem_hashes, self._theirs.firsts, self._theirs.seconds)
        own = phrase_hashes(self.article.stem_hashes, self._own.firsts, self._own.seconds)
        _, rows, columns = np.intersect1d(theirs, own, return_indices=True)
        return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(theirs), len(own)))

    @cached_property
    def _matches(self) -> Array:
        """The article's sentences by the reference's: the F of their phrases."""
        own, theirs = _matrix(self._own.counts), _matrix(self._theirs.counts)
        common = (own @ (theirs @ self._shared).T).toarray()
        return share(2 * common, own.sum(axis=1)[:, None] + theirs.sum(axis=1))


def _matrix(counts: Counts) -> csr_array:
    """1 for each phrase that a sentence holds."""
    cells = (np.ones(len(counts.rows)), (counts.rows, counts.terms))
    return csr_array(cells, shape=(counts.row_count, counts.term_count))[1:]

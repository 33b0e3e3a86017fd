"""Statistics of words and phrases over a corpus."""

from collections.abc import Sequence

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.learned.phrases import Phrases
from medgist.tasks.rank.lexicon import Lexicon, keys_of
from medgist.tasks.vectorize.counts import sum_by

_MOST_WORDS = 40_000
_MOST_PHRASES = 150_000


def fit_idf(corpus: Sequence[Vectors]) -> Lexicon:
    """log(N / df). A word that is unknown or too rare to keep counts as in one article."""
    keys, frequencies = _commonest([keys_of(vectors.stem_hashes) for vectors in corpus], 2, _MOST_WORDS)
    return Lexicon(keys, np.log(len(corpus) / np.append(frequencies, 1)).astype(np.float16))


def common_keys(articles: Sequence[Array], least: int, most: int) -> Array:
    """Sorted: the keys that at least `least` articles hold, cut to the `most` commonest."""
    return _commonest(articles, least, most)[0]


def _commonest(articles: Sequence[Array], least: int, most: int) -> tuple[Array, Array]:
    keys, frequencies = np.unique(np.concatenate([_distinct(each) for each in articles]), return_counts=True)
    if len(keys) > most:
        least = max(least, np.partition(frequencies, -most - 1)[-most - 1] + 1)
    return keys[frequencies >= least], frequencies[frequencies >= least]


def _distinct(keys: Array) -> Array:
    # Many times faster than np.unique, which hashes when it is asked for nothing else.
    keys = np.sort(keys)
    return keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]


class PhraseHabits:
    """How often summaries take up each phrase when their article uses it."""

    def __init__(self, phrases: Sequence[Phrases], reference_counts: Sequence[Array]) -> None:
        self._keys = common_keys([each.keys for each in phrases], 3, _MOST_PHRASES)
        known = Lexicon(self._keys, np.zeros(len(self._keys) + 1))
        self._places = [known.places(each.keys).astype(np.int32) for each in phrases]
        self._used = [each.counts.term_sums(each.counts.values).astype(np.float32) for each in phrases]
        self._taken = reference_counts

    def lexicon(self, articles: Array) -> Lexicon:
        """From the articles of these numbers. For each phrase: the log odds that a summary holds it, the log of its
        uses in summaries for each use in an article, and the log of the share of articles that hold it.
        """
        places, used, taken = (
            np.concatenate([arrays[number] for number in articles])
            for arrays in (self._places, self._used, self._taken)
        )
        holders, takers, uses, takings = (
            sum_by(places, values, len(self._keys) + 1) for values in (used > 0, taken > 0, used, taken)
        )
        columns = (
            (takers + 0.2) / (holders - takers + 4),
            (takings + 0.3) / (uses + 10),
            (holders + 1) / len(articles),
        )
        values = np.log(np.stack(columns, axis=1))
        values[-1] = np.log((0.2 / 4, 0.3 / 10, 1 / len(articles)))
        return Lexicon(self._keys, values.astype(np.float16))

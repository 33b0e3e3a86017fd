"""An article's phrases: its words, function words included, and its pairs of neighbouring words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import NUMBER, Vectors
from medgist.tasks.rank.lexicon import keys_of
from medgist.tasks.vectorize.counts import Counts

_ANY_NUMBER, _START = 1, 2  # stand-ins for stem hashes
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Phrases:
    """Phrase i is stem i, up to `word_count`; the pairs follow.

    The last word is the start of a sentence, so that a sentence's first word makes a pair as well.
    """

    counts: Counts  # rows by phrases
    firsts: Array  # for each pair, its two words
    seconds: Array
    keys: Array  # for each phrase, its key in a lexicon, where all numbers are one word

    @property
    def word_count(self) -> int:
        return len(self.keys) - len(self.firsts)

    @cached_property
    def presence(self) -> Counts:
        """1 for each phrase that a row holds, scaled so that every row has length 1."""
        sizes = np.bincount(self.counts.rows)
        return self.counts.with_values(1 / np.sqrt(sizes[self.counts.rows]))


def phrases_of(vectors: Vectors) -> Phrases:
    tokens, start = vectors.tokens.astype(np.int64), len(vectors.stem_hashes)
    before = np.roll(tokens, 1)
    before[vectors.row_starts[:-1][vectors.row_lengths > 0]] = start
    pairs, pair_numbers = np.unique(before * (start + 1) + tokens, return_inverse=True)
    firsts, seconds = np.divmod(pairs, start + 1)

    hashes = vectors.stem_hashes.copy()
    hashes[tokens[(vectors.shapes & NUMBER) > 0]] = _ANY_NUMBER
    keys = keys_of(phrase_hashes(hashes, firsts, seconds))
    phrases = np.concatenate((tokens, pair_numbers + start + 1))
    counts = Counts.tally(np.tile(vectors.token_rows, 2), phrases, vectors.row_count, len(keys))
    return Phrases(counts, firsts, seconds, keys)


def phrase_hashes(stem_hashes: Array, firsts: Array, seconds: Array) -> Array:
    words = np.append(stem_hashes, np.uint64(_START))
    return np.concatenate((words, words[firsts] * _MIX + words[seconds]))

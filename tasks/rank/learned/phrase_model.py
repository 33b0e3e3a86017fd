"""Predict the words and pairs of words of the summary that an author would write, and reward sentences for them.

A phrase's k-th use in a summary gains the probability that the author's holds it at least k times. So the gains of
a summary add up to its expected ROUGE-1 and ROUGE-2 matches.
"""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.network import Network, probability
from medgist.tasks.rank.learned.phrase_features import pair_features, usage_features, word_features
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.rank.lexicon import Lexicon
from medgist.tasks.rank.ranking import DECIMALS, Coverage, best_first

WORD_USES, PAIR_USES = 12, 3  # the networks' outputs; further uses gain nothing

# Tuned on a quarter of the research training set, in matched words.
_CANDIDATES = 36
_PAIR_WEIGHT = 1.5
_WORD_COST = 0.25  # a word that misses lowers precision; half of the F that is to be expected
_SCORE_WEIGHT = 0.5  # for each word, times its sentence's score
_DEPENDENCE_COST = 4.0


@dataclass(frozen=True)
class Candidates:
    """The best sentences, with the words and pairs that they hold."""

    positions: Array  # sorted
    cells: Array  # theirs among the cells of `Phrases.counts`
    words: Array  # sorted phrase numbers
    pairs: Array
    usage: Array  # features by the words, then the pairs


def candidates_of(reading: Reading, scores: Array, habits: Lexicon) -> Candidates:
    phrases, counts = reading.phrases, reading.phrases.counts
    positions = np.sort(best_first(scores)[:_CANDIDATES])
    is_candidate = np.bincount(positions + 1, minlength=counts.row_count) > 0
    is_in_text = np.append(np.ones(phrases.word_count, bool), phrases.firsts != phrases.word_count - 1)
    cells = np.flatnonzero(is_candidate[counts.rows] & is_in_text[counts.terms])
    wanted = np.flatnonzero(np.bincount(counts.terms[cells]))
    words, pairs = np.split(wanted, [np.searchsorted(wanted, phrases.word_count)])
    return Candidates(positions, cells, words, pairs, usage_features(reading, scores, wanted, habits))


class PhraseModel(Struct, frozen=True):
    habits: Lexicon  # how often the summaries of the training data took up each phrase
    words: Network  # the log odds of at least 1, 2, … uses
    pairs: Network

    def coverage(self, reading: Reading, scores: Array, dependence: Array) -> Coverage:
        candidates = candidates_of(reading, scores, self.habits)
        counts, positions = reading.phrases.counts, candidates.positions
        uses = counts.values[candidates.cells].astype(np.intp)
        owners = np.repeat(np.searchsorted(positions, counts.rows[candidates.cells] - 1), uses)
        numbers = np.searchsorted(np.append(candidates.words, candidates.pairs), counts.terms[candidates.cells])
        phrases = np.repeat(numbers, uses)

        # Each phrase gets a run of slots, one for each of its uses in all the candidates.
        totals = np.bincount(phrases)
        slots = (np.cumsum(totals) - totals)[phrases] + _count_within(uses)
        chances = self._chances(reading, candidates)
        gains = chances[np.repeat(np.arange(len(totals)), totals), np.minimum(_count_within(totals), WORD_USES)]
        bases = reading.vectors.row_lengths[1:] * (_SCORE_WEIGHT * scores - _WORD_COST) - _DEPENDENCE_COST * dependence
        return Coverage(
            positions,
            np.round(bases[positions], DECIMALS),
            owners.astype(np.uint8),
            phrases.astype(np.int32),
            slots.astype(np.int32),
            gains,
        )

    def _chances(self, reading: Reading, candidates: Candidates) -> Array:
        """Phrases by uses, with a last column of 0."""
        words, pairs, usage = candidates.words, candidates.pairs, candidates.usage
        word_odds = self.words.predict(word_features(reading, words, usage))
        pair_odds = self.pairs.predict(pair_features(reading, words, pairs, usage, word_odds))
        chances = np.zeros((len(words) + len(pairs), WORD_USES + 1), np.float32)
        chances[: len(words), :WORD_USES] = probability(word_odds)
        chances[len(words) :, :PAIR_USES] = _PAIR_WEIGHT * probability(pair_odds)
        return chances


def _count_within(sizes: Array) -> Array:
    """0, 1, … within each of consecutive runs of these sizes."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)

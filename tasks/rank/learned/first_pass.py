"""The learned ranker's first pass: a linear model over a sentence's features, words and pairs of words."""

from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.phrases import Phrases
from medgist.tasks.rank.lexicon import Lexicon


class FirstPass(Struct, frozen=True):
    phrase_weights: Lexicon
    means: Array  # of the features
    weights: Array

    def wording(self, phrases: Phrases) -> Array:
        """The part of each sentence's score that comes from its phrases."""
        return phrases.presence.times(self.phrase_weights.look_up(phrases.keys))[1:]

    def effects(self, features: Array) -> Array:
        """The part that comes from each feature."""
        return (features - self.means) * self.weights

"""The learned ranker's first pass: a linear model over a sentence's features, words and pairs of words."""

from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.features import Features
from medgist.tasks.rank.learned.phrases import Phrases
from medgist.tasks.rank.lexicon import Lexicon


class FirstPass(Struct, frozen=True):
    phrase_weights: Lexicon
    means: Array  # of the features
    weights: Array

    def wording(self, phrases: Phrases) -> Array:
        """The part of each sentence's score that comes from its phrases."""
        return phrases.presence.times(self.phrase_weights.look_up(phrases.keys))[1:]

    def scores(self, features: Array) -> Array:
        """The part that comes from its features."""
        return features @ self.weights - self.means @ self.weights

    def effects(self, features: Features, wording: Array) -> Features:
        """The two parts, feature by feature."""
        by_feature = Features(features.names, (features.values - self.means) * self.weights)
        return Features.of([("wording", wording)]).beside(by_feature)

"""The learned ranker of one genre: two passes over the sentences, and a model of phrases if it saw references."""

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.learned.dependence import dependence_of
from medgist.tasks.rank.learned.features import FIRST_PASS, Features, second_pass_features, sentence_features
from medgist.tasks.rank.learned.first_pass import FirstPass
from medgist.tasks.rank.learned.network import Network, probability
from medgist.tasks.rank.learned.phrase_model import PhraseModel
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.rank.lexicon import Lexicon
from medgist.tasks.rank.ranking import Drivers, Scores

REDUNDANCY = 0.6  # tuned
_DEPENDENCE_WEIGHT = 0.05  # what a serious fault takes from a score; tuned to cost no precision


class LearnedRanker(Struct, frozen=True):
    idf: Lexicon
    reads_layout: bool  # false if the training articles had no paragraphs or sections to learn from
    mean_worth: float  # of the training sentences
    first_pass: FirstPass
    second_pass: Network
    phrase_model: PhraseModel | None = None

    def score(self, article: Article, vectors: Vectors, *, explain: bool) -> Scores:
        reading = Reading(article, vectors, self.idf.look_up(vectors.stem_hashes), self.reads_layout)
        features = sentence_features(reading)
        wording = self.first_pass.wording(reading.phrases)
        first_effects = np.column_stack((wording, self.first_pass.effects(features.values)))
        first = first_effects.sum(axis=1)
        inputs = second_pass_features(reading, features, wording, first)
        worth = self.worth(first, inputs.values)
        dependence = dependence_of(reading)
        drivers = None
        if explain:
            drivers = self._drivers(Features(("wording", *features.names), first_effects), inputs, dependence)
        coverage = self.phrase_model and self.phrase_model.coverage(reading, worth, dependence)
        return Scores(worth - _DEPENDENCE_WEIGHT * dependence, drivers, REDUNDANCY, coverage)

    def worth(self, first: Array, inputs: Array) -> Array:
        """The mean of the two passes, which is steadier than either."""
        return (self.mean_worth + first - first.mean() + probability(self.second_pass.predict(inputs)[:, 0])) / 2

    def _drivers(self, first: Features, inputs: Features, dependence: Array) -> Drivers:
        """Each name's share in the difference between a sentence's score and the article's mean."""
        network = self.second_pass
        odds = network.predict(inputs.values)[:, 0]
        midway = probability((odds + network.predict(network.means[None])[0, 0]) / 2)
        slopes = network.slopes(inputs.values) * (midway * (1 - midway))[:, None]
        # What the network takes from the first pass goes back to the features that made that pass.
        is_first = np.array(inputs.names) == FIRST_PASS
        through_network = (slopes * network.scales)[:, is_first].sum(axis=1, keepdims=True)
        direct = (slopes * network.standardized(inputs.values))[:, ~is_first]
        effects = np.hstack((first.values * (1 + through_network), direct)) / 2
        effects = np.column_stack((effects - effects.mean(axis=0), -_DEPENDENCE_WEIGHT * dependence))
        names = np.array([*first.names, *np.array(inputs.names)[~is_first], "needs its context"])
        distinct = np.unique(names)
        return Drivers(tuple(distinct.tolist()), effects @ (names[:, None] == distinct))

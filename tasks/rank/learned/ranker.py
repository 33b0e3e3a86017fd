"""The learned ranker of one genre: a linear first pass, then trees, or a model of phrases if it saw references."""

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.forest import Forest
from medgist.tasks.rank.learned.dependence import dependence_of
from medgist.tasks.rank.learned.features import Features, sentence_features
from medgist.tasks.rank.learned.first_pass import FirstPass
from medgist.tasks.rank.learned.phrase_model import PhraseModel
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.rank.learned.second_pass import second_pass_effects, second_pass_inputs
from medgist.tasks.rank.lexicon import Lexicon
from medgist.tasks.rank.ranking import Drivers, Scores

REDUNDANCY = 0.8  # tuned
_DEPENDENCE_WEIGHT = 0.05  # what a serious fault takes from a score; tuned to cost no precision


class LearnedRanker(Struct, frozen=True):
    idf: Lexicon
    reads_layout: bool  # false if the training articles had no paragraphs or sections to learn from
    mean_worth: float  # of the training sentences
    first_pass: FirstPass
    second_pass: Forest | None = None
    phrase_model: PhraseModel | None = None

    def score(self, article: Article, vectors: Vectors, *, explain: bool) -> Scores:
        reading = Reading(article, vectors, self.idf.look_up(vectors.stem_hashes), self.reads_layout)
        features = sentence_features(reading)
        wording = self.first_pass.wording(reading.phrases)
        first = wording + self.first_pass.scores(features.values)
        worth = self.mean_worth + first - first.mean()
        effects = self.first_pass.effects(features, wording) if explain else None
        if self.second_pass:
            # The mean of the two passes is steadier than either.
            inputs = second_pass_inputs(reading, features, wording, first)
            worth = (worth + self.mean_worth + self.second_pass.predict(inputs.values)[:, 0]) / 2
            if effects:
                both = effects.beside(second_pass_effects(self.second_pass, inputs, effects))
                effects = Features(both.names, both.values / 2)
        dependence = dependence_of(reading)
        penalty = _DEPENDENCE_WEIGHT * dependence
        coverage = self.phrase_model.coverage(reading, worth, dependence) if self.phrase_model else None
        return Scores(worth - penalty, _drivers(effects, penalty) if effects else None, REDUNDANCY, coverage)


def _drivers(effects: Features, penalty: Array) -> Drivers:
    """Each name's share in the difference between a sentence's score and that of the article's average sentence."""
    names = np.array([*effects.names, "needs its context"])
    distinct = np.unique(names)
    values = np.column_stack((effects.values - effects.values.mean(axis=0), -penalty))
    return Drivers(tuple(distinct.tolist()), values @ (names[:, None] == distinct))

"""Bagged decision trees over seven features: Sarkar, Nasipuri and Ghose, "Using Machine Learning for Medical
Document Summarization".
"""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.model import SummarizerModel
from medgist.tasks.rank.ranking import Drivers, Scores
from medgist.tasks.vectorize.counts import word_counts
from medgist.tasks.vectorize.features import PAPER_FEATURES, paper_features

UNWORTHY, MODERATE, WORTHY = CLASSES = (0, 1, 2)
REDUNDANCY = 0.8  # the paper gives no value; from `medgist tune summaries` on the news


def score(article: Article, vectors: Vectors, options: SummaryOptions, model: SummarizerModel) -> Scores:
    features = paper_features(vectors, word_counts(vectors), model.idf(vectors))
    probabilities = model.bagging.predict(features)
    drivers = None
    if options.explain:
        classes = probabilities.argmax(axis=1)
        effects = model.bagging.effects(features)[np.arange(len(classes)), :, classes]
        drivers = Drivers(PAPER_FEATURES, np.where(classes == UNWORTHY, -1, 1)[:, None] * effects / len(CLASSES))
    return Scores(ranking_rule(probabilities), drivers, REDUNDANCY)


def ranking_rule(probabilities: Array) -> Array:
    """Worthy sentences by falling probability, then moderate by falling, then unworthy by rising probability.

    The three classes take the upper, middle and lower third of the scores from 0 to 1.
    """
    classes, certainty = probabilities.argmax(axis=1), probabilities.max(axis=1)
    return (classes + np.where(classes == UNWORTHY, 1 - certainty, certainty)) / len(CLASSES)

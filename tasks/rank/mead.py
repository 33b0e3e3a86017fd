"""The MEAD baseline (Radev et al.), as the bagging paper uses it: position plus centroid, with equal weights."""

from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.model import SummarizerModel
from medgist.tasks.rank.ranking import Drivers, Scores
from medgist.tasks.vectorize.counts import word_counts
from medgist.tasks.vectorize.features import PAPER_FEATURES, paper_features

FEATURES = ("position", "centroid")
REDUNDANCY = 0.7  # MEAD's own default


def score(article: Article, vectors: Vectors, options: SummaryOptions, model: SummarizerModel) -> Scores:
    features = paper_features(vectors, word_counts(vectors), model.idf(vectors))
    effects = features[:, [PAPER_FEATURES.index(name) for name in FEATURES]]
    return Scores(effects.sum(axis=1), Drivers(FEATURES, effects) if options.explain else None, REDUNDANCY)

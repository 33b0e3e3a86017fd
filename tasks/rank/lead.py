"""The Lead baseline: an article's first sentences."""

import numpy as np

from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.model import SummarizerModel
from medgist.tasks.rank.ranking import Drivers, Scores


def score(article: Article, vectors: Vectors, options: SummaryOptions, model: SummarizerModel) -> Scores:
    values = np.linspace(1, 0, len(article.sentences), endpoint=False)
    return Scores(values, Drivers(("position",), values[:, None]) if options.explain else None, contiguous=True)

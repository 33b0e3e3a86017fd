"""The default ranker, learned for news and for research articles apart."""

from typing import TYPE_CHECKING

from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.genre import genre_of
from medgist.tasks.rank.ranking import Scores

if TYPE_CHECKING:
    from medgist.tasks.rank.model import SummarizerModel


def score(article: Article, vectors: Vectors, options: SummaryOptions, model: "SummarizerModel") -> Scores:
    genre = genre_of(article) if options.genre == "auto" else options.genre
    return model.learned[genre].score(article, vectors, explain=options.explain)

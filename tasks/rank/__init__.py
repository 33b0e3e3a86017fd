"""The rank stage: score an article's sentences by one of `RANKERS`, and put them in order."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.vectors import Vectors
from medgist.tasks.rank import bagging, lead, learned, lsa_trm, mead
from medgist.tasks.rank.ranking import Ranker, Ranking, Scores
from medgist.tasks.rank.scope import Scope

if TYPE_CHECKING:
    from medgist.tasks.rank.model import SummarizerModel

__all__ = ["RANKERS", "Ranking", "rank", "rank_journal"]

RANKERS: dict[str, Ranker] = {
    "bagging": bagging.score,
    "lsa-trm": lsa_trm.score,
    "learned": learned.score,
    "mead": mead.score,
    "lead": lead.score,
}


def rank(article: Article, vectors: Vectors, options: SummaryOptions, model: "SummarizerModel") -> Ranking:
    if not article.sentences:
        return _nothing_to_rank(options)
    scope = Scope(article, vectors, options)
    return scope.ranking(RANKERS[options.ranker](*scope.part, options, model))


def rank_journal(
    pairs: Sequence[tuple[Article, Vectors]], options: SummaryOptions, model: "SummarizerModel"
) -> list[Ranking]:
    """LSA+TRM with one matrix for all the articles: a ranking for each, in their order."""
    scopes = [Scope(article, vectors, options) for article, vectors in pairs if article.sentences]
    rankings = map(Scope.ranking, scopes, lsa_trm.score_together([scope.part[1] for scope in scopes], options))
    return [next(rankings) if article.sentences else _nothing_to_rank(options) for article, _ in pairs]


def _nothing_to_rank(options: SummaryOptions) -> Ranking:
    return Ranking(options.ranker, np.zeros(0, np.int32), 0, np.zeros(0, bool), Scores(np.zeros(0)))

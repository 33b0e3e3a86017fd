"""The assemble stage: take the best sentences that are not redundant, up to the length, and put them in text order."""

from typing import TYPE_CHECKING

import numpy as np

from medgist.shared.article import Article
from medgist.shared.options import SummaryOptions
from medgist.shared.result import Driver, ExplainedSentence, Summary, SummarySentence
from medgist.shared.vectors import Vectors
from medgist.tasks.assemble.covering import cover
from medgist.tasks.assemble.draft import Draft
from medgist.tasks.assemble.length import length_of
from medgist.tasks.assemble.similarity import Similarity
from medgist.tasks.rank.ranking import Ranking

if TYPE_CHECKING:
    from medgist.tasks.rank.model import SummarizerModel

__all__ = ["assemble", "select"]

# How many sentences that are too long may be passed over. Looking further would end a summary with a scrap.
_PATIENCE = 10
_DRIVERS_SHOWN = 5


def assemble(
    article: Article, vectors: Vectors, ranking: Ranking, options: SummaryOptions, model: "SummarizerModel"
) -> Summary:
    chosen = set(select(article, vectors, ranking, options, model))
    ranks = {position: rank for rank, position in enumerate(filter(chosen.__contains__, ranking.order.tolist()), 1)}
    scores = ranking.scores.values
    sentences = tuple(
        SummarySentence(
            article.sentences[position].id,
            article.sentence_classes[position],
            article.sentences[position].text,
            float(scores[position]),
            ranks[position],
        )
        for position in sorted(ranks)
    )
    explanation = None
    if options.explain:
        explanation = tuple(
            ExplainedSentence(each.id, each.text, float(scores[n]), n in ranks, _strongest(ranking, n))
            for n, each in enumerate(article.sentences)
        )
    return Summary(ranking.method, " ".join(sentence.text for sentence in sentences), sentences, explanation)


def select(
    article: Article, vectors: Vectors, ranking: Ranking, options: SummaryOptions, model: "SummarizerModel"
) -> list[int]:
    """The positions of the summary's sentences, in the order in which they were taken."""
    order = ranking.order.tolist()
    if not order:
        return []
    threshold = ranking.scores.redundancy if options.redundancy is None else options.redundancy
    similarity = Similarity(vectors, model.idf(vectors)) if threshold < 1 else None
    draft = Draft(article, length_of(options, len(order)), similarity, threshold)
    patience = 0 if ranking.scores.contiguous else _PATIENCE
    kept, rest = order[: ranking.kept], order[ranking.kept :]
    if _fill(draft, kept, patience=0, allow_redundant=True):
        if ranking.scores.coverage:
            cover(draft, ranking.scores.coverage)
        # Redundant sentences make up the length only when no others are left.
        if _fill(draft, rest, patience, allow_redundant=False):
            _fill(draft, rest, patience, allow_redundant=True)
    return draft.positions or order[:1]


def _fill(draft: Draft, positions: list[int], patience: int, *, allow_redundant: bool) -> bool:
    """Take what may be taken, in order. True if the positions ran out before the room did."""
    for position in positions:
        if draft.is_full:
            return False
        if draft.holds(position) or (draft.redundant[position] and not allow_redundant):
            continue
        if draft.size_of(position) <= draft.words_left:
            draft.take(position)
        elif draft.positions and (patience := patience - 1) < 0:
            return False
    return True


def _strongest(ranking: Ranking, position: int) -> tuple[Driver, ...]:
    drivers = ranking.scores.drivers
    if drivers is None or not ranking.ranked[position]:
        return (Driver("not ranked", 0.0),)
    effects = drivers.effects[position]
    strongest = np.argsort(-np.abs(effects), kind="stable")[: np.clip(np.count_nonzero(effects), 1, _DRIVERS_SHOWN)]
    return tuple(Driver(drivers.names[i], float(effects[i])) for i in strongest)

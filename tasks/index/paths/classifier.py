"""The classifier path: a sparse linear model for each heading, and a low-rank model over all of them."""

import numpy as np

from medgist.shared.arrays import Array, spans
from medgist.shared.options import Options
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import SubDocument, Suggestions
from medgist.tasks.index.tables import LinearModels, TopicModel

# The models are trained to give 1 for a heading and -1 otherwise. A score is the distance above this.
LEAST_MARGIN = -1.0
MOST_IN_OPENING, MOST_ELSEWHERE = 250, 100


def suggest(part: SubDocument, options: Options, indexer: Indexer) -> Suggestions | None:
    if options.indexer == "mti":
        return None
    scores = margins(indexer.tables.linear, part) - LEAST_MARGIN
    rows = highest(scores, MOST_IN_OPENING if part.zone == "opening" else MOST_ELSEWHERE, above=0)
    return Suggestions({"score": indexer.signal(rows, scores[rows])}, topic_of(indexer.tables.topics, part))


def margins(models: LinearModels, part: SubDocument) -> Array:
    terms, values = models.terms.weigh(part.terms, part.term_counts)
    owners, positions = spans(models.starts, terms)
    sums = np.bincount(models.rows[positions], models.weights[positions] * values[owners], len(models.biases))
    return sums.astype(np.float32) * models.scales + models.biases


def topic_of(model: TopicModel, part: SubDocument) -> Array:
    terms, values = model.terms.weigh(part.terms, part.term_counts)
    return (values * model.term_vectors.scales[terms]) @ model.term_vectors.steps.take(terms, axis=0).astype(np.float32)


def highest(scores: Array, count: int, above: float = -np.inf) -> Array:
    """The places of the highest scores, falling; the earlier place wins a tie."""
    places = (scores > above).nonzero()[0]
    if len(places) > 2 * count:
        values = scores[places]
        places = places[values >= np.partition(values, -count)[-count]]
    return places[(-scores[places]).argsort(kind="stable")[:count]]

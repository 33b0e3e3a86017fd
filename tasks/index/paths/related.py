"""The related-citations path: the headings of the nearest MEDLINE citations."""

import numpy as np

from medgist.shared.options import Options
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import Signal, SubDocument, Suggestions

NEIGHBOURS = 15  # published
MINOR_TOPIC = 0.8  # MTI's worth of a heading that is not one of the neighbour's major topics


def suggest(part: SubDocument, options: Options, indexer: Indexer) -> Suggestions | None:
    if indexer.citations is None or part.query is None:
        return None
    near = indexer.citations.nearest(part.query.stems, part.query.counts, part.query.identity, NEIGHBOURS)
    headings = indexer.vocabulary.concepts_of(near.codes)
    current = (headings >= 0) & (headings < indexer.vocabulary.descriptor_count)
    headings, owners, major = headings[current], near.owners[current], near.major[current]
    nearness = near.similarities / near.similarities.max(initial=1e-9)
    votes = nearness**2 / (nearness @ nearness or 1)
    worth = nearness[owners] * np.where(major, 1, MINOR_TOPIC)
    return Suggestions(
        {
            "score": Signal.reduced(headings, worth / NEIGHBOURS),  # from 0 to 1, as MTI's merge expects
            "votes": Signal.reduced(headings, votes[owners]),
            "major_votes": Signal.reduced(headings[major], votes[owners[major]]),
            "closeness": Signal.reduced(headings, near.closeness[owners], np.maximum),
        }
    )

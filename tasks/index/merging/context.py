"""The ranker's second pass: describe the best candidates by how the others fared, and by the related citations."""

import numpy as np

from medgist.shared.arrays import Array, spans
from medgist.tasks.index.cues import tags
from medgist.tasks.index.merging.features import FROM_CITATIONS, Described, as_matrix, neighbours_votes
from medgist.tasks.index.merging.sheet import Sheet
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.network import sigmoid
from medgist.tasks.index.records import SectionEvidence

FINALISTS = 60
_TELLING_TAGS = (tags.HUMANS, tags.ANIMALS, tags.MALE, tags.FEMALE, tags.CHILD, tags.ADULT, tags.MIDDLE_AGED, tags.AGED)


def finalists(described: Described, log_odds: Array, found: tuple[SectionEvidence, ...]) -> Array:
    """Places among the candidates, by falling first-pass score. The neighbours' favourites always get a hearing."""
    order = (-log_odds).argsort(kind="stable")
    chosen = np.arange(len(order)) < FINALISTS
    if "citations" in found[0].paths:
        chosen |= described.sheet.column(neighbours_votes(found).best(FROM_CITATIONS // 2))[order] > 0
    return order[chosen]


def context_features(sheet: Sheet, log_odds: Array, vectors: Array, indexer: Indexer) -> Array:
    """`sheet` holds the finalists, best first; `vectors` are theirs in the topic model, of length 1."""
    chances = sigmoid(log_odds)
    rows = indexer.row_of[sheet.headings]
    owners, others, frequencies = indexer.tables.habits.companions.look_up(rows)
    follows = sheet.square(owners, indexer.heading_of[others], frequencies)  # P(column | row)
    children, parents = indexer.vocabulary.parents.take(sheet.headings)
    has_parent = sheet.square(children, parents, 1)
    uncles, grandparents = indexer.vocabulary.parents.take(parents)
    has_grandparent = sheet.square(children[uncles], grandparents, 1)
    siblings = np.minimum(_overlap(children, parents, 1, len(sheet)), 1)
    names = indexer.tables.names
    owners, positions = spans(names.starts, rows)
    name_within = _overlap(owners, names.words[positions], names.shares[positions], len(sheet))
    similar = np.maximum(vectors @ vectors.T, 0)
    np.fill_diagonal(similar, 0)
    in_tree = [has_parent, has_parent.T, has_grandparent, has_grandparent.T, siblings]
    very_similar = similar * similar * similar
    alike = [name_within, name_within.T, similar, very_similar, np.tril(very_similar)]
    # By relation, other candidate and candidate: numpy reduces the middle axis far quicker than the last.
    relations = np.array([each.T for each in (follows, follows.T, *in_tree, *alike)])
    by_heading = dict(zip(sheet.headings.tolist(), chances.tolist(), strict=True))
    columns = [
        log_odds,
        chances,
        np.log1p(np.arange(len(sheet))),
        np.log1p(chances.sum()),
        *(relations * chances[:, None]).max(axis=1),
        *np.log1p(chances @ relations),
        *(by_heading.get(indexer.rules.tag.get(ui, -1), 0) for ui in _TELLING_TAGS),
    ]
    return as_matrix(columns, len(sheet))


def citation_features(sheet: Sheet, found: tuple[SectionEvidence, ...]) -> Array:
    signals = found[0].paths["citations"].signals
    votes, closeness = sheet.column(signals["votes"]), sheet.column(signals["closeness"])
    nearest = signals["closeness"].values.max(initial=0)
    everywhere = sheet.column(neighbours_votes(found))
    columns = [
        votes,
        np.sqrt(votes),
        sheet.column(signals["major_votes"]),
        closeness,
        closeness / (nearest + 1e-6),
        nearest,
        votes * nearest,
        np.sqrt(np.maximum(everywhere - votes, 0)),
    ]
    return as_matrix(columns, len(sheet))


def _overlap(owners: Array, items: Array, weights: Array | float, count: int) -> Array:
    """For each pair of different candidates, the weight of the first one's items that the second has too."""
    held = np.zeros((count, len(items)), np.float32)
    held[owners, np.sort(items).searchsorted(items)] = weights
    overlap = held @ np.sign(held).T
    np.fill_diagonal(overlap, 0)
    return overlap

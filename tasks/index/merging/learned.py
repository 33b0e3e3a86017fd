"""The learned merge: two passes of a small neural ranker, whose scores are probabilities."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.index.merging import house
from medgist.tasks.index.merging.context import citation_features, context_features, finalists
from medgist.tasks.index.merging.features import Described, describe, neighbours_votes
from medgist.tasks.index.merging.sheet import Sheet
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.network import Network, sigmoid
from medgist.tasks.index.records import Candidates, Cues, SectionEvidence


@dataclass(frozen=True)
class FirstPass:
    log_odds: Array  # of every candidate
    places: Array  # of the finalists among them
    features: Array  # of the finalists, for the second pass; the related citations' come last


def body_inputs(described: Described, log_odds: Array) -> Array:
    assert described.body_features is not None
    return np.concatenate([log_odds[:, None], described.features, described.body_features], axis=1)


def first_pass(
    described: Described, found: tuple[SectionEvidence, ...], first: Network, body: Network, indexer: Indexer
) -> FirstPass:
    _, hidden, outputs = first.layers(described.features, described.groups)
    log_odds = outputs[:, 0]
    if described.body_features is not None and body.is_trained:
        log_odds = log_odds + body.layers(body_inputs(described, log_odds), described.groups)[-1][:, 0]
    places = finalists(described, log_odds, found)
    sheet = Sheet(described.sheet.headings[places], indexer.vocabulary.descriptor_count)
    parts = [context_features(sheet, log_odds[places], described.vectors[places], indexer), hidden[places]]
    if "citations" in found[0].paths:
        parts.append(citation_features(sheet, found))
    return FirstPass(log_odds, places, np.concatenate(parts, axis=1))


def judge(described: Described, found: tuple[SectionEvidence, ...], indexer: Indexer) -> tuple[Array, Array]:
    """For each candidate, the log odds that it is given, and the probability that it is then a major topic."""
    ranker = indexer.ranker
    first = first_pass(described, found, ranker.first, ranker.body, indexer)
    second = ranker.second_with_citations if "citations" in found[0].paths else ranker.second
    outputs = second.layers(first.features, described.groups[first.places])[-1]
    log_odds, major = first.log_odds.copy(), np.zeros(len(first.log_odds), np.float32)
    log_odds[first.places] += outputs[:, 0]
    major[first.places] = sigmoid(outputs[:, 1])
    return log_odds, major


def merge(found: tuple[SectionEvidence, ...], vectors: Vectors, cues: Cues, indexer: Indexer) -> Candidates:
    described = describe(found, vectors, cues, indexer)
    sheet = described.sheet
    log_odds, major = judge(described, found, indexer)
    by_concepts = described.is_named.copy()
    for name in ("narrower", "best_associated"):
        by_concepts |= sheet.column(found[0].paths["concepts"].signals[name]) > 0
    by_citations = sheet.column(neighbours_votes(found)) > 0 if "citations" in found[0].paths else 0
    by_rules = sheet.tally(cues.headings) > 0
    # Every candidate has the classifier's score, so that path is named when no other is.
    by_classifier = described.by_classifier | ~(by_concepts | by_rules)
    sources = (by_concepts + 2 * by_citations + 4 * by_classifier + 8 * by_rules).astype(np.uint8)
    headings = sheet.headings
    if len(indexer.house.codes):
        headings, log_odds = house.adjust(described, log_odds, cues, indexer)
        added = (0, len(headings) - len(sheet))
        major, sources = np.pad(major, added), np.pad(sources, added, constant_values=4)
    order = (-log_odds).argsort(kind="stable")
    if not (described.topic.any() or described.is_named.any() or len(cues.headings)):
        order = order[:0]  # with no word that the model knows, it could only list the commonest headings
    cut, floor = indexer.ranker.cuts.tolist()
    return Candidates(headings[order], sigmoid(log_odds[order]), major[order], sources[order], cut, floor, cues)

"""The merge of NLM's Medical Text Indexer, after its "Clustering and Ranking" note. The weights are not tuned.

    TW(h)   = Σ over the suggestions of h: path weight × the path's score
    Rank(h) = TW(h) × F × (1 + COT × Σⱼ frequency(h, j) × TW(j) + REL × Σₖ TW(k))

j runs over the candidates that co-occur with h in MEDLINE, and k over those related to it. F is 2 if both paths
suggest h, else 1. MTI takes co-occurrence and relations from UMLS; here they come from the training citations and from
the parents and children in the MeSH tree.
"""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.postings import locate
from medgist.tasks.index.records import SOURCES, Candidates, Cues, SectionEvidence, Signal

PATH_WEIGHTS = {"concepts": 7, "citations": 2}
CO_OCCURRENCE, RELATION = 10_000, 5_000
MOST_CANDIDATES = 200

# MTI's ranks are no probabilities. These turn a place in the list into a rough one.
FIRST_SCORE, HALVING_PLACE = 0.6, 7
ADDED_SCORE = 0.45
RECOMMENDED_SCORE = 0.27


def rank_scores(weights: Array, both_paths: Array, frequencies: Array, related: Array) -> Array:
    """Rank(h) for each candidate. `frequencies` and `related` are square, with a row for each h."""
    support = CO_OCCURRENCE * (frequencies @ weights) + RELATION * (related @ weights)
    return weights * np.where(both_paths, 2, 1) * (1 + support)


def merge(found: tuple[SectionEvidence, ...], cues: Cues, indexer: Indexer) -> Candidates:
    headings, weights, sources = _term_weights(found, cues, indexer)
    both_paths = np.bitwise_count(sources) > 1
    ranks = rank_scores(weights, both_paths, _frequencies(headings, indexer), _relations(headings, indexer))
    order = (-ranks.astype(np.float32)).argsort(kind="stable")
    headings, sources = headings[order], sources[order]
    scores = FIRST_SCORE / (1 + np.arange(len(headings)) / HALVING_PLACE)

    # The rules' check tags and places are added whatever the paths say.
    added = np.unique(cues.headings)
    ruled = np.isin(headings, added)
    scores[ruled] = np.maximum(scores[ruled], ADDED_SCORE)
    sources[ruled] |= np.uint8(1 << SOURCES.index("rules"))
    added = np.setdiff1d(added, headings)
    headings = np.concatenate([headings, added])
    scores = np.concatenate([scores, np.full(len(added), ADDED_SCORE)]).astype(np.float32)
    sources = np.concatenate([sources, np.full(len(added), 1 << SOURCES.index("rules"), np.uint8)])
    order = (-scores).argsort(kind="stable")
    # MTI names no major topics; the recommended headings stand in for them.
    major = (scores[order] > ADDED_SCORE).astype(np.float32)
    return Candidates(headings[order], scores[order], major, sources[order], RECOMMENDED_SCORE, 0.0, cues)


def _term_weights(found: tuple[SectionEvidence, ...], cues: Cues, indexer: Indexer) -> tuple[Array, Array, Array]:
    """The weightiest candidates, rising by heading; their TW; and a bit for each path that suggests them."""
    signals = [
        (path, part.paths[path].signals["score"]) for part in found for path in PATH_WEIGHTS if path in part.paths
    ]
    headings = np.concatenate([signal.headings for _, signal in signals])
    total = Signal.reduced(headings, np.concatenate([PATH_WEIGHTS[path] * signal.values for path, signal in signals]))
    bits = np.concatenate([np.full(len(signal.values), 1 << SOURCES.index(path)) for path, signal in signals])
    sources = Signal.reduced(headings, bits, np.bitwise_or).values.astype(np.uint8)
    # Check tags come from the rules alone: every second neighbour has Humans, Male and Female.
    allowed = indexer.is_heading[total.headings] & ~indexer.rules.is_tag[total.headings]
    places = (allowed & ~np.isin(total.headings, cues.addresses)).nonzero()[0]
    kept = np.sort(places[(-total.values[places]).argsort(kind="stable")[:MOST_CANDIDATES]])
    return total.headings[kept], total.values[kept].astype(np.float64), sources[kept]


def _frequencies(headings: Array, indexer: Indexer) -> Array:
    """P(j | h), from 0 to 1."""
    frequencies = np.zeros((len(headings), len(headings)))
    owners, rows, chances = indexer.tables.habits.companions.look_up(indexer.row_of[headings])
    present, others = locate(headings, indexer.heading_of[rows])
    frequencies[owners[present], others] = chances[present]
    return frequencies


def _relations(headings: Array, indexer: Indexer) -> Array:
    related = np.zeros((len(headings), len(headings)))
    children, parents = indexer.vocabulary.parents.take(headings)
    present, parents = locate(headings, parents)
    related[children[present], parents] = related[parents, children[present]] = 1
    return related

"""The ranker's first pass: gather candidates widely, and describe each by its evidence from every path and zone."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.index import standing
from medgist.tasks.index.merging.sheet import NO_SIGNAL, Sheet
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.paths.classifier import highest
from medgist.tasks.index.records import ZONES, Cues, SectionEvidence, Signal

COUNTS = ("count", "nested", "mapped", "narrower")
TITLE_COUNTS = ("title", "title_nested", "title_mapped", "title_narrower")
MEASURES = ("score", "by_name", "abbreviated", "early", "late", "associated", "best_associated")
NAME_SHARES = ("name_share", "literal_share", "title_share")
BODY_ZONES = ZONES[1:]
BODY_FEATURES = 7 * len(BODY_ZONES) + 24

# How many candidates each kind of evidence brings. Whatever the opening names is one anyway, up to a generous bound.
FROM_NAMED, FROM_TOPIC, FROM_LINEAR, FROM_ASSOCIATED, FROM_SCATTERED = 400, 80, 70, 30, 50
FROM_BODY_NAMED, FROM_BODY_TOPIC, FROM_BODY_LINEAR, FROM_BODY_ASSOCIATED = 100, 50, 50, 20
FROM_CITATIONS = 40


@dataclass(frozen=True)
class Described:
    sheet: Sheet
    features: Array  # a row a candidate. An article without a body lacks the last BODY_FEATURES columns.
    groups: Array
    vectors: Array  # of the candidates, in the topic model
    topic: Array  # of the whole article
    is_named: Array
    by_classifier: Array


@dataclass(frozen=True)
class _Topic:
    vector: Array
    likeliest: Array  # headings
    log_total: float
    logits: Array  # of those, falling

    @staticmethod
    def of(vector: Array, count: int, indexer: Indexer) -> "_Topic":
        model = indexer.tables.topics
        logits = indexer.trained_vectors @ vector + indexer.trained_biases
        best = highest(logits, count)
        top = logits[best[0]]
        log_total = float(top + np.log(np.exp(logits - top).sum()))
        return _Topic(vector, indexer.heading_of[model.trained[best]], log_total, logits[best])

    def columns(self, vectors: Array, lengths: Array, biases: Array) -> list[Array]:
        products = vectors @ self.vector
        logits = products + biases
        places = (-self.logits).searchsorted(-logits - 1e-3)
        cosines = products / (lengths * max(float(np.sqrt(self.vector @ self.vector)), 1e-6))
        return [logits - self.log_total, np.exp((logits - self.log_total) / 2), products, cosines, np.log1p(places)]


def describe(found: tuple[SectionEvidence, ...], vectors: Vectors, cues: Cues, indexer: Indexer) -> Described:
    opening, *body = found
    words = [float(vectors.row_lengths[part.rows].sum()) for part in found]
    topics = [_Topic.of(_topic(opening), FROM_TOPIC, indexer)]
    if body:
        mean = np.sqrt(np.array(words[1:], np.float32) + 1) @ np.array([_topic(part) for part in body])
        topics.append(_Topic.of(mean / np.float32(np.sqrt(np.add(words[1:], 1)).sum()), FROM_BODY_TOPIC, indexer))
    sheet = Sheet(_gather(found, topics, cues, indexer), indexer.vocabulary.descriptor_count)

    habits, model = indexer.tables.habits, indexer.tables.topics
    rows = indexer.row_of[sheet.headings]
    heading_vectors = model.heading_vectors[indexer.kin_row_of[sheet.headings]]
    lengths = np.sqrt(np.einsum("ij,ij->i", heading_vectors, heading_vectors)) + 1e-6
    by_topic = [topic.columns(heading_vectors, lengths, model.biases[rows]) for topic in topics]

    signals = {name: sheet.column(signal) for name, signal in opening.paths["concepts"].signals.items()}
    is_named = signals["count"] + signals["nested"] + signals["mapped"] > 0
    signals["name_share"] = np.maximum(signals["name_share"], signals["count"] > 0)
    standings = standing.opening_standings(signals)
    rates, supports = habits.rates[rows].astype(np.float32), habits.supports[rows].astype(np.float32)
    each = np.arange(len(sheet))
    linear = sheet.column(_signal(opening, "classifier"))
    columns = [
        *np.log1p([signals[name] for name in (*COUNTS, *TITLE_COUNTS, "length")]),
        *(signals[name] for name in (*MEASURES, *NAME_SHARES)),
        np.sqrt(signals["score"]),
        standings == standing.SCATTERED,
        standings == standing.ABSENT,
        rates[each, standings],
        supports[each, standings],
        *rates.T[[standing.ABSENT, standing.ONCE, standing.REPEATED, standing.IN_TITLE]],
        *habits.profiles[rows].T,
        linear,
        np.sqrt(linear),
        *by_topic[0],
        *_rule_columns(sheet, cues, indexer),
        np.log1p(words[0]),
        np.log1p(len(opening.paths["concepts"].signals["count"].headings)),
        vectors.row_lengths[0] > 0,
    ]
    by_classifier = (linear > 0.25) | (by_topic[0][-1] < np.log1p(FROM_TOPIC / 2))
    if body:
        in_body = _Body(sheet, body, words[1:], heading_vectors)
        later = standing.body_standings(in_body.counts, standings)
        columns += [*in_body.columns, *by_topic[1], rates[each, later], supports[each, later], later > 0]
        columns += [rates[:, standing.BODY_SOMETIMES], rates[:, standing.BODY_OFTEN]]
        is_named |= in_body.counts > 0
        by_classifier |= by_topic[1][-1] < np.log1p(FROM_BODY_TOPIC / 2)
    unit_vectors = heading_vectors / lengths[:, None]
    topic = np.mean([topic.vector for topic in topics], axis=0)
    features = as_matrix(columns, len(sheet))
    return Described(sheet, features, habits.groups[rows], unit_vectors, topic, is_named, by_classifier)


def as_matrix(columns: list, count: int) -> Array:
    """Each column is an array, or one number for all the candidates."""
    matrix = np.empty((len(columns), count), np.float32)
    for place, column in enumerate(columns):
        matrix[place] = column
    return matrix.T


def neighbours_votes(found: tuple[SectionEvidence, ...]) -> Signal:
    """The headings that the related citations vote for most; the opening's neighbours count as much as all others."""
    signals = [_signal(part, "citations", "votes") for part in found]
    shares = [1, *[1 / max(len(found) - 1, 1)] * (len(found) - 1)]
    values = [signal.values * share for signal, share in zip(signals, shares, strict=True)]
    return Signal.reduced(np.concatenate([signal.headings for signal in signals]), np.concatenate(values))


def _gather(found: tuple[SectionEvidence, ...], topics: list[_Topic], cues: Cues, indexer: Indexer) -> Array:
    opening, *body = found
    signals = opening.paths["concepts"].signals
    lists = [
        *(signals[name].best(FROM_NAMED).headings for name in COUNTS),
        signals["associated"].headings[:FROM_ASSOCIATED],
        signals["name_share"].headings[:FROM_SCATTERED],
        _signal(opening, "classifier").headings[:FROM_LINEAR],
        *(topic.likeliest for topic in topics),
        np.unique(cues.headings)[:FROM_NAMED],
        indexer.rules.common_tags,
    ]
    if "citations" in opening.paths:
        lists.append(neighbours_votes(found).best(FROM_CITATIONS).headings)
    if body:
        named = _summed(body, "concepts", "count", "mapped")
        chances = np.exp(indexer.tables.habits.rates[indexer.row_of[named.headings], standing.BODY_OFTEN])
        lists.append(Signal(named.headings, named.values * chances).best(FROM_BODY_NAMED).headings)
        lists.append(_summed(body, "classifier", "score").best(FROM_BODY_LINEAR).headings)
        lists.append(_summed(body, "concepts", "associated").best(FROM_BODY_ASSOCIATED).headings)
    headings = np.concatenate(lists)
    chosen = np.zeros(len(indexer.is_heading), bool)
    chosen[headings[headings >= 0]] = True
    chosen[cues.addresses] = False
    return (chosen & indexer.is_heading).nonzero()[0].astype(np.int32)


class _Body:
    """Features from the zones after the opening: of each by itself, and of all together."""

    def __init__(self, sheet: Sheet, parts: list[SectionEvidence], words: list[float], vectors: Array) -> None:
        # By signal, zone and candidate.
        values = np.zeros((len(COUNTS) + 4, len(BODY_ZONES), len(sheet)), np.float32)
        sizes = np.zeros(len(BODY_ZONES), np.float32)
        for part, size in zip(parts, words, strict=True):
            zone = BODY_ZONES.index(part.zone)
            sizes[zone] = size
            for place, name in enumerate((*COUNTS, "score", "associated")):
                values[place, zone] = sheet.column(_signal(part, "concepts", name))
            values[-2, zone] = sheet.column(_signal(part, "classifier"))
            values[-1, zone] = vectors @ _topic(part)
        counts, nested, mapped, _, mmi, associated, linear, products = values
        totals = values.sum(axis=1)
        self.counts = totals[0] + totals[2]
        self.columns = [
            *np.log1p(counts),
            *np.log1p(nested + mapped),
            *np.sqrt(counts / (sizes[:, None] + 50)),
            *associated,
            *linear,
            *products,
            *np.log1p(sizes),
            *np.log1p(totals[: len(COUNTS)]),
            np.sqrt(self.counts / (self.counts.max(initial=0) + 1)),
            np.sqrt(self.counts / (sizes.sum() + 50)),
            (counts > 0).sum(axis=0) / len(parts),
            mmi.max(axis=0),
            totals[-3] / len(parts),
            totals[-2] / len(parts),
            linear.max(axis=0),
            np.sqrt(linear.min(axis=0, where=sizes[:, None] > 0, initial=2)),
            np.log1p(sizes.sum()),
            1,
        ]


def _rule_columns(sheet: Sheet, cues: Cues, indexer: Indexer) -> list[Array]:
    """How often the rules found each check tag or place: in the opening, the methods, and the other zones."""
    zones = cues.zones[cues.rows]
    in_opening, in_methods = zones == 0, zones == ZONES.index("methods")
    in_findings = (zones == ZONES.index("results")) | (zones == ZONES.index("captions"))
    counts = [
        sheet.tally(cues.headings[chosen & kind])
        for chosen in (in_opening, in_methods, in_findings)
        for kind in (cues.stated, ~cues.stated)
    ]
    everywhere = sheet.tally(cues.headings)
    rivals = np.where(indexer.rules.is_place[sheet.headings], indexer.rules.is_place[cues.headings].sum(), len(zones))
    extra = [sheet.tally(cues.headings[cues.rows == 0]), everywhere]
    return [*np.log1p(counts + extra), everywhere / (rivals + 1), np.log1p(cues.stated.sum())]


def _signal(part: SectionEvidence, path: str, name: str = "score") -> Signal:
    return part.paths[path].signals[name] if path in part.paths else NO_SIGNAL


def _summed(parts: list[SectionEvidence], path: str, *names: str) -> Signal:
    signals = [_signal(part, path, name) for part in parts for name in names]
    headings = np.concatenate([each.headings for each in signals])
    return Signal.reduced(headings, np.concatenate([each.values for each in signals]))


def _topic(part: SectionEvidence) -> Array:
    topic = part.paths["classifier"].topic
    assert topic is not None
    return topic

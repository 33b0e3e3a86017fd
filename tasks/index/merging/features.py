"""The ranker's first pass: gather candidates widely, and describe each by its evidence from every path and zone."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.index import standing
from medgist.tasks.index.merging.body import COUNTS, Body
from medgist.tasks.index.merging.sheet import Sheet
from medgist.tasks.index.merging.topic import Placed, Topic
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import ZONES, Cues, SectionEvidence, Signal

TITLE_COUNTS = ("title", "title_nested", "title_mapped", "title_narrower")
MEASURES = ("score", "by_name", "abbreviated", "early", "late", "associated", "best_associated")
NAME_SHARES = ("name_share", "literal_share", "title_share")

# How many candidates each kind of evidence brings. Whatever the opening names is one anyway, up to a generous bound.
FROM_NAMED, FROM_TOPIC, FROM_LINEAR, FROM_ASSOCIATED, FROM_SCATTERED = 400, 80, 70, 30, 50
FROM_CITATIONS = 40


@dataclass(frozen=True)
class Described:
    sheet: Sheet
    features: Array  # a row a candidate
    body_features: Array | None  # likewise, if there is a body
    groups: Array
    vectors: Array  # of the candidates, in the topic model
    topic: Array  # of the whole article
    is_named: Array
    by_classifier: Array


def describe(found: tuple[SectionEvidence, ...], vectors: Vectors, cues: Cues, indexer: Indexer) -> Described:
    opening = found[0]
    topic = Topic.of(opening.topic, FROM_TOPIC, indexer)
    body = Body(found[1:], vectors, indexer) if len(found) > 1 else None
    sheet = Sheet(_gather(found, topic, body, cues, indexer), indexer.vocabulary.descriptor_count)
    habits, rows = indexer.tables.habits, indexer.row_of[sheet.headings]
    placed = Placed.of(sheet.headings, indexer)
    by_topic = placed.columns(topic)

    signals = {name: sheet.column(signal) for name, signal in opening.paths["concepts"].signals.items()}
    is_named = signals["count"] + signals["nested"] + signals["mapped"] > 0
    signals["name_share"] = np.maximum(signals["name_share"], signals["count"] > 0)
    standings = standing.opening_standings(signals)
    rates, supports = habits.rates[rows].astype(np.float32), habits.supports[rows].astype(np.float32)
    each = np.arange(len(sheet))
    linear = sheet.column(opening.signal("classifier"))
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
        *by_topic,
        *_rule_columns(sheet, cues, indexer),
        np.log1p(vectors.row_lengths[opening.rows].sum()),
        np.log1p(len(opening.paths["concepts"].signals["count"].headings)),
        vectors.row_lengths[0] > 0,
    ]
    by_classifier = (linear > 0.25) | (by_topic[-1] < np.log1p(FROM_TOPIC / 2))
    body_features, whole_topic = None, topic.vector
    if body:
        body_columns, named_later, favoured_later = body.describe(sheet, placed, standings)
        body_features, whole_topic = as_matrix(body_columns, len(sheet)), (topic.vector + body.topic.vector) / 2
        is_named |= named_later
        by_classifier |= favoured_later
    features, unit_vectors = as_matrix(columns, len(sheet)), placed.vectors / placed.lengths[:, None]
    groups = habits.groups[rows]
    return Described(sheet, features, body_features, groups, unit_vectors, whole_topic, is_named, by_classifier)


def as_matrix(columns: list, count: int) -> Array:
    """Each column is an array, or one number for all the candidates."""
    matrix = np.empty((len(columns), count), np.float32)
    for place, column in enumerate(columns):
        matrix[place] = column
    return matrix.T


def neighbours_votes(found: tuple[SectionEvidence, ...]) -> Signal:
    """The headings that the related citations vote for most; the opening's neighbours count as much as all others."""
    signals = [part.signal("citations", "votes") for part in found if part.zone in ZONES]
    shares = [1, *[1 / max(len(signals) - 1, 1)] * (len(signals) - 1)]
    values = [signal.values * share for signal, share in zip(signals, shares, strict=True)]
    return Signal.reduced(np.concatenate([signal.headings for signal in signals]), np.concatenate(values))


def _gather(found: tuple[SectionEvidence, ...], topic: Topic, body: Body | None, cues: Cues, indexer: Indexer) -> Array:
    opening = found[0]
    signals = opening.paths["concepts"].signals
    lists = [
        *(signals[name].best(FROM_NAMED).headings for name in COUNTS),
        signals["associated"].headings[:FROM_ASSOCIATED],
        signals["name_share"].headings[:FROM_SCATTERED],
        opening.signal("classifier").headings[:FROM_LINEAR],
        topic.likeliest,
        np.unique(cues.headings)[:FROM_NAMED],
        indexer.rules.common_tags,
    ]
    if "citations" in opening.paths:
        lists.append(neighbours_votes(found).best(FROM_CITATIONS).headings)
    if body:
        lists += body.candidates()
    headings = np.concatenate(lists)
    chosen = np.zeros(len(indexer.is_heading), bool)
    chosen[headings[headings >= 0]] = True
    chosen[cues.addresses] = False
    return (chosen & indexer.is_heading).nonzero()[0].astype(np.int32)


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

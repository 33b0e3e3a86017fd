"""What a full text adds to its opening: further candidates, and evidence from each zone and each kind of signpost."""

from collections.abc import Sequence

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.index import standing
from medgist.tasks.index.merging.sheet import Sheet
from medgist.tasks.index.merging.topic import Placed, Topic
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import NO_SIGNAL, SIGNPOSTS, ZONES, SectionEvidence, Signal

COUNTS = ("count", "nested", "mapped", "narrower")
BODY_ZONES = ZONES[1:]

# How many candidates each kind of evidence brings.
FROM_NAMED, FROM_TOPIC, FROM_LINEAR, FROM_ASSOCIATED = 100, 50, 50, 20
FROM_SIGNPOSTS = 30


class Body:
    def __init__(self, parts: Sequence[SectionEvidence], vectors: Vectors, indexer: Indexer) -> None:
        self._parts, self._indexer = parts, indexer
        self._zones = [part for part in parts if part.zone in BODY_ZONES]
        self._signposts = [part for part in parts if part.zone in SIGNPOSTS]
        words = {part.zone: vectors.row_lengths[part.rows].sum() for part in self._zones}
        self._sizes = np.array([words.get(zone, 0) for zone in BODY_ZONES], np.float32)
        weights = np.sqrt(np.array([*words.values()], np.float32) + 1)
        mean = weights @ np.array([part.topic for part in self._zones]) / weights.sum()
        self.topic = Topic.of(mean, FROM_TOPIC, indexer)

    def candidates(self) -> list[Array]:
        lists = [
            self.topic.likeliest,
            self._most_named(self._zones, FROM_NAMED),
            _summed(self._zones, "classifier", "score").best(FROM_LINEAR).headings,
            _summed(self._zones, "concepts", "associated").best(FROM_ASSOCIATED).headings,
        ]
        if self._signposts:
            lists.append(self._most_named(self._signposts, FROM_SIGNPOSTS))
            lists.append(_summed(self._signposts, "classifier", "score").best(FROM_SIGNPOSTS).headings)
        return lists

    def describe(self, sheet: Sheet, placed: Placed, in_opening: Array) -> tuple[list, Array, Array]:
        """The columns; whether the zones name each candidate; and whether their topic favours it."""
        values = self._values(BODY_ZONES, sheet, placed)
        counts, nested, mapped, _, mmi, associated, linear, products = values
        totals, sizes, present = values.sum(axis=1), self._sizes, len(self._zones)
        mentions = totals[0] + totals[2]
        later = standing.body_standings(mentions, in_opening)
        habits, rows = self._indexer.tables.habits, self._indexer.row_of[sheet.headings]
        by_topic = placed.columns(self.topic)
        columns = [
            *np.log1p(counts),
            *np.log1p(nested + mapped),
            *np.sqrt(counts / (sizes[:, None] + 50)),
            *associated,
            *linear,
            *products,
            *_places(linear),
            *_places(products),
            *np.log1p(sizes),
            *np.log1p(totals[: len(COUNTS)]),
            np.sqrt(mentions / (mentions.max(initial=0) + 1)),
            np.sqrt(mentions / (sizes.sum() + 50)),
            (counts > 0).sum(axis=0) / present,
            mmi.max(axis=0),
            totals[-3] / present,
            totals[-2] / present,
            linear.max(axis=0),
            np.sqrt(linear.min(axis=0, where=sizes[:, None] > 0, initial=2)),
            np.log1p(sizes.sum()),
            *by_topic,
            habits.rates[rows, later],
            habits.supports[rows, later],
            later > 0,
            habits.rates[rows, standing.BODY_SOMETIMES],
            habits.rates[rows, standing.BODY_OFTEN],
            *self._signpost_columns(sheet, placed),
        ]
        return columns, mentions > 0, by_topic[-1] < np.log1p(FROM_TOPIC / 2)

    def _signpost_columns(self, sheet: Sheet, placed: Placed) -> list:
        counts, nested, mapped, narrower, _, associated, linear, products = self._values(SIGNPOSTS, sheet, placed)
        shares = {part.zone: part.signal("concepts", "name_share") for part in self._signposts}
        return [
            *np.log1p(counts),
            *np.log1p(nested + mapped),
            *np.log1p(narrower),
            *associated,
            *linear,
            *products,
            *(products / placed.lengths),
            *_places(linear),
            *_places(products),
            *(kind in shares for kind in SIGNPOSTS),
            np.sqrt(counts[-1] / (counts[-1].max(initial=0) + 1)),
            *(sheet.column(shares.get(kind, NO_SIGNAL)) for kind in SIGNPOSTS),
        ]

    def _values(self, kinds: tuple[str, ...], sheet: Sheet, placed: Placed) -> Array:
        """By signal, kind of sub-document and candidate."""
        values = np.zeros((len(COUNTS) + 4, len(kinds), len(sheet)), np.float32)
        for part in self._parts:
            if part.zone in kinds:
                kind = kinds.index(part.zone)
                for place, name in enumerate((*COUNTS, "score", "associated")):
                    values[place, kind] = sheet.column(part.signal("concepts", name))
                values[-2, kind] = sheet.column(part.signal("classifier"))
                values[-1, kind] = placed.vectors @ part.topic
        return values

    def _most_named(self, parts: list[SectionEvidence], count: int) -> Array:
        named = _summed(parts, "concepts", "count", "mapped")
        chances = np.exp(self._indexer.tables.habits.rates[self._indexer.row_of[named.headings], standing.BODY_OFTEN])
        return Signal(named.headings, named.values * chances).best(count).headings


def _places(scores: Array) -> Array:
    """For each row of scores, the log of each candidate's place by it; 0 for one that has no score."""
    places = np.empty_like(scores)
    np.put_along_axis(places, (-scores).argsort(axis=1, kind="stable"), np.log(np.arange(scores.shape[1]) + 2), axis=1)
    return places * (scores != 0)


def _summed(parts: list[SectionEvidence], path: str, *names: str) -> Signal:
    signals = [part.signal(path, name) for part in parts for name in names]
    headings = np.concatenate([each.headings for each in signals])
    return Signal.reduced(headings, np.concatenate([each.values for each in signals]))

"""What the indexing stages hand to each other. A heading is its descriptor's number in the vocabulary."""

from typing import Literal, get_args

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.vectors import Mentions
from medgist.tasks.index.citations import Identity

# Groups of section classes. The opening is the title and the abstract, or what stands in for an abstract.
Zone = Literal["opening", "introduction", "methods", "results", "discussion", "captions"]
ZONES: tuple[Zone, ...] = get_args(Zone)
# A full text has further sub-documents, which hold none of its sentences: see `signposts.py`.
Signpost = Literal["keywords", "headings", "references"]
SIGNPOSTS: tuple[Signpost, ...] = get_args(Signpost)
PARTS: tuple[Zone | Signpost, ...] = (*ZONES, *SIGNPOSTS)

# What can speak for a heading, in the order of the bits of `Candidates.sources`.
SOURCES = ("concepts", "citations", "classifier", "rules")


class Signal(Struct, frozen=True, array_like=True):
    """One value for each of some distinct headings."""

    headings: Array  # int32
    values: Array  # float32

    @staticmethod
    def of(headings: Array, values: Array) -> "Signal":
        return Signal(headings.astype(np.int32, copy=False), values.astype(np.float32, copy=False))

    @staticmethod
    def reduced(headings: Array, values: Array, combine: np.ufunc = np.add) -> "Signal":
        """Combine the values of each heading."""
        if not len(headings):
            return Signal.of(headings, values)
        order = headings.argsort(kind="stable")
        ordered = headings[order]
        firsts = run_starts(ordered)
        return Signal.of(ordered[firsts], combine.reduceat(values[order], firsts))

    def where(self, chosen: Array) -> "Signal":
        return Signal(self.headings[chosen], self.values[chosen])

    def best(self, count: int) -> "Signal":
        """The highest values, falling; the earlier heading wins a tie."""
        return self.where((-self.values).argsort(kind="stable")[:count])


NO_SIGNAL = Signal(np.zeros(0, np.int32), np.zeros(0, np.float32))


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


class CitationQuery(Struct, frozen=True):
    stems: Array
    counts: Array
    identity: Identity


class SubDocument(Struct, frozen=True):
    """All that the paths need to know about the indexed sentences of one zone."""

    zone: Zone | Signpost
    rows: Array  # int32; none for a signpost
    terms: Array  # uint32, sorted and distinct: see `terms.py`
    term_counts: Array  # uint16
    mentions: Mentions
    nested: Mentions
    query: CitationQuery | None = None  # only if there is a citation index


class Suggestions(Struct, frozen=True):
    """What one path makes of one sub-document."""

    signals: dict[str, Signal]
    topic: Array | None = None  # float32; its product with a heading's vector scores any heading


class SectionEvidence(Struct, frozen=True):
    zone: Zone | Signpost
    rows: Array
    paths: dict[str, Suggestions]

    def signal(self, path: str, name: str = "score") -> Signal:
        """Empty if the path is not in use."""
        return self.paths[path].signals[name] if path in self.paths else NO_SIGNAL

    @property
    def topic(self) -> Array:
        topic = self.paths["classifier"].topic
        assert topic is not None
        return topic


class Cues(Struct, frozen=True):
    """Parallel arrays with one entry for each time that a rule finds a check tag or a place."""

    headings: Array  # int32
    rows: Array  # int32
    stated: Array  # bool: from a stated age, not from a word
    # Not parallel:
    addresses: Array  # int32 places that are named in addresses and nowhere else
    zones: Array  # int8 for each row: its zone's place in ZONES, or -1 if it was not to be read


class Candidates(Struct, frozen=True):
    """Parallel arrays of headings by falling score, with what post-processing needs beside them."""

    headings: Array  # int32
    scores: Array  # float32 probability that an indexer would give the heading
    major: Array  # float32 probability that it is a major topic, if it is given
    sources: Array  # uint8: a bit for each of SOURCES
    cut: float  # the least score of a recommended heading
    floor: float  # the least score that is worth listing
    cues: Cues

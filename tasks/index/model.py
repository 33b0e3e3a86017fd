"""A trained indexer, bound to the vocabulary, citation index and block list in use."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.block_list import read_block_list
from medgist.tasks.index.citations import CitationIndex
from medgist.tasks.index.cues import Rules
from medgist.tasks.index.records import Signal
from medgist.tasks.index.screen import Screen
from medgist.tasks.index.tables import HouseStyle, PathTables, Ranker, read_tables

NEW_LEVELS = 4  # how deep a subtree of new headings may be


@dataclass(eq=False)
class Indexer:
    vocabulary: Vocabulary
    tables: PathTables
    ranker: Ranker = field(default_factory=Ranker.untrained)
    house: HouseStyle = field(default_factory=HouseStyle.none)
    citations: CitationIndex | None = None
    blocked: frozenset[int] = frozenset()  # concepts

    def __post_init__(self) -> None:
        vocabulary = self.vocabulary
        self.rules = Rules(vocabulary)
        # Publication types are descriptors too, but they say what an article is, not what it is about.
        self.is_heading = ~vocabulary.under("V")
        self.heading_of = np.append(vocabulary.concepts_of(self.tables.codes), np.int32(-1))  # by row; -1 if withdrawn
        self.row_of = np.full(vocabulary.descriptor_count, len(self.tables.codes), np.int32)
        current = (self.heading_of >= 0).nonzero()[0]
        self.row_of[self.heading_of[current]] = current
        self.kin_row_of = self._kin_rows()
        self.house_headings = vocabulary.concepts_of(self.house.codes)

    @classmethod
    def open(cls, folder: Path, vocabulary: Vocabulary, citations: Path | None, block_list: Path | None) -> Self:
        index = CitationIndex.open(citations) if citations else None
        blocked = read_block_list(block_list, vocabulary) if block_list else frozenset()
        tables = read_tables(folder)
        indexer = cls(vocabulary, tables.paths, tables.ranker, tables.house, index, blocked)
        _ = indexer.screen  # made before a worker forks, so that its children share it
        return indexer

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.tables.topics)

    def _kin_rows(self) -> Array:
        """As `row_of`, but a heading that is newer than the tables has the row of its nearest ancestor in them."""
        blank, rows = len(self.tables.codes), self.row_of.copy()
        new = ancestors = (rows == blank).nonzero()[0]
        for _ in range(NEW_LEVELS):
            owners, ancestors = self.vocabulary.parents.take(ancestors)
            new = new[owners]
            lacking = rows[new] == blank
            rows[new[lacking]] = self.row_of[ancestors[lacking]]
        return rows

    def signal(self, rows: Array, values: Array) -> Signal:
        """From rows of the tables to headings, less those that the vocabulary has withdrawn."""
        headings = self.heading_of[rows]
        current = headings >= 0
        return Signal.of(headings[current], values[current])

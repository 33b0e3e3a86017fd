"""What a trained indexer consists of, and its stored form.

The tables count headings in rows: one for each descriptor of the edition that they were trained with, and a last, blank
one that stands for any descriptor added since.
"""

from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.store import Store, StoreFormat, open_store, write_store
from medgist.tasks.index.network import Network
from medgist.tasks.index.postings import Postings, locate

FORMAT = StoreFormat("indexer", 1, "medgist train indexer")


@dataclass(frozen=True)
class TermWeights:
    """The terms that a classifier knows."""

    keys: Array  # sorted
    idf: Array

    def weigh(self, terms: Array, counts: Array) -> tuple[Array, Array]:
        """The known terms' places in `keys`, and their (1 + log count)·idf, scaled to length 1."""
        known, places = locate(self.keys, terms)
        values = (1 + np.log(counts[known], dtype=np.float32)) * self.idf[places]
        return places, values / max(float(np.sqrt(values @ values)), 1e-9)


@dataclass(frozen=True)
class LinearModels:
    """One pruned linear model a heading, stored by term."""

    terms: TermWeights
    starts: Array
    rows: Array  # uint16
    weights: Array  # int8
    scales: Array  # for each row: the worth of one step of its weights
    biases: Array


@dataclass(frozen=True)
class Embedding:
    """A vector a row, in bytes."""

    steps: Array  # int8
    scales: Array

    def __getitem__(self, rows: Array) -> Array:
        return self.steps.take(rows, axis=0).astype(np.float32) * self.scales.take(rows)[:, None]


@dataclass(frozen=True)
class TopicModel:
    """A low-rank softmax model: a text's topic is the weighted sum of its terms' vectors."""

    terms: TermWeights
    term_vectors: Embedding
    heading_vectors: Embedding
    biases: Array
    trained: Array  # the rows in the softmax. The others' vectors come from their parents and their names.


@dataclass(frozen=True)
class Names:
    """The words of each heading's name, with each word's share of the name's weight."""

    by_word: Postings
    starts: Array  # by row, into the two arrays below
    words: Array
    shares: Array


@dataclass(frozen=True)
class Habits:
    """How indexers use each heading."""

    rates: Array  # by row and standing (see `standing.py`): the log odds that it is given
    supports: Array  # likewise: log(1 + the number of articles behind that rate)
    profiles: Array  # by row: fixed features
    groups: Array  # by row: a common heading has a group of its own, and the others share that of their subtree
    associations: Postings  # from a concept's term key to rows: P(heading | the concept is named)
    companions: Postings  # from a row to rows: P(heading | that one is given)


@dataclass(frozen=True)
class PathTables:
    codes: Array
    names: Names
    habits: Habits
    linear: LinearModels
    topics: TopicModel


@dataclass(frozen=True)
class Ranker:
    first: Network
    body: Network  # corrects the first one's log odds for an article with a body
    second: Network
    second_with_citations: Network
    cuts: Array  # the least score to recommend, and the least to list

    @staticmethod
    def untrained() -> "Ranker":
        """For the indexer that describes the ranker's own training cases."""
        network = Network.untrained()
        return Ranker(network, network, network, network, np.zeros(0, np.float32))


@dataclass(frozen=True)
class HouseStyle:
    """What a small corpus adds to the log odds of some headings. Empty in a model that was trained from scratch."""

    codes: Array
    weights: Array  # for each code, over `merging.house.describe`
    mention_weights: Array

    @staticmethod
    def none() -> "HouseStyle":
        return HouseStyle(np.zeros(0, np.uint32), np.zeros((0, 0), np.float32), np.zeros(0, np.float32))


@dataclass(frozen=True)
class Tables:
    paths: PathTables
    ranker: Ranker
    house: HouseStyle


def read_tables(folder: Path) -> Tables:
    return _read(Tables, open_store(folder, FORMAT), "")


def write_tables(folder: Path, tables: Tables, details: dict[str, Any]) -> None:
    write_store(folder, FORMAT, details, _flatten(tables, ""))


def _read(kind: Any, store: Store, name: str) -> Any:
    if not is_dataclass(kind):
        return store.array(name[1:])
    parts = [_read(field.type, store, f"{name}.{field.name}") for field in fields(kind)]
    return kind(*parts)  # type: ignore[operator]


def _flatten(record: Any, name: str) -> dict[str, Array]:
    if not is_dataclass(record):
        return {name[1:]: np.ascontiguousarray(record)}
    parts = (_flatten(getattr(record, field.name), f"{name}.{field.name}") for field in fields(record))
    return {key: array for part in parts for key, array in part.items()}

"""The summarizer's learned parameters, and their folder on disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from msgspec import Struct

from medgist.shared import codec
from medgist.shared.arrays import Array
from medgist.shared.store import StoreFormat, open_store, write_store
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.forest import Forest
from medgist.tasks.rank.learned.ranker import LearnedRanker
from medgist.tasks.rank.lexicon import Lexicon

# The format is these Structs' fields as `shared.codec` writes them, and the features that they were trained on.
FORMAT = StoreFormat("summarizer", 1, "medgist train summarizer")
_PARAMETERS = "parameters"


class SummarizerModel(Struct, frozen=True):
    corpus_idf: Lexicon  # for bagging, MEAD and redundancy removal
    bagging: Forest
    learned: dict[str, LearnedRanker]  # by genre

    @classmethod
    def open(cls, folder: Path) -> Self:
        store = open_store(folder, FORMAT)
        try:
            return codec.decode(store.array(_PARAMETERS).data, cls)  # type: ignore[arg-type]
        except (msgspec.DecodeError, ValueError, TypeError) as error:
            raise store.damaged(f"{_PARAMETERS}.npy") from error

    def save(self, folder: Path, details: Mapping[str, Any]) -> None:
        write_store(folder, FORMAT, details, {_PARAMETERS: np.frombuffer(codec.encode(self), np.uint8)})

    def idf(self, vectors: Vectors) -> Array:
        """For each of the article's stems."""
        return self.corpus_idf.look_up(vectors.stem_hashes)

"""The summarizer's learned parameters."""

from pathlib import Path
from typing import Self

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.tasks.rank.forest import Forest


class SummarizerModel(Struct, frozen=True):
    bagging: Forest | None = None
    bagging_redundancy: float = 0.5

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls()

    def idf(self, vectors: Vectors) -> Array:
        return np.full(len(vectors.stems), 2.0)

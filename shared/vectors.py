"""An article as arrays of words and MeSH concepts: made once, read by every later stage.

Row 0 is the title and row i + 1 is sentence i, as in `Article.rows`.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array

# Bits of `Vectors.shapes`.
STOP = 1  # a function word
NUMBER = 2  # digits alone
ACRONYM = 4  # two or more capitals
CAPITALIZED = 8

# Values of `Mentions.qualities`, on MetaMap's scale.
NAME_MATCH = 1000  # the concept's own name
ENTRY_TERM_MATCH = 950
ABBREVIATION_MATCH = 900  # an abbreviation that the article defines
SYMBOL_MATCH = 800  # a gene symbol, taken for the human protein


class Mentions(Struct, frozen=True):
    """Parallel arrays with one entry for each place where a concept is named, in text order."""

    concepts: Array  # int32 numbers in the vocabulary
    rows: Array  # int32
    starts: Array  # int32 positions in `Vectors.tokens`
    ends: Array  # int32, exclusive
    qualities: Array  # int16

    def __len__(self) -> int:
        return len(self.concepts)

    def where(self, chosen: Array) -> "Mentions":
        arrays = (self.concepts, self.rows, self.starts, self.ends, self.qualities)
        return Mentions(*(array[chosen] for array in arrays))


class Vectors(Struct, frozen=True, dict=True):
    stem_hashes: Array  # uint64, sorted, for each distinct stem: `words.stem_hash`, the same in every release
    tokens: Array  # int32 for each word of the text: its place in `stem_hashes`
    shapes: Array  # uint8 for each token
    row_starts: Array  # int32; the tokens of row r are tokens[row_starts[r]:row_starts[r + 1]]
    mentions: Mentions  # the longest matches
    nested: Mentions  # the shorter matches that those cover: Lung, in "lung cancer"

    @property
    def row_count(self) -> int:
        return len(self.row_starts) - 1

    @cached_property
    def row_lengths(self) -> Array:
        return np.diff(self.row_starts)

    @cached_property
    def token_rows(self) -> Array:
        return np.repeat(np.arange(self.row_count, dtype=np.int32), self.row_lengths)

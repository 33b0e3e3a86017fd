"""The terms that the models read: words, pairs of words and concepts, each as a 32-bit key.

Keys come from word stems and MeSH identifiers alone, so they mean the same in every edition of the vocabulary.
"""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import NUMBER, STOP, Vectors
from medgist.shared.vocabulary import Vocabulary

# The kind of a term is in the lowest bits of its key.
WORD, TITLE_WORD, PAIR, CONCEPT, TITLE_CONCEPT, FAMILY = range(6)
KIND_BITS = 7

_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing


def keys_of(values: Array, kind: int) -> Array:
    """`values` are stem hashes or concept codes."""
    mixed = (values.astype(np.uint64) * _SPREAD >> np.uint64(32)).astype(np.uint32)
    return mixed & ~np.uint32(KIND_BITS) | np.uint32(kind)


def as_kind(keys: Array, kind: int) -> Array:
    return keys & ~np.uint32(KIND_BITS) | np.uint32(kind)


def is_content(vectors: Vectors) -> Array:
    return vectors.shapes & (STOP | NUMBER) == 0


def find_terms(vectors: Vectors, vocabulary: Vocabulary) -> tuple[Array, Array]:
    """The key and the row of every occurrence of a term."""
    places = is_content(vectors).nonzero()[0]
    hashes, word_rows = vectors.stem_hashes[vectors.tokens[places]], vectors.token_rows[places]
    words = keys_of(hashes, WORD)
    paired = ((places[1:] - places[:-1] == 1) & (word_rows[1:] == word_rows[:-1])).nonzero()[0]
    concepts, concept_rows = vectors.mentions.concepts, vectors.mentions.rows
    concept_keys = keys_of(vocabulary.codes[concepts], CONCEPT)
    # With its family, a rare concept counts like its relatives.
    owners, family = two_above(concepts, vocabulary)
    in_title, named_in_title = word_rows == 0, concept_rows == 0
    found = (
        (words, word_rows),
        (as_kind(words[in_title], TITLE_WORD), word_rows[in_title]),
        (keys_of(hashes[paired] * _SPREAD + hashes[paired + 1], PAIR), word_rows[paired]),
        (concept_keys, concept_rows),
        (as_kind(concept_keys[named_in_title], TITLE_CONCEPT), concept_rows[named_in_title]),
        (keys_of(vocabulary.codes[family], FAMILY), concept_rows[owners]),
    )
    return np.concatenate([keys for keys, _ in found]), np.concatenate([rows for _, rows in found])


def broader(concepts: Array, vocabulary: Vocabulary) -> tuple[Array, Array]:
    """Places in `concepts`, and for each a parent or, for a supplementary concept, a mapped heading."""
    is_descriptor = concepts < vocabulary.descriptor_count
    descriptors, others = is_descriptor.nonzero()[0], (~is_descriptor).nonzero()[0]
    children, parents = vocabulary.parents.take(concepts[descriptors])
    substances, mapped = vocabulary.mapped.take(concepts[others])
    return np.concatenate([descriptors[children], others[substances]]), np.concatenate([parents, mapped])


def two_above(concepts: Array, vocabulary: Vocabulary) -> tuple[Array, Array]:
    """As `broader`, and one level further."""
    children, parents = broader(concepts, vocabulary)
    owners, grandparents = vocabulary.parents.take(parents)
    return np.concatenate([children, children[owners]]), np.concatenate([parents, grandparents])

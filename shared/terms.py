"""The table from term keys to concepts, and the search of a text for every term in it.

An entry is one 64-bit number: the top 42 bits of the key, the concept, and the kind of term. A bit filter on the
key's other bits turns most non-terms away first, and a second one says whether a longer term may follow. By chance
about one full text in ten thousand gets a match that is none.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import ENTRY_TERM_MATCH, NAME_MATCH, STOP, SYMBOL_MATCH
from medgist.shared.words.keys import BASE
from medgist.shared.words.spelling import text_hash
from medgist.shared.words.tokens import JOINED, JOINT_PIECES, NEW_ROW, Tokens

NAME, ENTRY_TERM, INVERTED, SYMBOL = range(4)
CONCEPT_BITS = 20
_KIND_BITS = 2
_VALUE_BITS = np.uint64(CONCEPT_BITS + _KIND_BITS)
_QUALITIES = np.array([NAME_MATCH, ENTRY_TERM_MATCH, ENTRY_TERM_MATCH, SYMBOL_MATCH], np.int16)
_JOINT_HASHES = np.array([0, *map(text_hash, JOINT_PIECES[1:]), 0], np.uint64)
_TERM_FILTER_BITS = 2**22
_PREFIX_FILTER_BITS = 2**23


class Matches(NamedTuple):
    """Parallel arrays, by start and then by falling length."""

    starts: Array
    ends: Array
    concepts: Array
    qualities: Array


@dataclass(frozen=True)
class TermTable:
    entries: Array  # uint64, sorted
    term_filter: Array  # packed bits
    prefix_filter: Array

    @staticmethod
    def empty() -> "TermTable":
        filters = (np.zeros(bits // 8, np.uint8) for bits in (_TERM_FILTER_BITS, _PREFIX_FILTER_BITS))
        return TermTable(np.zeros(0, np.uint64), *filters)

    def extended(self, keys: Array, concepts: Array, kinds: Array, prefixes: Array) -> "TermTable":
        """With more terms. Of those with one key the first given wins, also over one already here."""
        values = concepts.astype(np.uint64) << np.uint64(_KIND_BITS) | kinds.astype(np.uint64)
        entries = np.concatenate([keys >> _VALUE_BITS << _VALUE_BITS | values, self.entries])
        _, firsts = np.unique(entries >> _VALUE_BITS, return_index=True)
        return TermTable(entries[firsts], _with_bits(self.term_filter, keys), _with_bits(self.prefix_filter, prefixes))

    def find_all(self, tokens: Tokens) -> Matches:
        """Every run of tokens that is a term, nested and overlapping ones too."""
        starts, ends, keys = self._likely_spans(tokens)
        # Distinct keys in rising order: the table is too large for the processor's cache.
        distinct, inverse = np.unique(keys >> _VALUE_BITS << _VALUE_BITS, return_inverse=True)
        entries = self.entries[np.minimum(np.searchsorted(self.entries, distinct), len(self.entries) - 1)][inverse]
        values = (entries & np.uint64(2 ** int(_VALUE_BITS) - 1)).astype(np.int32)
        kinds = values & (2**_KIND_BITS - 1)
        # "Hypertension, Pulmonary" is not meant in "hypertension, pulmonary embolism".
        phrase_ends = (tokens.joints[ends] != JOINED) | (np.append(tokens.shapes, STOP)[ends] & STOP > 0)
        found = np.flatnonzero(((entries ^ keys) >> _VALUE_BITS == 0) & ((kinds != INVERTED) | phrase_ends))
        # Acronyms were listed first, so one wins over the ordinary reading of the same token.
        _, firsts = np.unique((starts[found] << 32) - ends[found], return_index=True)
        found = found[firsts]
        return Matches(starts[found], ends[found], values[found] >> _KIND_BITS, _QUALITIES[kinds[found]])

    def _likely_spans(self, tokens: Tokens) -> tuple[Array, Array, Array]:
        acronyms = np.flatnonzero(tokens.acronym_keys)
        words = np.flatnonzero(~tokens.is_short_acronym)
        spans = [(acronyms, acronyms + 1, tokens.acronym_keys[acronyms]), (words, words + 1, tokens.keys[words])]

        joints = tokens.joints[:-1]
        next_keys = _JOINT_HASHES[joints] * tokens.scales + tokens.keys
        next_scales = np.where(joints == JOINED, tokens.scales, tokens.scales * np.uint64(BASE))
        continues = tokens.joints != NEW_ROW
        starts, keys = np.arange(len(joints)), tokens.keys
        ends = starts + 1
        while len(starts):
            going = continues[ends] & _has_bits(self.prefix_filter, keys)
            starts, ends = starts[going], ends[going]
            keys = keys[going] * next_scales[ends] + next_keys[ends]
            ends = ends + 1
            spans.append((starts, ends, keys))

        starts, ends, keys = (np.concatenate(arrays) for arrays in zip(*spans, strict=True))
        likely = _has_bits(self.term_filter, keys)
        return starts[likely], ends[likely], keys[likely]


def _bit_places(bits: Array, keys: Array) -> Array:
    return keys.view(np.int64) & (len(bits) * 8 - 1)


def _has_bits(bits: Array, keys: Array) -> Array:
    places = _bit_places(bits, keys)
    return bits[places >> 3] >> (places & 7) & 1 > 0


def _with_bits(bits: Array, keys: Array) -> Array:
    unpacked = np.unpackbits(bits, bitorder="little")
    unpacked[_bit_places(bits, keys)] = 1
    return np.packbits(unpacked, bitorder="little")

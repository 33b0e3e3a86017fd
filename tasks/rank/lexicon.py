"""What training learned about words, looked up by the hashes of their stems."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array


class Lexicon(Struct, frozen=True, dict=True):
    keys: Array  # sorted uint32: the low half of each hash
    values: Array  # an entry for each key, then one for all that are unknown

    @classmethod
    def of(cls, hashes: Array, values: Array) -> "Lexicon":
        """From hashes in any order. `values` has one more entry, for unknown ones."""
        keys, places = np.unique(keys_of(hashes), return_index=True)
        return cls(keys, values[np.append(places, len(hashes))])

    def look_up(self, hashes: Array) -> Array:
        return self.values.take(self.places(hashes), axis=0).astype(np.float32)

    def places(self, hashes: Array) -> Array:
        """The entry of `values` for each hash."""
        wanted = keys_of(hashes)
        shift, starts, keys = self._buckets
        places = starts.take(wanted >> shift)
        behind = np.flatnonzero(keys.take(places) < wanted)
        while len(behind):
            places[behind] += 1
            behind = behind[keys.take(places[behind]) < wanted[behind]]
        return np.where(keys.take(places) == wanted, places, len(self.keys))

    @cached_property
    def _buckets(self) -> tuple[int, Array, Array]:
        """Hashes are spread evenly, so a key's first bits tell its place to within a few: no bisection is needed.

        Gives the shift that leaves those bits, the first place for each value of them, and the keys with an end mark.
        """
        bits = len(self.keys).bit_length() + 1
        sizes = np.bincount(self.keys >> (32 - bits), minlength=2**bits)
        return 32 - bits, (np.cumsum(sizes) - sizes).astype(np.int32), np.append(self.keys, np.uint32(2**32 - 1))


def keys_of(hashes: Array) -> Array:
    return hashes.astype(np.uint32)

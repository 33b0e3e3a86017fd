"""What training learned about words, looked up by the hashes of their stems."""

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array


class Lexicon(Struct, frozen=True):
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
        if not len(self.keys):
            return np.zeros(len(hashes), np.intp)
        wanted = keys_of(hashes)
        places = np.searchsorted(self.keys, wanted)
        return np.where(self.keys.take(places, mode="clip") == wanted, places, len(self.keys))


def keys_of(hashes: Array) -> Array:
    return hashes.astype(np.uint32)

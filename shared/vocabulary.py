"""A compiled edition of MeSH. A concept is a number: descriptors come first, then supplementary concepts."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import marisa_trie
import numpy as np

from medgist.shared.arrays import Array, spans
from medgist.shared.store import Store, StoreFormat, open_store
from medgist.shared.terms import TermTable
from medgist.shared.words.tokens import read_tokens

FORMAT = StoreFormat("vocabulary", 1, "medgist vocab update")
_UI = re.compile(r"[CD](?:[0-9]{6}|[0-9]{9})")
_SUPPLEMENTARY = 1 << 31
_NINE_DIGITS = 1 << 30


def code_of(ui: str) -> int | None:
    """A MeSH identifier in 32 bits, the same in every edition; None if it is no identifier."""
    if not _UI.fullmatch(ui):
        return None
    return int(ui[1:]) | (_SUPPLEMENTARY if ui[0] == "C" else 0) | (_NINE_DIGITS if len(ui) == 10 else 0)


def ui_of(code: int) -> str:
    return f"{'C' if code & _SUPPLEMENTARY else 'D'}{code % _NINE_DIGITS:0{9 if code & _NINE_DIGITS else 6}}"


@dataclass(frozen=True)
class Ragged:
    """A list of lists in two arrays."""

    starts: Array
    values: Array

    def __getitem__(self, number: int) -> Array:
        return self.values[self.starts[number] : self.starts[number + 1]]

    def take(self, numbers: Array) -> tuple[Array, Array]:
        """The values of several lists in a row: for each, its list's place in `numbers`, and the value."""
        owners, positions = spans(self.starts, numbers)
        return owners, self.values[positions]


class Vocabulary:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.folder = store.folder
        self.edition: str = store.manifest["edition"]
        self.descriptor_count: int = store.manifest["descriptors"]
        self.codes = store.array("codes")  # rising
        self.terms = TermTable(*map(store.array, ("term_entries", "term_filter", "prefix_filter")))
        self.parents = self._ragged("parent")  # of each descriptor
        self.mapped = self._ragged("mapped")  # of each concept: the descriptors that a supplementary one stands under
        self.depths = store.array("depths")  # of each descriptor's deepest tree number; 1 without one
        self._names = self._trie("names")
        self._name_keys = store.array("name_keys")
        self._trees = self._trie("trees")
        self._tree_keys = self._ragged("tree")
        self._tree_owners = store.array("tree_owners")

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(open_store(folder, FORMAT))

    def __len__(self) -> int:
        return len(self.codes)

    def ui(self, concept: int) -> str:
        return ui_of(int(self.codes[concept]))

    def name(self, concept: int) -> str:
        return self._names.restore_key(int(self._name_keys[concept]))

    def tree_numbers(self, concept: int) -> tuple[str, ...]:
        if concept >= self.descriptor_count:
            return ()
        return tuple(map(self._trees.restore_key, self._tree_keys[concept].tolist()))

    def concept(self, ui: str) -> int | None:
        code = code_of(ui)
        concept = -1 if code is None else int(self.concepts_of(np.array([code]))[0])
        return concept if concept >= 0 else None

    def concepts_of(self, codes: Array) -> Array:
        """The concept of each code; -1 for one that this edition lacks."""
        codes = codes.astype(np.uint32)
        places = np.minimum(np.searchsorted(self.codes, codes), len(self) - 1)
        return np.where(self.codes[places] == codes, places, -1).astype(np.int32)

    def under(self, tree_number: str) -> Array:
        """For each descriptor, whether it is at or below a tree number (C04.588) or in a category (C)."""
        keys = [key for _, key in self._trees.iteritems(tree_number)]
        inside = np.zeros(self.descriptor_count, bool)
        inside[self._tree_owners[keys]] = True
        return inside

    def find(self, text: str) -> int | None:
        """The concept with this identifier, name or entry term."""
        text = text.strip()
        for concept in (self.concept(text.upper()), self._descriptors_by_name.get(text.lower())):
            if concept is not None:
                return concept
        tokens = read_tokens([text])
        matches = self.terms.find_all(tokens)
        is_whole = len(matches.starts) and matches.ends[0] - matches.starts[0] == len(tokens.keys)
        return int(matches.concepts[0]) if is_whole else None

    def search(self, text: str, limit: int) -> list[int]:
        """Descriptors for a person who is typing: the one meant, then names that hold all the words, shortest first."""
        words = text.lower().replace(",", " ").split()
        names = [name for name in self._descriptors_by_name if words and all(word in name for word in words)]
        names.sort(key=lambda name: (not name.startswith(words[0]), len(name), name))
        meant = self.find(text)
        first = [] if meant is None else [meant] if meant < self.descriptor_count else self.mapped[meant].tolist()
        return list(dict.fromkeys([*first, *(self._descriptors_by_name[name] for name in names[:limit])]))[:limit]

    @cached_property
    def _descriptors_by_name(self) -> dict[str, int]:
        keys = self._name_keys[: self.descriptor_count].tolist()
        return {self._names.restore_key(key).lower(): concept for concept, key in enumerate(keys)}

    def _ragged(self, name: str) -> Ragged:
        return Ragged(self.store.array(f"{name}_starts"), self.store.array(f"{name}_values"))

    def _trie(self, name: str) -> marisa_trie.Trie:
        try:
            return marisa_trie.Trie().mmap(str(self.folder / f"{name}.marisa"))
        except (RuntimeError, OSError) as error:
            raise self.store.damaged(f"{name}.marisa") from error

"""Text to tokens: what stands between spaces, hyphens and slashes, without the punctuation around it."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import ACRONYM, CAPITALIZED, NUMBER, STOP
from medgist.shared.words.common import STOP_WORDS
from medgist.shared.words.keys import acronym_key, key_of, pieces_of
from medgist.shared.words.spelling import stem, text_hash

# What parts a token from the one before it.
JOINED, COMMA, BREAK, NEW_ROW = range(4)
JOINT_PIECES = ("", ",", ";")
SHORT_ACRONYM = 5  # letters; a longer word in capitals may as well be an ordinary one

_RECORD = np.dtype(
    [
        *((name, "<u8") for name in ("stem_hash", "key", "scale", "acronym_key")),
        *((name, "u1") for name in ("shape", "is_short_acronym", "before", "after")),
    ]
)
_PACK = struct.Struct("<4Q4B").pack
_NO_WORD = bytes(_RECORD.itemsize)
_SHAPE, _JOINTS = 32, 34  # places in a record
_WORD = re.compile(r"[^\W_](?:.*[^\W_])?[\u0300-\u036f]*")
_NUMBER = re.compile(r"[\d.,·]+")
_HYPHENS = "‐‑‒–−"
_SILENT = "\"'“”‘’)]®™+*⁺⁻"
_CACHE_BYTES = 22_000_000
_ENTRY_OVERHEAD = 170  # bytes


@dataclass(frozen=True)
class Tokens:
    """The tokens of several rows of text, as parallel arrays."""

    stem_hashes: Array
    stem_numbers: Array
    shapes: Array
    keys: Array
    scales: Array
    acronym_keys: Array  # 0 for other words
    is_short_acronym: Array
    joints: Array  # with one more at the end
    row_starts: Array


def chunks_of(text: str) -> list[str]:
    """Tokens with their punctuation, and punctuation that stands alone."""
    if not text.isascii():
        for hyphen in _HYPHENS:
            text = text.replace(hyphen, " ")
        text = text.replace("—", " ; ")
    text += " "
    # A test for one character is many times quicker than a search for two.
    if "-" in text:
        text = text.replace(" - ", " ; ").replace("-", " ")
    # The commonest punctuation is set apart only so that its word is found in the cache.
    text = text.replace("/", " ").replace(", ", " , ").replace(". ", " . ")
    return (text.replace(") ", " ) ").replace(" (", " ( ") if "(" in text or ")" in text else text).split()


def tokenize(text: str) -> list[str]:
    return [word[0] for word in map(_WORD.search, chunks_of(text)) if word]


def count_tokens(text: str) -> int:
    return sum([chunk.isalnum() or bool(_WORD.search(chunk)) for chunk in chunks_of(text)])


def split_chunk(chunk: str) -> tuple[int, str, int]:
    """The joint before the word, the word, and the joint after it."""
    if chunk.isalnum():
        return JOINED, chunk, JOINED
    word = _WORD.search(chunk)
    if not word:
        return JOINED, "", _joint(chunk)
    return _joint(chunk[: word.start()]), word[0], _joint(chunk[word.end() :])


def _joint(punctuation: str) -> int:
    punctuation = punctuation.strip(_SILENT)
    return JOINED if not punctuation else COMMA if punctuation == "," else BREAK


def shape_of(word: str) -> int:
    lower = word.lower()
    if word == lower:
        return STOP if word in STOP_WORDS else NUMBER if _NUMBER.fullmatch(word) else 0
    shape = CAPITALIZED if word[0].isupper() else 0
    if word[1:] != lower[1:] and sum(map(str.isupper, word)) > 1:
        return shape | ACRONYM
    return shape | STOP if lower in STOP_WORDS else shape


def is_short_acronym(word: str) -> bool:
    letters = word.removesuffix("s").replace(".", "")
    return len(letters) <= SHORT_ACRONYM and letters.isascii() and letters.isalpha() and bool(shape_of(word) & ACRONYM)


def _record_of(word: str) -> bytes:
    shape = shape_of(word)
    stem_hash = text_hash(word if shape == NUMBER else stem(word))
    key, scale = key_of(pieces_of(word))
    acronym, is_short = (acronym_key(word), is_short_acronym(word)) if shape & ACRONYM else (0, False)
    return _PACK(stem_hash, key, scale, acronym, shape, is_short, JOINED, JOINED)


class _Records(dict[str, bytes]):
    """A cache whose hit is a plain dictionary look-up, since there is one for every word of every text."""

    size = 0

    def __missing__(self, chunk: str) -> bytes:
        # Punctuation and a first capital change no hash, so the bare word's record serves.
        before, word, after = split_chunk(chunk)
        if word != chunk:
            record = (self[word] if word else _NO_WORD)[:_JOINTS] + bytes((before, after))
        elif word.istitle() and word.isascii() and word.isalpha() and len(word) > 1:
            small = self[word.lower()]
            record = small[:_SHAPE] + bytes((small[_SHAPE] | CAPITALIZED,)) + small[_SHAPE + 1 :]
        else:
            record = _record_of(word)
        self[chunk] = record
        self.size += len(chunk) + _ENTRY_OVERHEAD
        return record


_cache = _Records()


def _current_cache() -> _Records:
    """A full cache is replaced, never emptied: another thread may be reading it."""
    global _cache
    if _cache.size > _CACHE_BYTES:
        _cache = _Records()
    return _cache


def read_tokens(rows: Sequence[str]) -> Tokens:
    chunks: list[str] = []
    chunk_starts = [0]
    for text in rows:
        chunks += chunks_of(text)
        chunk_starts.append(len(chunks))
    records = np.frombuffer(b"".join(map(_current_cache().__getitem__, chunks)), _RECORD)
    is_word = records["scale"] != 0  # a word's is odd
    places = np.flatnonzero(is_word)
    row_starts = np.searchsorted(places, chunk_starts).astype(np.int32)

    # Lone punctuation is no token, and hands its joint to the next one.
    joints = np.zeros(len(places) + 1, np.uint8)
    joints[:-1] = records["before"][places]
    joints[1:] = np.maximum(joints[1:], records["after"][places])
    lone = np.flatnonzero(~is_word)
    np.maximum.at(joints, np.searchsorted(places, lone), records["after"][lone])
    joints[row_starts] = NEW_ROW

    stem_hashes, stem_numbers = np.unique(records["stem_hash"][places], return_inverse=True)
    return Tokens(
        stem_hashes=stem_hashes,
        stem_numbers=stem_numbers.astype(np.int32),
        shapes=records["shape"][places],
        keys=records["key"][places],
        scales=records["scale"][places],
        acronym_keys=records["acronym_key"][places],
        is_short_acronym=records["is_short_acronym"][places].astype(bool),
        joints=joints,
        row_starts=row_starts,
    )

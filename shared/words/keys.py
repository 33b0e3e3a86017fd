"""Keys of MeSH terms: polynomial hashes over a term's pieces, so that where its words are divided does not matter.

IL6 and IL-6, TNFα and TNF alpha, nonsmall and non-small each have the same pieces. The key of a run of words follows
from the words' own: key(a b) = key(a) × scale(b) + key(b), modulo 2⁶⁴.
"""

import re
from collections.abc import Iterable

from medgist.shared.words.common import CASE_SENSITIVE
from medgist.shared.words.spelling import base_form, plain, text_hash

BASE = 0x9E3779B97F4A7C15
MASK = 2**64 - 1

_PIECE = re.compile(r"\d+|[^\W\d_]+")
_GREEK_IN_SYMBOL = re.compile(r"(?<=[A-Z])(alpha|beta|gamma|kappa)|(alpha|beta|gamma|kappa)(?=[A-Z])")
_PREFIX = re.compile(
    r"(?:anti|auto|bio|cardio|co|extra|gastro|hyper|hypo|immuno|inter|intra|macro|meta|micro|multi|nano|neuro|non"
    r"|over|peri|poly|post|pre|radio|re|semi|sub|trans|ultra)(?=...)"
)
_INITIALS = re.compile(r"(?:[A-Z]\.)+[A-Z]")


def pieces_of(word: str) -> list[str]:
    if word.isascii() and word.isalpha() and word[1:].islower():
        return _split_prefixes(base_form(word.lower()))
    word = plain(word).removesuffix("'s").removesuffix("'S")
    if _INITIALS.fullmatch(word):
        word = word.replace(".", "")
    pieces = []
    for run in _PIECE.findall(_GREEK_IN_SYMBOL.sub(lambda letter: f"_{letter[0]}_", word)):
        lower = run.lower()
        if run.isupper() and lower in CASE_SENSITIVE:
            pieces.append(run)
        elif len(run) > 2 and run[-1] == "s" and run[-2].isupper():
            pieces += _split_prefixes(base_form(lower[:-1]))
        else:
            pieces += _split_prefixes(base_form(lower))
    return pieces or [word]


def _split_prefixes(word: str) -> list[str]:
    pieces: list[str] = []
    start = 0
    while len(pieces) < 4 and (prefix := _PREFIX.match(word, start)):
        pieces.append(prefix[0])
        start = prefix.end()
    return [*pieces, word[start:]]


def key_of(pieces: Iterable[str]) -> tuple[int, int]:
    """The key and the scale."""
    key, scale = 0, 1
    for piece in pieces:
        key = (key * BASE + text_hash(piece)) & MASK
        scale = (scale * BASE) & MASK
    return key, scale


def acronym_key(word: str) -> int:
    """The key of a word that matches only with its capitals. A plural's small s is left out."""
    word = plain(word).removesuffix("'s").replace(".", "")
    return text_hash("^" + (word[:-1] if word[-1:] == "s" and word[-2:-1].isupper() else word).upper())

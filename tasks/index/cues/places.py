"""Tell a place that an article is about from one in a supplier's or an institution's address."""

import re

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import ACRONYM, CAPITALIZED, Mentions, Vectors
from medgist.shared.words import tokenize

_BRACKETS = re.compile(r"[(\[][^()\[\]]*,[^()\[\]]*[)\]]")
_FIRM = re.compile(r"\b(?:Inc|Ltd|GmbH|LLC|Corp|Corporation|Co|Company|Biosciences|Biolabs|Technologies)\b")
_ADDRESS_FOLLOWS = re.compile(
    r"\b(?:(?:purchased|bought|procured|ordered) from|(?:supplied|manufactured|synthesi[sz]ed|approved|funded) by"
    r"|kindly|gift (?:from|of)|[Ee]thics [Cc]ommittee|[Rr]eview [Bb]oard|Declaration of|Correspondence)\b"
    r"|^\W*\d*\W*(?:Department|Division|Institute|School|Faculty|Laboratory) of\b"
)
_BREED = re.compile(r"\b(?:New Zealand [Ww]hite|New England Bio|Rhode Island [Rr]ed)")


def are_settings(article: Article, vectors: Vectors, places: Mentions) -> Array:
    """For each mention of a place: is it a proper name, and outside any address?"""
    valid = vectors.shapes[places.starts] & (CAPITALIZED | ACRONYM) != 0
    for row in set(places.rows.tolist()):
        here = (places.rows == row).nonzero()[0]
        starts = places.starts[here] - vectors.row_starts[row]
        for first, beyond in _addresses(article.rows[row].text, set(starts.tolist())):
            valid[here] &= np.logical_or(starts < first, starts >= beyond)
    return valid


def _addresses(text: str, place_starts: set[int]) -> list[tuple[int, int]]:
    """Ranges of words."""

    def word_at(position: int) -> int:
        return len(tokenize(text[:position]))

    found = [(word_at(match.start()), word_at(match.end())) for match in _BREED.finditer(text)]
    if match := _ADDRESS_FOLLOWS.search(text) or _FIRM.search(text):
        # A firm's address follows its name at once; a later place may well be the setting.
        reach = len(text) if match.re is _ADDRESS_FOLLOWS else 8
        found.append((first := word_at(match.start()), first + reach))
    for match in _BRACKETS.finditer(text):
        first = word_at(match.start())
        # "(Qiagen, Hilden, Germany)" has a proper name before its place; "(Kenya, Mali)" begins with one.
        head = match.group().rpartition(",")[0]
        if first not in place_starts and not head.islower():
            found.append((first, word_at(match.end())))
    return found

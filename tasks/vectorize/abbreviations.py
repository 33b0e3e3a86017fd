"""Abbreviations that an article defines, by the algorithm of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from medgist.shared.words.spelling import plain

_SHORT = r"(?=[^\s()]{0,9}[A-Z])[^\W_][\w\-‐‑–/.]{0,13}\w"
_SHORT_IN_BRACKETS = re.compile(rf"[(\[]({_SHORT})(?:[)\]]|[;,] )")
_LONG_IN_BRACKETS = re.compile(r"\((?<=[A-Zs] \()([A-Za-z][a-z][^(),;]{5,80})\)")
_ACRONYM = re.compile(r"[A-Z]{2,8}s?")
_CLAUSE_END = re.compile(r"[;:()\[\]]\s")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LONGEST_FORM = 200  # characters


class Definition(NamedTuple):
    """Character spans in one sentence."""

    short: tuple[int, int]
    long: tuple[int, int]


def find_definitions(text: str) -> Iterator[Definition]:
    """Both "mitral stenosis (MS)" and "MS (mitral stenosis)"."""
    for match in _SHORT_IN_BRACKETS.finditer(text):
        before = _CLAUSE_END.split(text[max(0, match.start() - _LONGEST_FORM) : match.start()])[-1]
        start = _long_form_start(match[1], before)
        if start is not None:
            yield Definition(match.span(1), (match.start() - len(before) + start, match.start()))
    for match in _LONG_IN_BRACKETS.finditer(text):
        end = match.start() - 1
        short = text[max(0, end - 10) : end].rpartition(" ")[2]
        if _ACRONYM.fullmatch(short) and _long_form_start(short, match[1]) == 0:
            yield Definition((end - len(short), end), match.span(1))


def _long_form_start(short: str, before: str) -> int | None:
    """Where the shortest ending of `before` starts that holds the short form's characters in order."""
    # "NSAIDs" may follow a singular; a Greek letter may be spelt out.
    characters = [character for character in _folded(short.removesuffix("s")) if character.isalnum()]
    if len(characters) < 2:
        return None
    lower = _folded(before)
    place = len(lower)
    for character in reversed(characters[1:]):
        place = lower.rfind(character, 0, place)
        if place < 0:
            return None
    place = lower.rfind(characters[0], 0, place)
    while place > 0 and lower[place - 1].isalnum():
        place = lower.rfind(characters[0], 0, place)
    words = before[place:].split()
    most_words = min(len(characters) + 5, 2 * len(characters))
    is_long_form = (
        place >= 0 and len(words) <= most_words and short not in words and len(before) - place > len(short) + 2
    )
    return place if is_long_form else None


def _folded(text: str) -> str:
    """In lower case and of the same length, with α as a and é as e."""
    return _NOT_ASCII.sub(lambda character: plain(character[0]).strip("_")[:1].lower()[:1] or " ", text).lower()

"""Counts of the marks that tokens leave out, taken over all sentences at once."""

from collections.abc import Sequence

import numpy as np

from medgist.shared.arrays import Array

_MARKS = {
    "quote": '"“”',
    "question": "?",
    "percent": "%",
    "currency": "$£€",
    "bracket": "([",
    "colon": ":;",
    "comma": ",",
    "dash": "—–",
    "relation": "=<>±≤≥",
    "stop": ".!",
}
_CLASSES = np.zeros(0x2300, np.uint8)
for _number, _marks in enumerate(_MARKS.values(), start=1):
    _CLASSES[[ord(mark) for mark in _marks]] = _number


def punctuation_of(texts: Sequence[str]) -> dict[str, Array]:
    """For each kind of mark, its count in each text; and how each opens and whether it is "finished"."""
    # The line break keeps the first and the last two characters of even an empty text inside the array.
    codes = np.frombuffer(("\n" + "\n".join(texts) + "\n").encode("utf-32-le", "replace"), np.uint32)
    classes = _CLASSES.take(codes, mode="clip")
    sizes = np.fromiter(map(len, texts), np.intp)
    ends = np.cumsum(sizes + 1)
    marked = np.flatnonzero(classes > 0)
    width = len(_MARKS) + 1
    cells = np.repeat(np.arange(len(texts)) * width, np.diff(np.searchsorted(marked, ends), prepend=0))
    counts = np.bincount(cells + classes[marked], minlength=len(texts) * width).reshape(-1, width)
    quote, stop = (_CLASSES[ord(mark)] for mark in '".')
    return dict(zip(_MARKS, counts.T[1:], strict=True)) | {
        "opens with a capital": (codes[ends - sizes] >= ord("A")) & (codes[ends - sizes] <= ord("Z")),
        "opens quoted": classes[ends - sizes] == quote,
        "finished": (classes[ends - 1] == stop) | (classes[ends - 2] == stop),
    }

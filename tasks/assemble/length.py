"""How long a summary may be."""

import math
from dataclasses import dataclass

from medgist.shared.options import SummaryOptions

DEFAULT_RATIO = 0.2
DEFAULT_WORDS = 250


@dataclass(frozen=True)
class Length:
    """Both limits hold, but a summary always has one sentence."""

    sentences: int
    words: float  # infinite if there is no limit


def length_of(options: SummaryOptions, available: int) -> Length:
    """The limits for a summary that is drawn from `available` sentences."""
    words = options.words or math.inf
    if options.sentences is not None:
        return Length(options.sentences, words)
    if options.ratio is not None:
        return Length(max(sentences_for(options.ratio, available), options.min_sentences or 1), words)
    if options.words is not None:
        return Length(available, words)
    return Length(sentences_for(DEFAULT_RATIO, available), DEFAULT_WORDS)


def sentences_for(ratio: float, count: int) -> int:
    # In floating point 0.07 × 100 is a little over 7.
    return math.ceil(round(ratio * count, 6))

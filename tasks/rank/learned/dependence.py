"""How badly a sentence reads without its context. Overlap with a reference cannot teach this, so rules do."""

import re

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.reading import Reading

_LEAD_IN = r"(?:(?:[\w-]+ ){0,2}[\w-]+, |(?:in|using|with|from|to \w+|of|for|by|based on|all|both|thus|together) )?"
_SELF = r"(?:\w+ )?(?:study|work|paper|article|report|trial|review|analysis|research|manuscript|week|month|year)\b"
_RESULTS = r"(?:results|data|findings|observations|experiments|analyses)\b"
_POINTS_BACK = re.compile(
    rf"""\W*{_LEAD_IN}(?:this (?!{_SELF})|these (?!{_RESULTS})|such |the (?:latter|former)\b)"""
    r"""|\W*(?:he|she|they|its|their|his|her|that(?! \w+ (?:is|are|was|were)\b)|those(?! (?:who|with|in)\b))\b"""
    r"""|\W*it\b(?!(?: is| was| remains|.s| has been) (?:\w+ ){1,2}(?:that|to|whether|how|if)\b)""",
    re.IGNORECASE,
)
# A word in small letters, or a figure's panel: "(A, B) …".
_STARTS_MIDWAY = re.compile(r"[a-z]+ |\(?[A-Za-z](?:[,–-] ?[A-Za-z])*\) ")
_SHORTEST = 6  # words


def dependence_of(reading: Reading) -> Array:
    """0 for a sentence that stands alone, and about 1 for each serious fault."""
    article, openings = reading.article, reading.openings
    texts = [sentence.text for sentence in article.sentences]
    points_back = np.array([_POINTS_BACK.match(text) is not None for text in texts])
    follows_on = openings["opening contrast"] | openings["opening connective"]
    is_scrap = ~reading.punctuation["finished"] | (reading.vectors.row_lengths[1:] < _SHORTEST)
    is_scrap |= [_STARTS_MIDWAY.match(text) is not None for text in texts]
    is_caption = np.array([kind == "caption" for kind in article.sentence_classes])
    return points_back + 0.3 * follows_on + is_scrap + is_caption + 0.4 * (reading.cues["figures and tables"] > 0)

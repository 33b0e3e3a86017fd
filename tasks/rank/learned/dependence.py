"""How badly a sentence reads without its context. Overlap with a reference cannot teach this, so rules do."""

import re

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.tasks.rank.learned.cues import opens_with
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
_STARTS_MIDWAY = re.compile(r"[a-z]+ |\([A-Za-z](?:[,–-] ?[A-Za-z])*\) ")
_POINTERS = "this these such latter former he she they it its their his her that those"
_LINKING = "example instance addition particular contrast fact"  # after "for", "in" or "by"
_LONGEST_LEAD_IN = 5  # words
_SHORTEST = 6  # words


def dependence_of(reading: Reading) -> Array:
    """0 for a sentence that stands alone, and about 1 for each serious fault."""
    article, openings, marks = reading.article, reading.openings, reading.punctuation
    points_back = _matching(article, _POINTS_BACK, opens_with(reading.vectors, _POINTERS, _LONGEST_LEAD_IN))
    follows_on = openings["opening contrast"] | openings["opening connective"]
    follows_on |= opens_with(reading.vectors, _LINKING, 2)
    is_scrap = ~marks["finished"] | (reading.vectors.row_lengths[1:] < _SHORTEST)
    is_scrap |= _matching(article, _STARTS_MIDWAY, ~marks["opens with a capital"])
    is_caption = np.repeat(
        [each.kind == "caption" for each in article.sections], [len(each.sentences) for each in article.sections]
    )
    return points_back + 0.3 * follows_on + is_scrap + is_caption + 0.4 * (reading.cues["figures and tables"] > 0)


def _matching(article: Article, pattern: re.Pattern[str], suspects: Array) -> Array:
    """Patterns are slow, so only the sentences that a quick test has picked are tried."""
    found = np.zeros(len(suspects), bool)
    positions = np.flatnonzero(suspects).tolist()
    found[positions] = [pattern.match(article.sentences[position].text) is not None for position in positions]
    return found

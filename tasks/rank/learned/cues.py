"""Classes of words that signal a sentence's role. They let a small corpus teach about words that it rarely holds."""

from functools import cache

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import Vectors
from medgist.shared.words import stem_hash
from medgist.tasks.rank.lexicon import Lexicon

# A word belongs to one class. Trained models depend on these lists: a change to them is a change of model format.
CUES = {
    "reported speech": "said say told added explained noted stated commented",
    "findings": "found finding showed shown suggest reported revealed concluded indicate demonstrated discovered "
    "according results",
    "comparisons": "compared versus vs than whereas while respectively",
    "proportions": "percent percentage half third quarter twice times fold",
    "changes": "lower higher reduced reduction increase decrease improved fewer less more likely greater better drop "
    "fell cut rose lost difference significant",
    "study design": "randomly randomized assigned placebo trial enrolled recruited followed tracked analyzed involved "
    "included controlled divided tested examined",
    "study subjects": "patients women men people adults children participants subjects volunteers mice rats",
    "caveats": "limitation small preliminary prove proof unclear unknown caution caveat confirm needed larger further "
    "early whether association cause observational replicate remains uncertain longer",
    "harms": "side adverse harm complications risks nausea bleeding diarrhea headache toxicity safe safety serious "
    "dizziness vomiting fatigue infection",
    "costs": "cost price expensive insurance cheap dollars covered medicare",
    "availability": "approved fda available market regulators commercially",
    "funding": "funded sponsored paid grant supported manufacturer maker consultant",
    "affiliations": "professor university director dr md phd department school institute chief hospital center "
    "college president assistant chair author",
    "publication": "published journal online issue presented meeting conference annual",
    "page furniture": "information visit click contact www http com learn copyright image photo getty source "
    "subscribe email please",
    "personal words": "i my us me you your",
    "authors' voice": "we our here",
    "he or she": "he she his her him",
    "contrast": "but however although though still yet despite",
    "negation": "no not neither nor never none without don't didn't doesn't isn't wasn't weren't aren't can't",
    "hedging": "may might could can would",
    "mention of the study": "study research analysis review scientists investigators team",
    "novelty": "new experimental novel first",
    "durations": "weeks months years days after",
    "burden of disease": "million estimated worldwide americans affects leading common",
    "advice": "recommend should guidelines advise",
    "enthusiasm": "exciting hope promising important great really very think believe",
    "summing up": "overall average total conclusion summary together collectively",
    "earlier work": "previous earlier prior past ago other al",
    "figures and tables": "fig figs figure table panel supplementary supplement appendix video movie",
    "pointing elsewhere": "above below see aforementioned latter former",
}

OPENINGS = {
    "opening pronoun": "he she they it its their his her i",
    "opening demonstrative": "this that these those such both",
    "opening contrast": "but however still yet nevertheless nonetheless conversely instead",
    "opening connective": "and so also moreover furthermore additionally similarly likewise thus therefore hence "
    "then next second third finally lastly indeed again accordingly consequently another",
    "opening article": "the",
    "opening we": "we our here",
}


def cue_counts(vectors: Vectors) -> Array:
    """Sentences by `CUES`."""
    width = len(CUES) + 1
    cells = vectors.token_rows * width + _classes(vectors.stem_hashes, tuple(CUES.values()))[vectors.tokens]
    return np.bincount(cells, minlength=vectors.row_count * width).reshape(-1, width)[1:, :-1]


def openings(vectors: Vectors) -> Array:
    """Sentences by `OPENINGS`: true for the class of the first word."""
    return _classes(_first_words(vectors, 1)[:, 0], tuple(OPENINGS.values()))[:, None] == np.arange(len(OPENINGS))


def opens_with(vectors: Vectors, words: str, reach: int) -> Array:
    """Whether one of the `words` is among the first `reach` of each sentence."""
    hashes = _first_words(vectors, reach)
    return (_classes(hashes.ravel(), (words,)) == 0).reshape(hashes.shape).any(axis=1)


def _first_words(vectors: Vectors, count: int) -> Array:
    """Sentences by the hashes of their first words; 0 past the end of one."""
    places = vectors.row_starts[1:-1, None] + np.arange(count)
    is_inside = places < vectors.row_starts[2:, None]
    hashes = np.zeros(places.shape, np.uint64)
    hashes[is_inside] = vectors.stem_hashes[vectors.tokens[places[is_inside]]]
    return hashes


def _classes(hashes: Array, lists: tuple[str, ...]) -> Array:
    """The list that holds each stem, or `len(lists)`."""
    return _lexicon(lists).look_up(hashes).astype(np.intp)


@cache
def _lexicon(lists: tuple[str, ...]) -> Lexicon:
    classes = {stem_hash(word): number for number, words in enumerate(lists) for word in words.split()}
    return Lexicon.of(np.array(list(classes), np.uint64), np.array([*classes.values(), len(lists)]))

"""Words that name a concept only in some company: the metal lead, not "lead to" or "the lead author"."""

from functools import cache
from typing import NamedTuple

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.terms import Matches
from medgist.shared.words.keys import key_of, pieces_of
from medgist.shared.words.spelling import stem_hash
from medgist.shared.words.tokens import Tokens

# A word, and the words of which its sentence must hold one.
_CUES = {
    "lead": "pb cadmium mercury arsenic zinc copper metal paint poisoning exposure exposed contamination pipe gasoline "
    "acetate blood level concentration toxicity soil water dust",
    "mole": "rodent shrew burrow insectivore",
    "bear": "grizzly polar wolf hibernation wildlife ursus",
    "seal": "harbor marine pinniped pup whale phoca",
    "fall": "risk elderly older injury fracture prevention balance gait hip accidental",
    "translation": "mrna ribosome ribosomal protein transcription initiation codon",
    "arm": "leg hand upper shoulder forearm limb left right pain muscle elbow",
    "back": "pain injury muscle spine lumbar skin",
}
_NOT_BEFORE = "to author researcher investigator compound time up"
# A word, and the words after which and before which it is a figure of speech.
_IDIOMS = {
    "hand": ("other one at by", "over out"),
    "light": ("shed new", "of on"),
    "face": ("we they who to will may often still", "a an the of to value validity"),
    "head": ("department", "of to"),
}


class _Rule(NamedTuple):
    cues: Array  # stems; if there are any, the sentence must hold one
    not_after: Array
    not_before: Array


@cache
def _rules() -> dict[int, _Rule]:
    listed = {word: (cues, "", _NOT_BEFORE) for word, cues in _CUES.items()}
    listed |= {word: ("", *around) for word, around in _IDIOMS.items()}
    return {
        key_of(pieces_of(word))[0]: _Rule(*(np.array([*map(stem_hash, each.split())], np.uint64) for each in lists))
        for word, lists in listed.items()
    }


def without_other_senses(matches: Matches, tokens: Tokens) -> Matches:
    rules = _rules()
    keys = tokens.keys[matches.starts]
    doubtful = (keys[:, None] == np.array(list(rules), np.uint64)).any(axis=1) & (matches.ends - matches.starts == 1)
    if not doubtful.any():
        return matches
    words = tokens.stem_hashes[tokens.stem_numbers]
    cued: dict[tuple[int, int], bool] = {}
    kept = ~doubtful
    for place in np.flatnonzero(doubtful):
        start, key = matches.starts[place], int(keys[place])
        row = int(np.searchsorted(tokens.row_starts, start, side="right")) - 1
        row_start, row_end = tokens.row_starts[row : row + 2]
        cues, not_after, not_before = rules[key]
        if (row, key) not in cued:
            cued[row, key] = not len(cues) or bool((words[row_start:row_end, None] == cues).any())
        is_idiom = (start > row_start and words[start - 1] in not_after) or (
            start + 1 < row_end and words[start + 1] in not_before
        )
        kept[place] = cued[row, key] and not is_idiom
    return Matches(*(values[kept] for values in matches))

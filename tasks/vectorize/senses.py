"""Words that name a concept only in some company: the metal lead, not "lead to" or "the lead author"."""

from functools import cache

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
_NOT_BEFORE = ("to", "author", "researcher", "investigator", "compound", "time", "up")


@cache
def _rules() -> tuple[dict[int, Array], Array]:
    def hashes(words: list[str] | tuple[str, ...]) -> Array:
        return np.array([stem_hash(word) for word in words], np.uint64)

    return {key_of(pieces_of(word))[0]: hashes(cues.split()) for word, cues in _CUES.items()}, hashes(_NOT_BEFORE)


def without_other_senses(matches: Matches, tokens: Tokens) -> Matches:
    cues, not_before = _rules()
    keys = tokens.keys[matches.starts]
    doubtful = (keys[:, None] == np.array(list(cues), np.uint64)).any(axis=1) & (matches.ends - matches.starts == 1)
    if not doubtful.any():
        return matches
    words = tokens.stem_hashes[tokens.stem_numbers]
    cued: dict[tuple[int, int], bool] = {}
    kept = ~doubtful
    for place in np.flatnonzero(doubtful):
        start, key = matches.starts[place], int(keys[place])
        row = int(np.searchsorted(tokens.row_starts, start, side="right")) - 1
        row_start, row_end = tokens.row_starts[row : row + 2]
        if (row, key) not in cued:
            cued[row, key] = bool((words[row_start:row_end, None] == cues[key]).any())
        kept[place] = cued[row, key] and not (start + 1 < row_end and words[start + 1] in not_before)
    return Matches(*(values[kept] for values in matches))

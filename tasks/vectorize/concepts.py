"""MeSH concepts by longest match, with the article's own abbreviations standing for their long forms."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.terms import Matches
from medgist.shared.vectors import ABBREVIATION_MATCH, ACRONYM, CAPITALIZED, Mentions
from medgist.shared.vocabulary import Vocabulary
from medgist.shared.words.tokens import SHORT_ACRONYM, Tokens, count_tokens
from medgist.tasks.vectorize.abbreviations import find_definitions
from medgist.tasks.vectorize.senses import without_other_senses


class _Abbreviation(NamedTuple):
    start: int  # of the short form, where it is defined
    spelling: list[int]
    concepts: list[int]
    overrules: bool  # MeSH lists the short form in another sense


def find_concepts(
    rows: Sequence[str], tokens: Tokens, opening_rows: int, vocabulary: Vocabulary
) -> tuple[Mentions, Mentions]:
    """The longest matches, and the others. What the `opening_rows` define holds for the title too."""
    matches = without_other_senses(vocabulary.terms.find_all(tokens), tokens)
    # MS is not "ms", nor Ca "CA".
    spellings = tokens.keys + (tokens.shapes & (ACRONYM | CAPITALIZED))
    if abbreviations := _abbreviations(rows, tokens, spellings, matches):
        uses = _uses(abbreviations, spellings, tokens.row_starts[1], tokens.row_starts[opening_rows])
        matches, is_longest = _with_abbreviations(matches, uses, len(spellings))
    else:
        is_longest = _longest(matches)
    mentions = Mentions(
        concepts=matches.concepts.astype(np.int32),
        rows=(np.searchsorted(tokens.row_starts, matches.starts, side="right") - 1).astype(np.int32),
        starts=matches.starts.astype(np.int32),
        ends=matches.ends.astype(np.int32),
        qualities=matches.qualities.astype(np.int16),
    )
    return mentions.where(is_longest), mentions.where(~is_longest)


def _longest(matches: Matches) -> Array:
    """Reading from the left, the longest match that begins after the last one taken."""
    starts, ends = matches.starts.tolist(), matches.ends.tolist()
    taken = []
    reached = 0
    for place, start in enumerate(starts):
        if start >= reached:
            taken.append(place)
            reached = ends[place]
    is_taken = np.zeros(len(starts), bool)
    is_taken[taken] = True
    return is_taken


def _abbreviations(rows: Sequence[str], tokens: Tokens, spellings: Array, matches: Matches) -> list[_Abbreviation]:
    starts, ends, concepts = matches.starts.tolist(), matches.ends.tolist(), matches.concepts.tolist()

    def concepts_within(start: int, end: int) -> list[int]:
        found = []
        for place in range(bisect_left(starts, start), bisect_left(starts, end)):
            if starts[place] >= start and ends[place] <= end:
                found.append(concepts[place])
                start = ends[place]
        return found

    abbreviations = []
    for text, row_start in zip(rows, tokens.row_starts.tolist(), strict=False):
        if not (("(" in text or "[" in text) and (definitions := list(find_definitions(text)))):
            continue
        places = _token_places(text, row_start, [edge for each in definitions for edge in (*each.short, *each.long)])
        for short, long in definitions:
            start, end = places[short[0]], places[short[1]]
            meant, listed = concepts_within(places[long[0]], places[long[1]]), concepts_within(start, end)
            # A long acronym that MeSH lists is seldom ambiguous, while authors vary its long form.
            if start < end <= len(spellings) and not (
                listed and short[1] - short[0] > SHORT_ACRONYM and len(meant) != 1
            ):
                overrules = bool(listed) and not set(listed) & set(meant)
                abbreviations.append(_Abbreviation(start, spellings[start:end].tolist(), meant, overrules))
    return abbreviations


def _token_places(text: str, first_token: int, characters: list[int]) -> dict[int, int]:
    """The token at each of some character positions, which stand at the edges of words."""
    places = {}
    counted = 0
    for character in sorted(set(characters)):
        first_token += count_tokens(text[counted:character])
        places[character], counted = first_token, character
    return places


def _uses(
    abbreviations: list[_Abbreviation], spellings: Array, title_end: int, opening_end: int
) -> list[tuple[int, _Abbreviation]]:
    """Each place where a short form stands, with the latest definition before it."""
    by_first_token = defaultdict(list)
    for abbreviation in sorted(abbreviations, key=lambda each: (-len(each.spelling), -each.start)):
        by_first_token[abbreviation.spelling[0]].append(abbreviation)
    firsts = np.array(sorted(by_first_token), np.uint64)
    places = np.flatnonzero(firsts[np.searchsorted(firsts, spellings) % len(firsts)] == spellings)
    uses = []
    for place, first in zip(places.tolist(), spellings[places].tolist(), strict=True):
        for abbreviation in by_first_token[first]:
            spelling = abbreviation.spelling
            holds = abbreviation.start <= place or (place < title_end and abbreviation.start < opening_end)
            if holds and (len(spelling) == 1 or spellings[place : place + len(spelling)].tolist() == spelling):
                uses.append((place, abbreviation))
                break
    return uses


def _with_abbreviations(
    matches: Matches, uses: list[tuple[int, _Abbreviation]], token_count: int
) -> tuple[Matches, Array]:
    short, overruled = np.zeros(token_count + 1, np.int32), np.zeros(token_count + 1, np.int32)
    added = []
    for start, abbreviation in uses:
        end = start + len(abbreviation.spelling)
        short[start + 1 : end + 1] = 1
        if abbreviation.overrules:
            overruled[start + 1 : end + 1] = 1
        # Beside its long form, the short form is no second mention.
        if start != abbreviation.start:
            added += [(start, end, concept, ABBREVIATION_MATCH) for concept in abbreviation.concepts]
    short, overruled = short.cumsum(), overruled.cumsum()
    # A longer term around a short form stays ("HIV infections"), unless it has the short form in another sense.
    is_short_form = short[matches.ends] - short[matches.starts] == matches.ends - matches.starts
    kept = ~is_short_form & (overruled[matches.ends] == overruled[matches.starts])
    matches = Matches(*(values[kept] for values in matches))
    is_longest = _longest(matches)

    new = np.fromiter(chain.from_iterable(added), np.int64).reshape(-1, 4).T
    taken_ends = np.append(0, matches.ends[is_longest])
    is_free = taken_ends[np.searchsorted(matches.starts[is_longest], new[1])] <= new[0]
    merged = [np.concatenate(pair) for pair in zip((*matches, is_longest), (*new, is_free), strict=True)]
    order = np.argsort(merged[0], kind="stable")
    return Matches(*(values[order] for values in merged[:4])), merged[4][order]

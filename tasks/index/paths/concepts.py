"""The concept path: the concepts that a text names, ranked by MMI, and the headings that they stand for."""

import numpy as np

from medgist.shared.arrays import Array, spans
from medgist.shared.options import Options
from medgist.shared.vectors import ENTRY_TERM_MATCH, NAME_MATCH
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.mmi import mmi_scores
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.paths.classifier import highest
from medgist.tasks.index.postings import locate
from medgist.tasks.index.records import SIGNPOSTS, Signal, SubDocument, Suggestions, run_starts
from medgist.tasks.index.tables import Names
from medgist.tasks.index.terms import CONCEPT, KIND_BITS, TITLE_WORD, WORD, as_kind, broader, keys_of

MOST_ASSOCIATED = 80
MOST_SCATTERED = 200
LEAST_NAME_SHARE = 0.3
_SURE_AFTER = 4  # mentions in the body, after which a concept's associations count in full


def suggest(part: SubDocument, options: Options, indexer: Indexer) -> Suggestions:
    named = Named(part, indexer.vocabulary)
    signals = {"score": named.ranked()}
    if options.indexer == "learned":
        signals |= named.tallies() | _associated(named, part, indexer)
        if part.zone == "opening":
            signals |= named.details()
        if part.zone == "opening" or part.zone in SIGNPOSTS:
            shares = name_shares(part, indexer.row_of[named.headings], indexer.tables.names)
            signals |= {name: indexer.signal(*found) for name, found in shares.items()}
    return Suggestions(signals)


class Named:
    """The distinct concepts of a sub-document, rising, and so with the descriptors first."""

    def __init__(self, part: SubDocument, vocabulary: Vocabulary) -> None:
        self._part, self._vocabulary = part, vocabulary
        self._order = part.mentions.concepts.argsort(kind="stable")
        ordered = part.mentions.concepts[self._order]
        self._firsts = run_starts(ordered)
        self.concepts = ordered[self._firsts]
        self.headings = self.concepts[: self.concepts.searchsorted(vocabulary.descriptor_count)]
        self.counts = self._each(np.add, np.ones(len(ordered), np.float32))
        self._in_title = part.mentions.rows[self._order[self._firsts]] == 0
        self._below, self._above = broader(self.concepts, vocabulary)
        self._is_mapped = self._below >= len(self.headings)

    def ranked(self) -> Signal:
        """MMI scores from 0 to 1. A supplementary concept's goes to its mapped headings."""
        depths = np.ones(len(self.concepts))
        depths[: len(self.headings)] = self._vocabulary.depths[self.headings]
        qualities = self._each(np.add, self._part.mentions.qualities.astype(np.float32)) / self.counts
        scores = mmi_scores(self.counts, qualities, depths, self._in_title) / 1000
        return Signal.reduced(
            np.concatenate([self.headings, self._above[self._is_mapped]]),
            np.concatenate([scores[: len(self.headings)], scores[self._below[self._is_mapped]]]),
        )

    def tallies(self) -> dict[str, Signal]:
        """How often each heading is named: itself, inside a longer term, by a substance under it, or by a child."""
        nested = self._nested(np.ones(len(self._part.nested), bool))
        return {
            "count": self._own(self.counts),
            "nested": nested,
            "mapped": self._from_below(self._is_mapped),
            "narrower": self._from_below(~self._is_mapped),
        }

    def details(self) -> dict[str, Signal]:
        """Where and how each heading is named."""
        mentions, rows = self._part.mentions, self._part.rows
        places = rows.searchsorted(mentions.rows) / len(rows)
        below_title = self._in_title[self._below]
        return {
            "title": self._own(self._in_title),
            "title_nested": self._nested(self._part.nested.rows == 0),
            "title_mapped": self._from_below(self._is_mapped & below_title),
            "title_narrower": self._from_below(~self._is_mapped & below_title),
            "by_name": self._own(self._each(np.maximum, mentions.qualities == NAME_MATCH)),
            "abbreviated": self._own(self._each(np.maximum, mentions.qualities < ENTRY_TERM_MATCH)),
            "length": self._own(self._each(np.maximum, mentions.ends - mentions.starts)),
            "early": self._own(1 - self._each(np.minimum, places)),
            "late": self._own(self._each(np.maximum, places)),
        }

    def _each(self, combine: np.ufunc, values: Array) -> Array:
        """Combine a value for each mention into one for each concept."""
        return combine.reduceat(values[self._order], self._firsts)

    def _own(self, values: Array) -> Signal:
        return Signal.of(self.headings, values[: len(self.headings)])

    def _nested(self, chosen: Array) -> Signal:
        concepts = self._part.nested.concepts
        headings = concepts[chosen & (concepts < self._vocabulary.descriptor_count)]
        return Signal.reduced(headings, np.ones(len(headings), np.float32))

    def _from_below(self, chosen: Array) -> Signal:
        return Signal.reduced(self._above[chosen], self.counts[self._below[chosen]])


def name_shares(part: SubDocument, named_rows: Array, names: Names) -> dict[str, tuple[Array, Array]]:
    """How much of each heading's name the text holds, in any order, as rows of the tables and shares.

    The names of the headings that are mentioned count as text: "cancer of the lung" so holds all of Lung Neoplasms.
    """
    kinds = part.terms & KIND_BITS
    words, title_words = part.terms[kinds == WORD], as_kind(part.terms[kinds == TITLE_WORD], WORD)
    implied = np.sort(names.words[spans(names.starts, named_rows)[1]])
    implied = implied[run_starts(implied)]
    implied = implied[~locate(words, implied)[0]]
    owners, rows, shares = names.by_word.look_up(np.concatenate([words, implied, title_words]))
    literal_end, wide_end = owners.searchsorted([len(words), len(words) + len(implied)]).tolist()
    wide = np.bincount(rows[:wide_end], shares[:wide_end], len(names.starts) - 1)
    best = highest(wide, MOST_SCATTERED, above=LEAST_NAME_SHARE)
    slots = np.full(len(wide), len(best), np.int16)
    slots[best] = np.arange(len(best))

    def shares_in(postings: slice) -> Array:
        return np.bincount(slots.take(rows[postings]), shares[postings], len(best) + 1)[:-1]

    return {
        "name_share": (best, wide[best]),
        "literal_share": (best, shares_in(slice(literal_end))),
        "title_share": (best, shares_in(slice(wide_end, None))),
    }


def _associated(named: Named, part: SubDocument, indexer: Indexer) -> dict[str, Signal]:
    """The headings that indexers chose for other articles that name these concepts."""
    keys = keys_of(indexer.vocabulary.codes[named.concepts], CONCEPT)
    owners, rows, chances = indexer.tables.habits.associations.look_up(keys)
    chances = chances.astype(np.float32)
    if part.zone != "opening":
        chances *= np.minimum(named.counts[owners] / _SURE_AFTER, 1)
    total = Signal.reduced(rows, chances).best(MOST_ASSOCIATED)
    signals = {"associated": indexer.signal(total.headings, total.values)}
    if part.zone == "opening":
        best = Signal.reduced(rows, chances, np.maximum).best(MOST_ASSOCIATED)
        signals["best_associated"] = indexer.signal(best.headings, best.values)
    return signals

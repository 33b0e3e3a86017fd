"""The sentences that support a heading."""

import numpy as np

from medgist.shared.arrays import Array, spans
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.postings import locate
from medgist.tasks.index.records import ZONES, Cues
from medgist.tasks.index.terms import CONCEPT, WORD, broader, keys_of

MOST_SENTENCES = 3
LEAST_ASSOCIATION = 0.35  # P(heading | concept), for the concept to count as its evidence
LEAST_NAME_SHARE = 0.7  # of a heading's name, for a sentence that holds its words apart
LEAST_OPENING_SHARE = 0.58  # likewise, for a sentence of the opening: "postprandial" for Postprandial Period

# How directly a sentence supports a heading. Indirect support is cited only for want of direct support.
NAMED, NESTED, NARROWER, SCATTERED, ASSOCIATED, PARTIAL = range(6)
_PREFERENCE = ("opening", "results", "discussion", "methods", "captions", "introduction")
_SUBJECT_PREFERENCE = ("opening", "methods", "results", "captions", "discussion", "introduction")
_RANK_OF_ZONE = np.array([[order.index(zone) for zone in ZONES] for order in (_PREFERENCE, _SUBJECT_PREFERENCE)])

Found = tuple[Array, Array, int]  # headings, rows, and how directly


class Evidence:
    def __init__(self, article: Article, vectors: Vectors, cues: Cues, indexer: Indexer) -> None:
        self._article, self._vectors, self._cues, self._indexer = article, vectors, cues, indexer
        self._mentions = vectors.mentions.where(cues.zones[vectors.mentions.rows] >= 0)

    def naming(self, concept: int) -> tuple[str, ...]:
        rows = np.unique(self._mentions.rows[self._mentions.concepts == concept])
        rows = rows[_RANK_OF_ZONE[0, self._cues.zones[rows]].argsort(kind="stable")]
        return tuple(self._article.rows[row].id for row in rows[:MOST_SENTENCES].tolist())

    def for_headings(self, headings: Array) -> list[tuple[str, ...]]:
        """Up to three sentence ids for each heading, the best first."""
        rules, cues, mentions, nested = self._indexer.rules, self._cues, self._mentions, self._vectors.nested
        # A match of "aged" or "turkey" says nothing, so the rules alone speak for check tags and places.
        by_rule = rules.is_tag[headings] | rules.is_place[headings]
        best = self._best(
            headings[by_rule],
            [
                (cues.headings[cues.stated], cues.rows[cues.stated], NAMED),
                (cues.headings, cues.rows, NESTED),
                (*self._above(cues.headings, cues.rows, rules.is_place[cues.headings]), NARROWER),
            ],
            _RANK_OF_ZONE[1],
        )
        direct = [(mentions.concepts, mentions.rows, NAMED), (nested.concepts, nested.rows, NESTED)]
        narrower = (*self._above(mentions.concepts, mentions.rows), NARROWER)
        best |= self._best(headings[~by_rule], [*direct, narrower], _RANK_OF_ZONE[0])
        lacking = np.array([heading for heading in headings[~by_rule].tolist() if heading not in best], np.int32)
        if len(lacking):
            best |= self._best(lacking, [*self._scattered(lacking), self._associated()], _RANK_OF_ZONE[0])
        rows = self._article.rows
        return [tuple(rows[row].id for row in best.get(heading, ())) for heading in headings.tolist()]

    def _best(self, wanted: Array, found: list[Found], rank_of_zone: Array) -> dict[int, list[int]]:
        headings = np.concatenate([headings for headings, _, _ in found])
        rows = np.concatenate([rows for _, rows, _ in found])
        levels = np.repeat([level for _, _, level in found], [len(rows) for _, rows, _ in found])
        kept = locate(np.sort(wanted), headings)[0] & (self._cues.zones[rows] >= 0)
        headings, rows, levels = headings[kept], rows[kept], levels[kept]
        order = np.lexsort((rows, rank_of_zone[self._cues.zones[rows]], levels))
        best: dict[int, list[int]] = {}
        weakest: dict[int, int] = {}
        for heading, row, level in zip(*(each[order].tolist() for each in (headings, rows, levels)), strict=True):
            chosen = best.setdefault(heading, [])
            if (
                len(chosen) < MOST_SENTENCES
                and row not in chosen
                and level <= weakest.setdefault(heading, max(level, NESTED))
            ):
                chosen.append(row)
        return best

    def _above(self, concepts: Array, rows: Array, chosen: Array | None = None) -> tuple[Array, Array]:
        if chosen is not None:
            concepts, rows = concepts[chosen], rows[chosen]
        owners, headings = broader(concepts, self._indexer.vocabulary)
        return headings, rows[owners]

    def _scattered(self, headings: Array) -> list[Found]:
        """Sentences that hold most of a heading's name, in any order; and those of the opening that hold over half."""
        names, vectors = self._indexer.tables.names, self._vectors
        owners, positions = spans(names.starts, self._indexer.row_of[headings])
        words, columns = np.unique(names.words[positions], return_inverse=True)
        shares = np.zeros((len(words), len(headings)), np.float32)
        shares[columns, owners] = names.shares[positions]
        is_word, places = locate(words, keys_of(vectors.stem_hashes, WORD))
        column_of_stem = np.full(len(is_word), len(words))
        column_of_stem[is_word] = places
        held = np.zeros((vectors.row_count, len(words) + 1), np.float32)
        held[vectors.token_rows, column_of_stem[vectors.tokens]] = 1
        held_shares = held[:, :-1] @ shares
        rows, owners = (held_shares >= LEAST_OPENING_SHARE).nonzero()
        most, early = held_shares[rows, owners] >= LEAST_NAME_SHARE, self._cues.zones[rows] == 0
        return [(headings[owners[most]], rows[most], SCATTERED), (headings[owners[early]], rows[early], PARTIAL)]

    def _associated(self) -> Found:
        """Sentences of the opening that name a concept for which indexers often choose the heading."""
        indexer = self._indexer
        mentions = self._mentions.where(self._cues.zones[self._mentions.rows] == 0)
        keys = keys_of(indexer.vocabulary.codes[mentions.concepts], CONCEPT)
        owners, rows, chances = indexer.tables.habits.associations.look_up(keys)
        strong = chances >= LEAST_ASSOCIATION
        return indexer.heading_of[rows[strong]], mentions.rows[owners[strong]], ASSOCIATED

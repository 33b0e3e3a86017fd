"""Finding a text's nearest citations in two steps, so that a query's work is bounded whatever the index's size.

The best postings of the text's weightiest terms give a shortlist. Each citation on it is then scored exactly, over all
its terms.
"""

from pathlib import Path
from typing import Self

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.store import open_store
from medgist.tasks.index.citations.identity import Identity
from medgist.tasks.index.citations.layout import DTYPES, FORMAT, Tables
from medgist.tasks.index.citations.pmra import eliteness, idf, keyed

NEIGHBOURS = 15
# Tuned on training articles.
QUERY_TERMS = 64
SHORTLIST_PER_NEIGHBOUR = 6
POSTINGS_READ_SHARE = 0.3  # of the number of citations, within these bounds
POSTINGS_READ = (15_000, 500_000)
POSTINGS_PER_SHORTLISTED = 500  # a larger index gets a longer shortlist
# A departure from pmra, which was fitted to abstracts: at a section's true length, its commonest word would outweigh
# all the others.
LONGEST_QUERY = 100
# A citation is the article itself if they have this share of their distinct words in common, and at least this many.
SAME_SHARE = 0.75
SAME_TERMS = 15


class Neighbours(Struct, frozen=True):
    similarities: Array  # pmra, falling
    closeness: Array  # each as a share of the text's similarity to itself, 1 at most
    pmids: Array  # 0 for a citation without one
    # One entry for each heading of each neighbour.
    owners: Array  # the neighbour's position above
    codes: Array  # as in `Vocabulary.codes`
    major: Array


class CitationIndex:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.postings_read = int(np.clip(POSTINGS_READ_SHARE * len(self), *POSTINGS_READ))

    @classmethod
    def open(cls, folder: Path) -> Self:
        store = open_store(folder, FORMAT)
        return cls(Tables(**{name: store.array(name) for name in DTYPES}))

    def __len__(self) -> int:
        return len(self._tables.pmids)

    def nearest(self, hashes: Array, counts: Array, identity: Identity, k: int = NEIGHBOURS) -> Neighbours:
        """Up to k citations that share a term with the text, never the article itself. Of equals, the earlier wins."""
        tables = self._tables
        keys, counts = keyed(hashes, counts)
        elite = eliteness(counts, min(counts.sum(), LONGEST_QUERY))
        terms, known = _find(keys, tables.keys)
        keys, terms, elite = keys[known], terms[known], elite[known]
        weights = elite * idf(tables.frequencies[terms], len(self))

        size = max(k * SHORTLIST_PER_NEIGHBOUR, self.postings_read // POSTINGS_PER_SHORTLISTED)
        citations = self._shortlist(terms, weights, size)
        similarities = self._similarities(citations, keys, weights)
        order = np.lexsort((citations, -similarities))
        best = self._others(citations, order, identity, k)

        owners, places = _items(tables.heading_starts, citations[best])
        return Neighbours(
            similarities=similarities[best],
            closeness=np.minimum(similarities[best] / (weights * elite).sum(), 1),
            pmids=tables.pmids[citations[best]],
            owners=owners,
            codes=tables.heading_codes[places],
            major=tables.heading_major[places],
        )

    def _shortlist(self, terms: Array, weights: Array, size: int) -> Array:
        tables = self._tables
        weightiest = np.argsort(-weights, kind="stable")[:QUERY_TERMS]
        terms, weights = terms[weightiest], weights[weightiest]
        starts = tables.posting_starts[terms]
        depths = _share_out(self.postings_read, tables.posting_starts[terms + 1] - starts, weights**2)
        places = _ranges(starts, depths)
        if not len(places):
            return places
        # One sort of citation and score, packed in an integer, groups the postings without an array over the index.
        scaled = np.ceil(weights / weights[0] * 1023).astype(np.int64)
        packed = tables.posting_citations[places].astype(np.int64) << 32
        packed |= np.repeat(scaled, depths) * tables.posting_impacts[places]
        packed.sort()
        citations = packed >> 32
        ends = np.append(np.flatnonzero(citations[1:] != citations[:-1]), len(citations) - 1)
        scores = np.diff(np.cumsum(packed & 0xFFFFFFFF)[ends], prepend=0)
        ranking = (-scores << 32) | citations[ends]
        return (np.partition(ranking, size)[:size] if len(ranking) > size else ranking) & 0xFFFFFFFF

    def _similarities(self, citations: Array, keys: Array, weights: Array) -> Array:
        tables = self._tables
        owners, places = _items(tables.term_starts, citations)
        theirs = tables.term_keys[places]
        # Most of their terms are not the text's, and a table of 16 bits says so faster than a search.
        possible = np.zeros(1 << 16, bool)
        possible[keys.astype(np.uint16)] = True
        kept = np.flatnonzero(possible[theirs.astype(np.uint16)])
        terms, shared = _find(theirs[kept], keys)
        kept = kept[shared]
        elite = eliteness(tables.term_counts[places[kept]], tables.lengths[citations][owners[kept]])
        return np.bincount(owners[kept], elite * weights[terms[shared]], len(citations))

    def _others(self, citations: Array, order: Array, identity: Identity, k: int) -> Array:
        """The first k of `order` that are not the article itself."""
        chosen = order[:0]
        for start in range(0, len(order), k + 1):
            batch = order[start : start + k + 1]
            chosen = np.append(chosen, batch[~self._are_same(citations[batch], identity)])
            if len(chosen) >= k:
                break
        return chosen[:k]

    def _are_same(self, citations: Array, identity: Identity) -> Array:
        tables = self._tables
        owners, places = _items(tables.term_starts, citations)
        shared = np.bincount(owners, _find(tables.term_keys[places], identity.terms)[1], len(citations))
        larger = np.maximum(np.bincount(owners, minlength=len(citations)), len(identity.terms))
        same = shared >= np.maximum(SAME_SHARE * larger, SAME_TERMS)
        if identity.pmid:
            same |= tables.pmids[citations] == identity.pmid
        if identity.title:
            same |= tables.titles[citations] == identity.title
        return same


def _share_out(budget: int, needs: Array, claims: Array) -> Array:
    """Divide the budget in proportion to the claims. What one does not need goes to the others."""
    if needs.sum() <= budget:
        return needs
    claims = np.maximum(claims, claims.max() * 1e-9)
    order = np.argsort(needs / claims, kind="stable")
    # The rate at which the rest is shared, once the first i in that order are served in full.
    served = np.cumsum(needs[order]) - needs[order]
    rates = (budget - served) / np.cumsum(claims[order][::-1])[::-1]
    return np.minimum(needs, np.ceil(rates.max() * claims)).astype(np.int64)


def _find(wanted: Array, rising: Array) -> tuple[Array, Array]:
    """Where each wanted value is, and whether it is there at all."""
    if not len(rising):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    places = np.minimum(np.searchsorted(rising, wanted), len(rising) - 1)
    return places, rising[places] == wanted


def _items(starts: Array, entries: Array) -> tuple[Array, Array]:
    """For each item of these entries: its entry's position among them, and its own place."""
    sizes = starts[entries + 1] - starts[entries]
    return np.repeat(np.arange(len(entries)), sizes), _ranges(starts[entries], sizes)


def _ranges(starts: Array, sizes: Array) -> Array:
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)

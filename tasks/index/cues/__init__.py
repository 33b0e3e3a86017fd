"""The rules that find check tags and places in a text. The merge weighs what they find; post-processing cites it."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import ACRONYM, Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.shared.words import stem_hash
from medgist.tasks.index.cues import tags
from medgist.tasks.index.cues.ages import age_tags
from medgist.tasks.index.cues.places import are_settings
from medgist.tasks.index.postings import Postings, locate
from medgist.tasks.index.records import Cues


class Rules:
    """The rules, in the numbers of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.tag = {ui: heading for ui in tags.CHECK_TAGS if (heading := vocabulary.concept(ui)) is not None}
        self.is_tag = self._mask(tags.CHECK_TAGS)
        self.common_tags = self._mask((tags.HUMANS, tags.ANIMALS, tags.MALE, tags.FEMALE, *tags.AGE_RANGES)).nonzero()[
            0
        ]
        self.is_place = vocabulary.under("Z")
        self._is_age = self._mask(tuple(tags.AGE_RANGES))
        self._is_beast = self._mask((tags.ANIMALS, *tags.SPECIES))
        self.species = np.full(len(vocabulary), -1, np.int32)  # the tag of each strain: Rats for "Rats, Wistar"
        for ui in tags.SPECIES:
            for tree in vocabulary.tree_numbers(self.tag[ui]) if ui in self.tag else ():
                self.species[vocabulary.under(tree).nonzero()[0]] = self.tag[ui]
        self._triggers = self._trigger_table()
        self._reagent_words = _hashes(tags.REAGENT_WORDS)
        self._age_words = _hashes("age aged old older")

    def find(self, article: Article, vectors: Vectors, zones: Array) -> Cues:
        scanned = zones >= 0
        headings, found_rows = self._subjects(vectors, scanned)
        # Rats can be adult or six weeks old, but the age groups are for people.
        about_beasts = np.zeros(vectors.row_count, bool)
        about_beasts[found_rows[self._is_beast[headings]]] = True
        about_people = np.zeros(vectors.row_count, bool)
        about_people[found_rows[headings == self.tag.get(tags.HUMANS)]] = True
        may_tell_age = scanned & (about_people if about_beasts.sum() > about_people.sum() else ~about_beasts)
        kept = ~self._is_age[headings] | may_tell_age[found_rows]
        ages, age_rows = self._ages(article, vectors, may_tell_age)
        places, place_rows, addresses = self._places(article, vectors, scanned)
        headings = np.concatenate([ages, headings[kept], places]).astype(np.int32)
        found_rows = np.concatenate([age_rows, found_rows[kept], place_rows]).astype(np.int32)
        return Cues(headings, found_rows, np.arange(len(headings)) < len(ages), addresses, zones)

    def _subjects(self, vectors: Vectors, scanned: Array) -> tuple[Array, Array]:
        """Tags from trigger words and from the names of strains, with their rows."""
        is_trigger = locate(self._triggers.keys, vectors.stem_hashes)[0]
        words = (is_trigger[vectors.tokens] & (vectors.shapes & ACRONYM == 0)).nonzero()[0]
        owners, triggered, _ = self._triggers.look_up(vectors.stem_hashes[vectors.tokens[words]])
        mentions = vectors.mentions
        named = self.species[mentions.concepts]
        is_strain = (named >= 0) & (mentions.ends - mentions.starts > 1)
        headings = np.concatenate([triggered, named[is_strain]])
        positions = np.concatenate([words[owners], mentions.starts[is_strain]])
        around = np.minimum(np.maximum(positions[:, None] + (-1, 1, 2), 0), len(vectors.tokens) - 1)
        is_reagent = locate(self._reagent_words, vectors.stem_hashes)[0][vectors.tokens[around]].any(axis=1)
        rows = vectors.token_rows[positions]
        kept = scanned[rows] & ~(is_reagent & self._is_beast[headings])
        return headings[kept], rows[kept]

    def _ages(self, article: Article, vectors: Vectors, scanned: Array) -> tuple[list[int], list[int]]:
        rows = vectors.token_rows[locate(self._age_words, vectors.stem_hashes)[0][vectors.tokens]]
        found = [
            (self.tag[ui], row)
            for row in sorted(set(rows[scanned[rows]].tolist()))
            for ui in age_tags(article.rows[row].text)
            if ui in self.tag
        ]
        return [heading for heading, _ in found], [row for _, row in found]

    def _places(self, article: Article, vectors: Vectors, scanned: Array) -> tuple[Array, Array, Array]:
        mentions = vectors.mentions
        is_descriptor = mentions.concepts < len(self.is_place)
        places = mentions.where(
            scanned[mentions.rows] & is_descriptor & self.is_place[mentions.concepts * is_descriptor]
        )
        valid = are_settings(article, vectors, places)
        addresses = sorted(set(places.concepts.tolist()) - set(places.concepts[valid].tolist()))
        return places.concepts[valid], places.rows[valid], np.array(addresses, np.int32)

    def _mask(self, uis: tuple[str, ...]) -> Array:
        mask = np.zeros(self.vocabulary.descriptor_count, bool)
        mask[[self.tag[ui] for ui in uis if ui in self.tag]] = True
        return mask

    def _trigger_table(self) -> Postings:
        table = {
            key: [self.tag[ui] for ui in uis if ui in self.tag]
            for words, uis in tags.TRIGGER_WORDS.items()
            for key in _hashes(words).tolist()
        }
        keys = sorted(table)
        targets = np.array([heading for key in keys for heading in table[key]], np.int32)
        starts = np.cumsum([0, *(len(table[key]) for key in keys)])
        return Postings(np.array(keys, np.uint64), starts, targets, np.ones(len(targets)))


def _hashes(words: str) -> Array:
    return np.array(sorted({stem_hash(word) for word in words.split()}), np.uint64)

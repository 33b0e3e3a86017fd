"""An article as the learned ranker reads it. Each view is made once, when first used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.shared.words.tokens import read_tokens
from medgist.tasks.rank.learned.cues import CUES, OPENINGS, cue_counts, openings
from medgist.tasks.rank.learned.layout import Layout, flat_layout, layout_of
from medgist.tasks.rank.learned.phrases import Phrases, phrases_of
from medgist.tasks.rank.learned.punctuation import punctuation_of
from medgist.tasks.vectorize.counts import Counts, word_counts


@dataclass(frozen=True)
class Reading:
    article: Article
    vectors: Vectors
    idf: Array  # for each stem
    reads_layout: bool  # if not, headings and paragraphs are ignored

    @cached_property
    def words(self) -> Counts:
        return word_counts(self.vectors)

    @cached_property
    def units(self) -> Counts:
        """The rows as TF·IDF vectors of length 1."""
        return self.words.unit_rows(self.idf)

    @cached_property
    def phrases(self) -> Phrases:
        return phrases_of(self.vectors)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.article) if self.reads_layout else flat_layout(len(self.article.sentences))

    @cached_property
    def punctuation(self) -> dict[str, Array]:
        return punctuation_of([sentence.text for sentence in self.article.sentences])

    @cached_property
    def cues(self) -> dict[str, Array]:
        return dict(zip(CUES, cue_counts(self.vectors).T, strict=True))

    @cached_property
    def openings(self) -> dict[str, Array]:
        return dict(zip(OPENINGS, openings(self.vectors).T, strict=True))

    @cached_property
    def heading_counts(self) -> Array:
        """For each stem, the subheadings that hold it, methods aside. Those of the results often state findings."""
        sections = (each for each in self.article.sections if each.kind not in ("methods", "caption"))
        headings = {heading for section in sections for heading in section.path[1:] if self.reads_layout}
        tokens = read_tokens([" ".join(headings)])
        hashes = np.sort(tokens.stem_hashes[tokens.stem_numbers])
        own = self.vectors.stem_hashes
        return np.searchsorted(hashes, own, "right") - np.searchsorted(hashes, own, "left")

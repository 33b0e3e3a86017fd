"""A summary in the making: which sentences it holds, and whether another may join them."""

import numpy as np

from medgist.shared.article import Article
from medgist.tasks.assemble.length import Length
from medgist.tasks.assemble.similarity import Similarity
from medgist.tasks.rank.ranking import DECIMALS


class Draft:
    def __init__(self, article: Article, length: Length, similarity: Similarity | None, threshold: float) -> None:
        """Without a `similarity`, nothing but a repeated sentence is redundant."""
        self.positions: list[int] = []  # in the order taken
        self.words_left = length.words
        self._sentences = article.sentences
        self._length = length
        self._similarity = similarity
        self._threshold = threshold
        self._texts: set[str] = set()
        self.redundant = np.zeros(len(article.sentences), bool)

    @property
    def is_full(self) -> bool:
        return len(self.positions) >= self._length.sentences or self.words_left <= 0

    def size_of(self, position: int) -> int:
        """In words."""
        return len(self._sentences[position].text.split())

    def holds(self, position: int) -> bool:
        """Whether this sentence is taken already, here or from another place in the article."""
        return self._sentences[position].text.casefold() in self._texts

    def take(self, position: int) -> None:
        self.positions.append(position)
        self.words_left -= self.size_of(position)
        self._texts.add(self._sentences[position].text.casefold())
        if self._similarity and not self.is_full:
            self.redundant |= np.round(self._similarity.to(position), DECIMALS) >= self._threshold

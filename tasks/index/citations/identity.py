"""What tells that an article and an indexed citation are the same work."""

import hashlib
import unicodedata
from typing import Self

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.tasks.index.citations.pmra import count_terms

PMID_DIGITS = 18


class Identity(Struct, frozen=True):
    """Many full texts state no PMID, and MEDLINE may spell a title otherwise; any one of the three is enough."""

    pmid: int  # 0 if unknown
    title: int  # a fingerprint; 0 without a title
    terms: Array  # the keys of the words of title and abstract, rising

    @classmethod
    def of(cls, article: Article, vectors: Vectors) -> Self:
        hashes, _ = count_terms(vectors, citation_rows(article))
        return cls(pmid_of(article), title_fingerprint(article.title), np.unique(hashes.astype(np.uint32)))


def citation_rows(article: Article) -> Array | None:
    """The rows of title and abstract. An article without an abstract stands for itself whole: None."""
    rows = [row for row, kind in enumerate(article.sentence_classes, 1) if kind == "abstract"]
    return np.array([0, *rows]) if rows else None


def pmid_of(article: Article) -> int:
    """The stated PMID, else an id of digits alone, else 0."""
    return as_pmid(article.ids.get("pmid") or article.id)


def as_pmid(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) <= PMID_DIGITS else 0


def title_fingerprint(title: str) -> int:
    """Blind to case, accents, spaces and punctuation."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))
    return fingerprint(letters) if letters else 0


def fingerprint(text: str) -> int:
    """63 bits, which fit a signed integer."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1

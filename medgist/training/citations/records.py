"""What the index is built from: citations and deletions, in the order in which they were issued."""

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary, code_of
from medgist.tasks.index.citations.identity import citation_rows, fingerprint, pmid_of, title_fingerprint
from medgist.tasks.index.citations.pmra import count_terms, keyed


class Citation(Struct, frozen=True):
    work: int  # a later record of the same work replaces this one: the PMID, or a negative fingerprint
    title: int
    keys: Array
    counts: Array
    codes: Array
    major: Array


class Deletion(Struct, frozen=True):
    work: int


def citation_of(article: Article, vectors: Vectors, vocabulary: Vocabulary) -> Citation:
    """The article's title and abstract, with those of its headings that the vocabulary knows."""
    headings = article.labels.mesh
    by_ui = vocabulary.concepts_of(np.array([code_of(heading.ui) or 0 for heading in headings])).tolist()
    major: dict[int, bool] = {}
    for heading, known in zip(headings, by_ui, strict=True):
        concept = known if known >= 0 else vocabulary.find(heading.name or heading.ui)
        if concept is not None and concept < vocabulary.descriptor_count:
            major[concept] = major.get(concept, False) or bool(heading.major)
    keys, counts = keyed(*count_terms(vectors, citation_rows(article)))
    return Citation(
        # Two articles may share an id that is no PMID, such as a file's name.
        work=pmid_of(article) or -fingerprint(f"{article.id}\n{article.title}"),
        title=title_fingerprint(article.title),
        keys=keys,
        counts=np.minimum(counts, 255).astype(np.uint8),
        codes=vocabulary.codes[list(major)],
        major=np.array(list(major.values()), bool),
    )

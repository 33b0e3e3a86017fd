"""What points to a full text's subjects without being its sentences: keywords, section headings and cited titles."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article, Section, Sentence
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.records import PARTS, SIGNPOSTS
from medgist.tasks.vectorize import vectorize

_MOST_HEADINGS = 200


def read_signposts(article: Article, vocabulary: Vocabulary) -> tuple[Vectors, Array]:
    """Vectors with a row for each signpost, and each row's place in PARTS. The title's row is empty, and has -1."""
    sections = (section for section in article.sections if section.kind not in ("abstract", "caption"))
    headings = tuple(dict.fromkeys(heading for section in sections for heading in section.path))[:_MOST_HEADINGS]
    texts = (article.keywords, headings, article.cited_titles)
    rows = tuple(Sentence("", text, 1) for kind in texts for text in kind)
    listing = Article(article.id, "", (Section("other", (), rows),), article.source)
    kinds = np.repeat([-1, *map(PARTS.index, SIGNPOSTS)], [1, *map(len, texts)])
    return vectorize(listing, vocabulary), kinds.astype(np.int8)

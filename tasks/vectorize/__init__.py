"""The stage that finds an article's words and MeSH concepts."""

import re
from itertools import takewhile

from medgist.shared.article import Article
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.shared.words.tokens import read_tokens
from medgist.tasks.vectorize.concepts import find_concepts

__all__ = ["vectorize"]

_CAPITALS = re.compile(r"[A-Z]{2,}")


def vectorize(article: Article, vocabulary: Vocabulary) -> Vectors:
    rows = _without_shouting([sentence.text for sentence in article.rows])
    tokens = read_tokens(rows)
    abstract = list(takewhile(lambda section: section.kind == "abstract", article.sections))
    opening_rows = 1 + sum(len(section.sentences) for section in abstract or article.sections[:1])
    mentions, nested = find_concepts(rows, tokens, opening_rows, vocabulary)
    return Vectors(tokens.stem_hashes, tokens.stem_numbers, tokens.shapes, tokens.row_starts, mentions, nested)


def _without_shouting(rows: list[str]) -> list[str]:
    """In a row written all in capitals, only the words that other rows capitalize too are acronyms."""
    shouts = [text.isupper() and text.count(" ") >= 2 for text in rows]
    if not any(shouts):
        return rows
    calm = (text for text, is_shouted in zip(rows, shouts, strict=True) if not is_shouted)
    acronyms = {"DNA", "HIV", "RNA", *_CAPITALS.findall(" ".join(calm))}
    return [
        _CAPITALS.sub(lambda word: word[0] if word[0] in acronyms else word[0].lower(), text) if is_shouted else text
        for text, is_shouted in zip(rows, shouts, strict=True)
    ]

"""A corpus as the summarizer learns from it and is scored on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from medgist.shared.arrays import Array
from medgist.shared.article import Article, Section, Sentence
from medgist.shared.errors import MedgistError
from medgist.shared.options.summary import Genre
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.extract.prose.sentences import split_sentences
from medgist.tasks.rank.genre import genre_of
from medgist.tasks.rank.scope import has_body
from medgist.tasks.vectorize import vectorize
from medgist.training.summarizer.alignment import Alignment

LEAST_ARTICLES = 3  # to train one ranker


@dataclass(frozen=True)
class Example:
    """An article with summaries of it: extracts, free-text references, or both."""

    article: Article
    vectors: Vectors
    genre: Genre  # as it was with its abstract
    extracts: tuple[tuple[int, ...], ...]  # as given, or else aligned from the references
    worth: Array  # of each sentence, from 0 to 1
    phrase_counts: Array | None  # without given extracts: how often the first reference uses each of its phrases

    @property
    def votes(self) -> Array:
        return _votes(self.extracts, len(self.worth))


def examples_of(articles: Iterable[Article], vocabulary: Vocabulary, warn: Callable[[str], None]) -> list[Example]:
    """Articles without a summary are left out, with one warning for them all."""
    examples, left_out = [], []
    for article in articles:
        if example := example_of(article, vocabulary):
            examples.append(example)
        else:
            left_out.append(article.id)
    wanted = '"extracts", "references", or an abstract and a body'
    if not examples:
        raise MedgistError("bad-request", f"no article of the corpus has a summary; each needs {wanted}")
    if left_out:
        warn(f"left out {len(left_out)} without {wanted}, such as {left_out[0]!r:.80}")
    return examples


def example_of(article: Article, vocabulary: Vocabulary) -> Example | None:
    """None if the article has no summary. Without labels, the abstract is taken out of it to be the reference."""
    genre = genre_of(article)
    extracts = tuple(extract for extract in article.labels.extracts if extract)
    references = tuple(text for text in article.labels.references if text.strip())
    if not extracts and not references and has_body(article):
        classes = zip(article.sentences, article.sentence_classes, strict=True)
        abstract = "\n".join(sentence.text for sentence, kind in classes if kind == "abstract")
        references = (abstract,) if abstract else ()
        article = replace(article, sections=tuple(each for each in article.sections if each.kind != "abstract"))
    if not article.sentences or not (extracts or references):
        return None

    article = replace(article, labels=replace(article.labels, extracts=extracts, references=references))
    vectors = vectorize(article, vocabulary)
    if extracts:
        return Example(article, vectors, genre, extracts, _votes(extracts, len(article.sentences)), None)
    alignments = [Alignment(vectors, vectorize(_as_article(text, article), vocabulary)) for text in references]
    aligned = tuple(extract for alignment in alignments if (extract := alignment.extract()))
    phrase_counts = np.minimum(alignments[0].phrase_counts, 255).astype(np.uint8)
    return Example(article, vectors, genre, aligned, alignments[0].worth(), phrase_counts) if aligned else None


def _votes(extracts: tuple[tuple[int, ...], ...], count: int) -> Array:
    """The share of the extracts that hold each sentence."""
    return np.mean([np.isin(np.arange(count), extract) for extract in extracts], axis=0)


def _as_article(text: str, like: Article) -> Article:
    texts = (sentence for line in text.splitlines() if line.strip() for sentence in split_sentences(line.strip()))
    section = Section("untitled", (), tuple(Sentence("", sentence, 1) for sentence in texts))
    return Article(like.id, "", (section,), like.source)

"""From ranked candidates to the headings that are shown: rules, the user's filters, major topics and evidence."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array
from medgist.shared.article import Article, Notice
from medgist.shared.options import Options
from medgist.shared.options.indexing import DEFAULT_LIMIT
from medgist.shared.result import Heading, HeadingKind, Substance
from medgist.shared.vectors import Vectors
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import SOURCES, Candidates
from medgist.tasks.postprocess.consistency import prefer_specific, with_implied
from medgist.tasks.postprocess.evidence import Evidence
from medgist.tasks.postprocess.filters import Filter, filter_of
from medgist.tasks.postprocess.substances import find_substances

__all__ = ["Indexing", "postprocess"]

LEAST_LISTED = 10  # however unsure the model is, a reviewer gets this many to choose from
MAJOR_CUT = 0.25  # tuned: on the probability of being given, and as a major topic
DIGITS = 4

_PATHS = [tuple(name for bit, name in enumerate(SOURCES) if bits >> bit & 1) for bits in range(1 << len(SOURCES))]


class Indexing(Struct, frozen=True):
    headings: tuple[Heading, ...]
    substances: tuple[Substance, ...]
    warnings: tuple[Notice, ...]


def postprocess(
    article: Article, vectors: Vectors, candidates: Candidates, options: Options, indexer: Indexer
) -> Indexing:
    wanted = filter_of(options, indexer)
    candidates = prefer_specific(with_implied(candidates, indexer.rules), wanted, indexer)
    scores = candidates.scores.astype(np.float64).round(DIGITS)
    listed = _listed(candidates, scores, wanted, options)
    recommended = scores[listed] >= candidates.cut
    major = _major(candidates, listed, recommended, indexer)
    evidence = Evidence(article, vectors, candidates.cues, indexer)
    chosen = candidates.headings[listed]
    vocabulary = indexer.vocabulary
    headings = tuple(
        map(
            Heading,
            map(vocabulary.ui, chosen.tolist()),
            map(vocabulary.name, chosen.tolist()),
            scores[listed].tolist(),
            [_kind(heading, indexer) for heading in chosen.tolist()],
            major.tolist(),
            recommended.tolist(),
            [_PATHS[bits] for bits in candidates.sources[listed].tolist()],
            evidence.for_headings(chosen),
        )
    )
    substances = find_substances(vectors, candidates, evidence, wanted, vocabulary)
    return Indexing(headings, substances, tuple(_warnings(article, candidates, options)))


def _listed(candidates: Candidates, scores: Array, wanted: Filter, options: Options) -> Array:
    order = (-scores).argsort(kind="stable")
    order = order[wanted.allowed[candidates.headings[order]]][: options.limit]
    if options.threshold is not None:
        return order[scores[order] >= options.threshold]
    if options.limit > DEFAULT_LIMIT:
        return order
    return order[: max(int((scores[order] >= candidates.floor).sum()), 0 if wanted.narrows else LEAST_LISTED)]


def _major(candidates: Candidates, listed: Array, recommended: Array, indexer: Indexer) -> Array:
    """Check tags and places are never major topics, and an article with a recommended heading has at least one."""
    headings = candidates.headings[listed]
    may_be = recommended & ~indexer.rules.is_tag[headings] & ~indexer.rules.is_place[headings]
    chances = candidates.scores[listed] * candidates.major[listed] * may_be
    return may_be & (chances >= min(MAJOR_CUT, chances.max(initial=0))) & (chances > 0)


def _kind(heading: int, indexer: Indexer) -> HeadingKind:
    if indexer.rules.is_tag[heading]:
        return "check-tag"
    return "geographic" if indexer.rules.is_place[heading] else "heading"


def _warnings(article: Article, candidates: Candidates, options: Options) -> Iterator[Notice]:
    if options.index_text == "abstract" and article.sections and "abstract" not in article.sentence_classes:
        yield Notice("no-abstract", "The article has no abstract, so its first sentences were indexed instead.")
    if not len(candidates.headings):
        yield Notice("no-headings", "The indexer knows no word of this text. It reads English biomedical text.")

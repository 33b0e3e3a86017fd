"""Choose the text to index, and cut it into one sub-document a zone."""

import numpy as np
from msgspec.structs import replace

from medgist.shared.arrays import Array
from medgist.shared.article import Article, SectionClass
from medgist.shared.options import Options
from medgist.shared.result import Summary
from medgist.shared.vectors import Vectors
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index.citations import Identity, count_terms
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import PARTS, ZONES, CitationQuery, SubDocument, Zone
from medgist.tasks.index.signposts import read_signposts
from medgist.tasks.index.terms import find_terms

SECTION_MODEL: frozenset[SectionClass] = frozenset(
    {"abstract", "caption", "results", "results-discussion", "conclusions", "untitled"}
)
MTI_SENTENCES = 93  # published: the best size of the summarized section model
LEAD_WORDS = 300  # without an abstract, the first sentences stand in for one: those that begin within this many words

OPENING = ZONES.index("opening")
_ZONE_OF: dict[SectionClass, Zone] = {
    "abstract": "opening",
    "introduction": "introduction",
    "methods": "methods",
    "results": "results",
    "results-discussion": "results",
    "case": "results",
    "untitled": "results",
    "other": "results",
    "discussion": "discussion",
    "conclusions": "discussion",
    "caption": "captions",
}


def divide(
    article: Article, vectors: Vectors, summary: Summary | None, options: Options, indexer: Indexer
) -> tuple[SubDocument, ...]:
    """At least one sub-document, and the first is always the opening."""
    rows = _indexed_rows(article, vectors, summary, options)
    zones = np.full(vectors.row_count, -1, np.int8)
    zones[rows] = zones_of(article, vectors)[rows] if options.sub_documents else OPENING
    identity = Identity.of(article, vectors) if indexer.citations is not None else None
    parts = cut_into_zones(vectors, zones, indexer.vocabulary, identity)
    if len(parts) > 1 and _reads_everything(options):
        signposts = cut_into_zones(*read_signposts(article, indexer.vocabulary), indexer.vocabulary, None)
        parts += tuple(replace(part, rows=part.rows[:0]) for part in signposts)
    return parts


def cut_into_zones(
    vectors: Vectors, zones: Array, vocabulary: Vocabulary, identity: Identity | None
) -> tuple[SubDocument, ...]:
    """`zones` is -1 for a row that is not indexed. With an identity, each part can ask for related citations."""
    keys, key_rows = find_terms(vectors, vocabulary)
    key_zones, mention_zones, nested_zones = zones[key_rows], zones[vectors.mentions.rows], zones[vectors.nested.rows]
    parts = []
    for zone in sorted(set(zones.tolist()) - {-1}):
        zone_rows = (zones == zone).nonzero()[0].astype(np.int32)
        terms, counts = np.unique(keys[key_zones == zone], return_counts=True)
        part = SubDocument(
            PARTS[zone],
            zone_rows,
            terms,
            np.minimum(counts, np.iinfo(np.uint16).max).astype(np.uint16),
            vectors.mentions.where(mention_zones == zone),
            vectors.nested.where(nested_zones == zone),
            CitationQuery(*count_terms(vectors, zone_rows), identity) if identity is not None else None,
        )
        parts.append(part)
    return tuple(parts)


def zones_of(article: Article, vectors: Vectors) -> Array:
    """For each row, its zone's place in ZONES."""
    zones = _by_row(article, OPENING, [ZONES.index(_ZONE_OF[section.kind]) for section in article.sections])
    if not any(section.kind == "abstract" for section in article.sections):
        zones[vectors.row_starts[:-1] < LEAD_WORDS] = OPENING
    return zones


def _reads_everything(options: Options) -> bool:
    return options.indexer == "learned" and options.index_text in ("auto", "full") and options.index_sentences is None


def _by_row(article: Article, title: int, values: list[int]) -> Array:
    return np.repeat([title, *values], [1, *(len(section.sentences) for section in article.sections)])


def _indexed_rows(article: Article, vectors: Vectors, summary: Summary | None, options: Options) -> Array:
    """Row 0, the title, is always among them."""
    text, size = options.index_text, options.index_sentences
    if text == "auto" and options.indexer == "mti":
        text, size = "sections", size or MTI_SENTENCES
    if text == "abstract":
        chosen = zones_of(article, vectors) == OPENING
    elif text == "sections":
        in_model = _by_row(article, True, [section.kind in SECTION_MODEL for section in article.sections])
        chosen = in_model | (zones_of(article, vectors) == OPENING)
    elif text == "summary" and summary is not None:
        ids = {sentence.id for sentence in summary.sentences}
        chosen = np.array([sentence.id in ids for sentence in article.rows])
    else:
        chosen = np.ones(vectors.row_count, bool)
    sentences = chosen[1:].nonzero()[0] + 1
    if size is not None and len(sentences) > size:
        from medgist.tasks.rank.lsa_trm import top_rows

        sentences = top_rows(article, vectors, sentences, size)
    return np.concatenate([[0], sentences]).astype(np.int32)

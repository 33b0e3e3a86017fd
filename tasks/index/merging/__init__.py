"""Merge the paths' suggestions for all the sub-documents into one ranking."""

import numpy as np

from medgist.shared.article import Article
from medgist.shared.options import Options
from medgist.shared.vectors import Vectors
from medgist.tasks.index.division import OPENING, zones_of
from medgist.tasks.index.merging import learned, mti
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.records import Candidates, Cues, SectionEvidence


def merge(
    article: Article, vectors: Vectors, found: tuple[SectionEvidence, ...], options: Options, indexer: Indexer
) -> Candidates:
    cues = scan(article, vectors, found, options, indexer)
    if options.indexer == "mti":
        return mti.merge(found, cues, indexer)
    return learned.merge(found, vectors, cues, indexer)


def scan(
    article: Article, vectors: Vectors, found: tuple[SectionEvidence, ...], options: Options, indexer: Indexer
) -> Cues:
    """Apply the rules for check tags and places: to the full text, unless the options keep them from it."""
    zones = zones_of(article, vectors)
    if options.rules_text == "indexed":
        scanned = np.zeros(vectors.row_count, bool)
        scanned[np.concatenate([part.rows for part in found])] = True
    else:
        scanned = zones == OPENING if options.index_text == "abstract" else zones >= OPENING
    return indexer.rules.find(article, vectors, np.where(scanned, zones, -1).astype(np.int8))

"""The indexing paths. Each reads one sub-document and suggests headings; a new one is a module and an entry here."""

from typing import Protocol

from medgist.shared.options import Options
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.paths import classifier, concepts, related
from medgist.tasks.index.records import SectionEvidence, SubDocument, Suggestions


class IndexingPath(Protocol):
    def __call__(self, part: SubDocument, options: Options, indexer: Indexer) -> Suggestions | None:
        """None if the path is not in use. The signal named "score" ranks its headings; the others are its own."""


PATHS: dict[str, IndexingPath] = {
    "concepts": concepts.suggest,
    "citations": related.suggest,
    "classifier": classifier.suggest,
}


def index_section(part: SubDocument, options: Options, indexer: Indexer) -> SectionEvidence:
    found = {name: suggest(part, options, indexer) for name, suggest in PATHS.items()}
    return SectionEvidence(part.zone, part.rows, {name: each for name, each in found.items() if each is not None})

"""From any readable input to the records that the index is built from."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from medgist.chunks import Item, chunks_of
from medgist.pool import map_in_processes
from medgist.runner import guarded
from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.sources import documents_of
from medgist.tasks.extract import DELETIONS, extract
from medgist.tasks.index.citations.identity import as_pmid
from medgist.tasks.resources import Resources
from medgist.tasks.vectorize import vectorize
from medgist.training.citations.records import Citation, Deletion, citation_of


def read_records(
    paths: Iterable[str | Path], resources: Resources, jobs: int = 1
) -> Iterator[Citation | Deletion | MedgistError]:
    """In the order of the input, which decides what revises what."""
    chunks = chunks_of(documents_of(paths, resources.limits, deletions=True))

    def work(chunk: list[Item]) -> list[Citation | list[Deletion] | MedgistError]:
        return [_records(document, resources) for document in chunk]

    for found in chain.from_iterable(map(work, chunks)) if jobs == 1 else map_in_processes(work, chunks, jobs):
        yield from found if isinstance(found, list) else [found]


def _records(document: Item, resources: Resources) -> Citation | list[Deletion] | MedgistError:
    if isinstance(document, MedgistError):
        return document
    if document.format == DELETIONS:
        return [Deletion(as_pmid(pmid)) for pmid in document.content.decode().split()]
    return guarded(document, partial(_citation, document, resources))


def _citation(document: Document, resources: Resources) -> Citation:
    article = extract(document, resources.limits)
    return citation_of(article, vectorize(article, resources.vocabulary), resources.vocabulary)

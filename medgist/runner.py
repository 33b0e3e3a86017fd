"""The stages without a queue: in this process, or in several."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.result import Result
from medgist.tasks.pipeline import DOCUMENT, Request, failure_of, run_stages
from medgist.tasks.rank import rank_journal

Outcome = Result | MedgistError


def process_documents(
    documents: Iterable[Document | MedgistError], request: Request, jobs: int = 1
) -> Iterator[Outcome]:
    """An outcome for each document, in their order."""
    if request.options.level == "journal":
        return _process_journal(documents, request)
    if jobs == 1:
        return map(partial(process_document, request=request), documents)
    from medgist.pool import map_in_processes

    return map_in_processes(partial(process_document, request=request), documents, jobs)


def process_document(document: Document | MedgistError, request: Request) -> Outcome:
    if isinstance(document, MedgistError):
        return document
    return guarded(document, lambda: run_stages({DOCUMENT: document}, request)["report"])


def _process_journal(documents: Iterable[Document | MedgistError], request: Request) -> Iterator[Outcome]:
    """All the articles share one matrix, so all are held in memory."""
    started = [
        each
        if isinstance(each, MedgistError)
        else guarded(each, partial(run_stages, {DOCUMENT: each}, request, until="vectorize"))
        for each in documents
    ]
    pairs = [(each["extract"], each["vectorize"]) for each in started if not isinstance(each, MedgistError)]
    rankings = iter(rank_journal(pairs, request.options, request.resources.summarizer) if pairs else ())
    for outputs in started:
        if not isinstance(outputs, MedgistError):
            outputs = guarded(outputs[DOCUMENT], partial(run_stages, outputs | {"rank": next(rankings)}, request))
        yield outputs if isinstance(outputs, MedgistError) else outputs["report"]


def guarded(document: Document, work: Callable[[], Any]) -> Any:
    """The work's value, or its failure as a value: one article never stops the others."""
    try:
        return work()
    except Exception as error:
        return failure_of(document, error)

"""The stages without a queue: in this process, or in several."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from medgist.chunks import Item, chunks_of
from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.result import Result
from medgist.tasks.pipeline import DOCUMENT, STAGES, Request, failure_of, run_stages
from medgist.tasks.rank import rank_journal

Outcome = Result | MedgistError
_State = dict[str, Any] | MedgistError  # of one article: the stages' outputs so far, or its failure


def process_documents(documents: Iterable[Item], request: Request, jobs: int = 1) -> Iterator[Outcome]:
    """An outcome for each document, in their order."""
    if request.options.level == "journal":
        return _process_journal(documents, request)
    work = partial(_process_chunk, request=request)
    if jobs == 1:
        return chain.from_iterable(map(work, chunks_of(documents)))
    from medgist.pool import map_in_processes

    return map_in_processes(work, chunks_of(documents), jobs)


def _process_chunk(documents: list[Item], request: Request) -> list[Outcome]:
    """Stage by stage, which keeps each stage's code and tables in the processor's cache."""
    states = [_start(document) for document in documents]
    for stage in STAGES:
        states = [_advance(state, request, stage.name) for state in states]
    return [_outcome(state) for state in states]


def _process_journal(documents: Iterable[Item], request: Request) -> Iterator[Outcome]:
    """All the articles share one matrix, so all are held in memory."""
    states = [_advance(_start(document), request, "vectorize") for document in documents]
    pairs = [(each["extract"], each["vectorize"]) for each in states if not isinstance(each, MedgistError)]
    rankings = iter(rank_journal(pairs, request.options, request.resources.summarizer) if pairs else ())
    for state in states:
        ranked = state if isinstance(state, MedgistError) else state | {"rank": next(rankings)}
        yield _outcome(_advance(ranked, request, "report"))


def _start(document: Item) -> _State:
    return document if isinstance(document, MedgistError) else {DOCUMENT: document}


def _advance(state: _State, request: Request, until: str) -> _State:
    if isinstance(state, MedgistError):
        return state
    return guarded(state[DOCUMENT], partial(run_stages, state, request, until))


def _outcome(state: _State) -> Outcome:
    return state if isinstance(state, MedgistError) else state["report"]


def guarded(document: Document, work: Callable[[], Any]) -> Any:
    """The work's value, or its failure as a value: one article never stops the others."""
    try:
        return work()
    except Exception as error:
        return failure_of(document, error)

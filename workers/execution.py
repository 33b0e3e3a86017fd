"""One task in a working process: fetch what its step needs, run the stages, and store what they made."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from medgist.shared.article import Article, Document
from medgist.shared.errors import MedgistError
from medgist.shared.result import Result
from medgist.tasks.pipeline import DOCUMENT, Request, failure_of
from medgist.tasks.resources import Resources
from medgist.workers import messages
from medgist.workers.ledger import OUTAGES
from medgist.workers.ledger.records import Ticket
from medgist.workers.ledger.work import Work, WorkLedger
from medgist.workers.slots import Slot
from medgist.workers.steps import SPLIT, Step, chord_size, steps_of

log = logging.getLogger(__name__)

_ORIGIN = "origin"
_CHUNK_ARTICLES, _CHUNK_BYTES = 500, 2_000_000
_SPLIT_TURN_SECONDS = 0.5


class _Origin(Struct, frozen=True):
    """Stored as JSON beside the first step's outputs, for the later steps."""

    document: Document  # without its content
    meta: dict[str, Any]  # the article's own. MessagePack could not hold every number that JSON can


@dataclass
class Execution:
    ticket: Ticket
    number: int  # of the step
    member: int  # of the chord; 0 if the step does not fan out
    ledger: WorkLedger
    resources: Resources
    slot: Slot
    launch: Callable[[Iterable[Ticket]], None]
    name: str = ""  # of the article's file, once it is known
    _document: Document | None = None
    _timings: list[tuple[str, float]] = field(default_factory=list)

    def run(self) -> bool:
        """Whether the next step should start now. Errors of Redis, and MemoryError, are left to the caller."""
        work = self._begin()
        if work is None:
            return False
        if work.is_stored:
            return self._save({})
        try:
            return self._work(work)
        except (*OUTAGES, MemoryError):
            raise
        except Exception as error:
            failure = failure_of(self._document or Document(self.name, "", b"", ""), error)
            log.warning("failed (%s): %s", failure.code, failure, exc_info=not isinstance(error, MedgistError))
            self.launch(self.ledger.fail(self.ticket, failure, self._timings))
            return False

    @property
    def _step(self) -> Step:
        return steps_of(self.ticket)[self.number]

    def _begin(self) -> Work | None:
        step, limits = self._step, self.resources.limits
        stage = step.stages[0].name if self.number else SPLIT
        self.name = self.ticket.id
        self.slot.announce(self.ticket, self.name, stage, computing=False)
        made = step.fields(step.keeps[0], self.ticket, self.member)[0] if step.keeps else ""
        if self.number == 0:
            largest = max(limits.max_message_bytes, limits.max_article_bytes)
            return self.ledger.begin(self.ticket, stage, made, (), content=self.ticket.size <= largest)
        needs = [field for name in step.reads for field in step.fields(name, self.ticket, self.member)]
        return self.ledger.begin(self.ticket, stage, made, (_ORIGIN, *needs), content=False)

    def _work(self, work: Work) -> bool:
        step = self._step
        self.name = messages.name_of(work.message, self.ticket.id)
        request = Request(messages.options_of(work.message), self.resources)
        meta = messages.meta_of(work.message)
        if self.number == 0:
            self._document = self._split(work)
            if self._document is None:
                return False
            outputs: dict[str, Any] = {DOCUMENT: self._document}
        else:
            origin = msgspec.json.decode(work.outputs[_ORIGIN], type=_Origin)
            self._document, meta = origin.document, meta | origin.meta
            outputs = step.decode(work.outputs, self.ticket, self.member)
        self.name = self._document.name

        for stage in step.stages:
            with self._computing(stage.name):
                outputs[stage.name] = stage.run(outputs, request)

        if step is steps_of(self.ticket)[-1]:
            self._finish(outputs[step.stages[-1].name], meta)
            return False
        stored = {_ORIGIN: _take_origin(outputs)} if self.number == 0 else {}
        return self._save(stored | step.encode(outputs, self.ticket, self.member))

    def _save(self, stored: dict[str, bytes]) -> bool:
        """Whether this was the last task of its step to end."""
        tasks = chord_size(self.ticket) if self._step.fans_out else 1
        return self.ledger.save(self.ticket, self.number, self.member, stored, self._timings) == tasks

    def _finish(self, result: Result, meta: dict[str, Any]) -> None:
        json = replace(result, id=self.ticket.id, meta=meta | result.meta).to_json()
        self.launch(self.ledger.finish(self.ticket, json, result.id, self._timings))
        log.debug("done")

    def _split(self, work: Work) -> Document | None:
        """The message's one article; or None, for a batch."""
        started = time.monotonic()
        with self._computing(SPLIT):
            items = messages.articles_in(work.message, self.ticket, self.resources.limits)
            first = list(islice(items, 2))
        if len(first) > 1:
            self._expand(chain(first, items), work.split_off, started)
            return None
        if isinstance(first[0], MedgistError):
            raise first[0]
        return first[0]

    def _expand(self, items: Iterator[Document | MedgistError], stored: int, started: float) -> None:
        """Store a batch's articles for one turn, and then go to the back of the queue.

        A compressed stream cannot be entered in the middle, so each turn first skips what is stored. A turn is at
        least as long as that skip, which keeps the total time linear.
        """
        self.slot.announce(self.ticket, self.name, SPLIT, computing=True)
        next(islice(items, stored, stored), None)
        now = time.monotonic()
        turn_ends = now + max(_SPLIT_TURN_SECONDS, now - started)
        while True:
            self.slot.announce(self.ticket, self.name, SPLIT, computing=True)
            parts, last = _next_chunk(items)
            self.slot.announce(self.ticket, self.name, SPLIT, computing=False)
            admitted = self.ledger.extend_batch(self.ticket, stored, parts, last)
            self.launch(admitted or ())
            if last or admitted is None:
                return
            stored += len(parts)
            if time.monotonic() > turn_ends:
                return self.launch(self.ledger.requeue(self.ticket))

    @contextmanager
    def _computing(self, stage: str) -> Iterator[None]:
        self.slot.announce(self.ticket, self.name, stage, computing=True)
        started = time.perf_counter()
        try:
            yield
        finally:
            self._timings.append((stage, time.perf_counter() - started))
            self.slot.announce(self.ticket, self.name, stage, computing=False)


def _take_origin(outputs: dict[str, Any]) -> bytes:
    """Moves the article's `meta` out of the outputs."""
    name, article = next((name, output) for name, output in outputs.items() if isinstance(output, Article))
    outputs[name] = replace(article, meta={})
    return msgspec.json.encode(_Origin(replace(outputs[DOCUMENT], content=b""), article.meta))


def _next_chunk(items: Iterator[Document | MedgistError]) -> tuple[list[tuple[bytes, bytes]], bool]:
    """Some articles as they wait in Redis, and whether they are the last."""
    parts, size = [], 0
    for item in items:
        parts.append(messages.as_part(item, compress=True))
        size += len(item.content) if isinstance(item, Document) else 0
        if len(parts) == _CHUNK_ARTICLES or size > _CHUNK_BYTES:
            return parts, False
    return parts, True

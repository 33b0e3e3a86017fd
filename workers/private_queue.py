"""A Redis and a worker for one caller, as `medgist run` uses them."""

import tempfile
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from medgist.shared.article import Document
from medgist.shared.errors import ErrorCode, MedgistError
from medgist.shared.options import Options
from medgist.shared.settings import MEGABYTE, Limits, ModelSettings
from medgist.workers.ledger import Ledger
from medgist.workers.messages import as_part
from medgist.workers.outcomes import Outcome, article_id_of, outcome_of
from medgist.workers.processes import PrivateRedis, WorkerProcess, variables_of

# What may be submitted and not yet given back. It bounds the memory, ours and Redis's.
_AHEAD_ARTICLES, _AHEAD_BYTES = 256, 64 * MEGABYTE
_GATHER_SECONDS = 0.03


@dataclass
class _Pending:
    fallback_id: str = ""
    size: int = 0
    outcome: Outcome | None = None


class PrivateQueue:
    """A context manager. No article is written to disk, and no process outlives it or its caller."""

    def __init__(self, concurrency: int | None, models: ModelSettings, limits: Limits) -> None:
        self._concurrency = concurrency
        self._environment = variables_of(models)
        self._limits = limits
        self._pending: OrderedDict[str, _Pending] = OrderedDict()
        self._pending_bytes = 0
        self._position = "0"

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            redis = PrivateRedis()
            stack.callback(redis.kill)
            redis.start()
            self._log = stack.enter_context(tempfile.TemporaryFile())
            self._worker = WorkerProcess(redis.url, self._concurrency, self._environment, self._log)
            stack.callback(self._worker.kill)
            self._worker.start()
            self._ledger = Ledger(redis.url, Limits(max_message_bytes=self._limits.max_article_bytes))
            stack.callback(self._ledger.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def wait_for_worker(self) -> None:
        """Raises what kept it from starting, such as a model that does not open."""
        while not any(worker.pid == self._worker.pid for worker in self._ledger.statistics.snapshot().workers):
            if not self._worker.alive:
                code: ErrorCode = "bad-request" if self._worker.kill() == 2 else "internal"
                self._log.seek(0)
                said = self._log.read().decode(errors="replace").strip().splitlines() or ["the worker did not start"]
                raise MedgistError(code, said[-1].removeprefix("medgist: "))
            time.sleep(0.02)

    def process(self, documents: Iterable[Document | MedgistError], options: Options) -> Iterator[Outcome]:
        """An outcome for each document, in their order, and under the articles' own ids."""
        next_look = 0.0
        for number, document in enumerate(documents, 1):
            self._submit(str(number), document, options)
            while len(self._pending) >= _AHEAD_ARTICLES or self._pending_bytes > _AHEAD_BYTES:
                time.sleep(_GATHER_SECONDS)  # the worker has plenty to do, and results are cheaper by the handful
                yield from self._ended(wait_seconds=1)
            if time.monotonic() > next_look:
                yield from self._ended(wait_seconds=0)
                next_look = time.monotonic() + 10 * _GATHER_SECONDS
        while self._pending:
            yield from self._ended(wait_seconds=1)

    def _submit(self, id: str, document: Document | MedgistError, options: Options) -> None:
        if isinstance(document, MedgistError):
            self._pending[id] = _Pending(outcome=document)
            return
        header, content = as_part(document)
        self._ledger.submit(content, id=id, name=document.name, options=options, part=header)
        self._pending[id] = _Pending(document.fallback_id, len(content))
        self._pending_bytes += len(content)

    def _ended(self, wait_seconds: float) -> Iterator[Outcome]:
        if self._pending and next(iter(self._pending.values())).outcome is None:
            self._position, results = self._ledger.collect(self._position, wait_seconds)
            for id, json in results.items():
                self._pending[id].outcome = _under_own_id(json, self._pending[id].fallback_id)
            if not results and not self._worker.alive:
                self._worker.start()
                self.wait_for_worker()
        while self._pending and (outcome := next(iter(self._pending.values())).outcome) is not None:
            self._pending_bytes -= self._pending.popitem(last=False)[1].size
            yield outcome


def _under_own_id(json: bytes, fallback_id: str) -> Outcome:
    outcome, id = outcome_of(json), article_id_of(json) or fallback_id
    if isinstance(outcome, MedgistError):
        return MedgistError(outcome.code, outcome.message, id)
    return replace(outcome, id=id)

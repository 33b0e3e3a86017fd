"""Articles spread over forked processes, which share the models that are already open."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import Any

from medgist.chunks import Item
from medgist.shared.errors import MedgistError

Work = Callable[[list[Item]], list[Any]]

_CHUNKS_A_PROCESS = 4

_work: Work


def map_in_processes(work: Work, chunks: Iterable[list[Item]], jobs: int) -> Iterator[Any]:
    """Each item's value, in order and in bounded memory. An article that kills its process gets an error, alone."""
    pool = _Pool(work, jobs)
    pending: deque[tuple[list[Item], Future]] = deque()
    try:
        for chunk in chunks:
            pending.append((chunk, pool.submit(chunk)))
            if len(pending) >= _CHUNKS_A_PROCESS * jobs:
                yield from pool.outcomes(*pending.popleft())
        while pending:
            yield from pool.outcomes(*pending.popleft())
    finally:
        pool.close()


class _Pool:
    def __init__(self, work: Work, jobs: int) -> None:
        self.work = work
        self.jobs = jobs
        self.executor = self._start(jobs)

    def submit(self, chunk: list[Item]) -> Future:
        try:
            return self.executor.submit(_run_chunk, chunk)
        except BrokenProcessPool:
            self.close()
            self.executor = self._start(self.jobs)
            return self.executor.submit(_run_chunk, chunk)

    def outcomes(self, chunk: list[Item], future: Future) -> list[Any]:
        try:
            return future.result()
        except BrokenProcessPool:
            return [self._alone(item) for item in chunk]

    def close(self) -> None:
        self.executor.shutdown(cancel_futures=True)

    def _alone(self, item: Item) -> Any:
        """In a process of its own, so that a second crash is this article's doing."""
        if isinstance(item, MedgistError):
            return item
        with self._start(1) as executor:
            try:
                return executor.submit(_run_chunk, [item]).result()[0]
            except BrokenProcessPool:
                message = f"{item.name}: the article crashed its process; check the file and the free memory"
                return MedgistError("crashed", message, item.fallback_id)

    def _start(self, jobs: int) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _prepare_child, (self.work,))


def _prepare_child(work: Work) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


def _run_chunk(chunk: list[Item]) -> list[Any]:
    return _work(chunk)

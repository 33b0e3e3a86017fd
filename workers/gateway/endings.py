"""Waiting for jobs to end. One thread listens for all requests, so a wait costs no thread and no connection."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from medgist.workers.ledger import Ledger, RedisUnavailable, keys
from medgist.workers.ledger.records import Answer

_RECHECK_SECONDS = 5  # a connection can die without a word, and take the awaited notice with it
_LISTEN_SECONDS = 1


class Endings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._sleepers: dict[str, set[asyncio.Event]] = {}
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._listen, args=(asyncio.get_running_loop(),), daemon=True).start()

    def close(self) -> None:
        """Every wait ends now, with its job as it stands."""
        self._closed.set()
        self._wake_all()

    async def wait(self, id: str, seconds: float, request: Request) -> Answer | None:
        """The job, once it has ended, the time is up or the caller has left. None if it is unknown."""
        deadline = time.monotonic() + seconds
        with self._alarm(id) as alarm:
            while True:
                alarm.clear()
                answer = await run_in_threadpool(self._ledger.result, id)
                left = deadline - time.monotonic()
                if answer is None or answer.job.has_ended or left <= 0 or self._closed.is_set():
                    return answer
                with suppress(TimeoutError):
                    await asyncio.wait_for(alarm.wait(), min(left, _RECHECK_SECONDS))
                if await request.is_disconnected():
                    return answer

    @contextmanager
    def _alarm(self, id: str) -> Iterator[asyncio.Event]:
        alarm = asyncio.Event()
        self._sleepers.setdefault(id, set()).add(alarm)
        try:
            yield alarm
        finally:
            self._sleepers[id].remove(alarm)
            if not self._sleepers[id]:
                del self._sleepers[id]

    def _wake(self, id: str) -> None:
        for alarm in self._sleepers.get(id, ()):
            alarm.set()

    def _wake_all(self) -> None:
        for id in self._sleepers:
            self._wake(id)

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        while not self._closed.is_set():
            with suppress(RedisUnavailable), self._ledger.explained(), self._ledger.redis.pubsub() as channel:
                channel.psubscribe(f"{keys.ENDED}*")
                while True:
                    notice = channel.get_message(timeout=_LISTEN_SECONDS)
                    if self._closed.is_set():
                        return
                    if notice and notice["type"] == "psubscribe":  # any job may have ended while nobody listened
                        loop.call_soon_threadsafe(self._wake_all)
                    elif notice:
                        id = notice["channel"].decode(errors="replace").removeprefix(keys.ENDED)
                        loop.call_soon_threadsafe(self._wake, id)
            self._closed.wait(_LISTEN_SECONDS)

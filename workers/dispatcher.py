"""Lets waiting articles in. Under load the children do that themselves, as each job ends."""

import logging
import time
from contextlib import suppress
from typing import Any

from medgist.workers.canvas import Canvas
from medgist.workers.ledger import OUTAGES, QueueFull, RedisUnavailable
from medgist.workers.ledger.doorbell import Doorbell

log = logging.getLogger(__name__)

_SILENCE_SECONDS = 3  # the event loop forgets its readers when Celery reconnects


class Dispatcher:
    def __init__(self, canvas: Canvas, doorbell: Doorbell, loop: Any) -> None:
        self._canvas = canvas
        self._doorbell = doorbell
        self._loop = loop
        self._listening: int | None = None
        self._listening_until = 0.0
        self._is_full = False

    def tick(self) -> None:
        if self._listening is None:
            self._admit()
        elif time.monotonic() > self._listening_until:
            self._on_ring()

    def _admit(self) -> None:
        try:
            tickets, more = self._canvas.ledger.admit()
            self._is_full = False
            self._canvas.launch(tickets)
            if not more:
                self._listening = self._doorbell.listen()
                self._listening_until = time.monotonic() + _SILENCE_SECONDS
                self._loop.add_reader(self._listening, self._on_ring)
        except QueueFull:
            if not self._is_full:
                log.warning("Redis is full, so no job can start; nothing is lost, but raise its maxmemory")
            self._is_full = True
        except RedisUnavailable:
            pass  # the heartbeat reports it

    def _on_ring(self) -> None:
        if self._listening is None:
            return
        self._loop.remove(self._listening)
        self._listening = None
        with suppress(*OUTAGES):
            self._doorbell.answer()
            self._admit()

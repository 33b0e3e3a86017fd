"""A worker's sign of life, and its reaper."""

import logging
import time
from collections.abc import Sequence

from msgspec.structs import replace

from medgist.workers.canvas import Canvas
from medgist.workers.ledger import OUTAGES
from medgist.workers.ledger.records import WorkerInfo
from medgist.workers.slots import Slot
from medgist.workers.steps import STAGE_NAMES

log = logging.getLogger(__name__)

_SETTLING_BEATS = 3


class Heartbeat:
    def __init__(self, worker: WorkerInfo, slots: Sequence[Slot], canvas: Canvas, lease_seconds: float) -> None:
        self._worker = worker
        self._slots = slots
        self._canvas = canvas
        self._ledger = canvas.ledger
        self._interval = min(1.0, lease_seconds / 5)
        self._due = 0.0
        self._reap_from: float | None = None  # None while we are out of touch with Redis
        self._in_outage = False

    def tick(self) -> None:
        if time.monotonic() < self._due:
            return
        try:
            self.beat()
            self._after_beat(time.monotonic())
        except OUTAGES as error:
            if not self._in_outage:
                log.warning("%s; waiting for it", error)
            self._reap_from, self._in_outage = None, True
        self._due = time.monotonic() + self._interval

    def beat(self, *, draining: bool = False) -> tuple[int, int]:
        """Renew the leases. Returns the build's slots that take new jobs, and its jobs in flight."""
        running = [(each.ticket, each.stage) for slot in self._slots if (each := slot.activity)]
        worker = replace(self._worker, busy=len(running), draining=draining)
        return self._ledger.heartbeat(worker, STAGE_NAMES, running)

    def _after_beat(self, now: float) -> None:
        settling = _SETTLING_BEATS * self._interval
        if self._reap_from is None:
            self._report_connection()
        if self._reap_from is None or now > self._due + settling:
            # Redis was away, or we were. Let the others renew their leases before any is held against them.
            self._reap_from, self._in_outage = now + settling, False
        if now >= self._reap_from and (tickets := self._ledger.reap()):
            log.info("jobs whose leases ran out, and that start again: %d", len(tickets))
            self._canvas.launch(tickets)
        self._ledger.statistics.sample()

    def _report_connection(self) -> None:
        worker = self._worker
        log.info("worker %s is ready on %s, with concurrency %d", worker.name, self._ledger.address, worker.slots)
        for problem in self._ledger.statistics.durability_problems():
            log.warning("%s", problem)

"""A worker's sign of life, its reaper, and its draining."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from celery.worker import state as celery_state
from msgspec.structs import replace

from medgist.workers import broker
from medgist.workers.canvas import OUTAGES, Canvas
from medgist.workers.ledger.records import Ticket, WorkerInfo
from medgist.workers.settings import QueueSettings
from medgist.workers.slots import Slot
from medgist.workers.steps import STAGE_NAMES

log = logging.getLogger(__name__)

_SETTLING_BEATS = 3
_DRAIN_LOOK_SECONDS = 0.1
_LAST_MESSAGE_SECONDS = 1.2  # a request for a message is answered within a second


class Heartbeat:
    def __init__(self, worker: WorkerInfo, slots: Sequence[Slot], canvas: Canvas, settings: QueueSettings) -> None:
        self._worker = worker
        self._slots = slots
        self._canvas = canvas
        self._ledger = canvas.ledger
        self._settings = settings
        self._interval = min(1.0, settings.lease_seconds / 5)
        self.registered = threading.Event()

    def run(self, draining: threading.Event) -> None:
        """Beat until the worker has to go."""
        last_beat = reap_from = float("-inf")
        problem: str | None = None
        while not draining.is_set():
            try:
                self._beat()
                now = time.monotonic()
                if now - last_beat > _SETTLING_BEATS * self._interval:
                    # Redis was away, or we were. Let the others renew their leases before any is held against them.
                    reap_from = now + _SETTLING_BEATS * self._interval
                last_beat = now
                if problem or not self.registered.is_set():
                    self._report_connection()
                problem = None
                if now >= reap_from:
                    self._reap()
                self._ledger.statistics.sample()
            except OUTAGES as error:
                if problem is None:
                    log.warning("%s; waiting for it", error)
                problem = str(error)
            draining.wait(self._interval)

    def drain(self) -> None:
        """Finish the tasks at hand. The last worker of a build also finishes the jobs in flight."""
        self._worker = replace(self._worker, draining=True)
        deadline = time.monotonic() + self._settings.drain_seconds
        quiet_from = float("inf")
        with suppress(*OUTAGES):
            while (now := time.monotonic()) < deadline:
                other_slots, in_flight = self._beat()
                if other_slots and not broker.closing.is_set():
                    broker.closing.set()
                    quiet_from = now + _LAST_MESSAGE_SECONDS
                if not in_flight or (now > quiet_from and not celery_state.reserved_requests):
                    break
                time.sleep(_DRAIN_LOOK_SECONDS)
            broker.closing.set()
            held = [Ticket(*request.args[0]) for request in list(celery_state.reserved_requests)]
            for ticket in held:
                self._canvas.launch(self._ledger.requeue(ticket))
            self._ledger.leave()

    def _beat(self) -> tuple[int, int]:
        running = [(each.ticket, each.stage) for slot in self._slots if (each := slot.activity)]
        return self._ledger.heartbeat(replace(self._worker, busy=len(running)), STAGE_NAMES, running)

    def _reap(self) -> None:
        tickets = self._ledger.reap()
        if tickets:
            log.info("starting %d jobs again, as their leases ran out", len(tickets))
        self._canvas.launch(tickets)

    def _report_connection(self) -> None:
        worker = self._worker
        log.info(
            "worker %s is ready, with %d working processes, on %s", worker.name, worker.slots, self._ledger.address
        )
        self.registered.set()
        for problem in self._ledger.statistics.durability_problems():
            log.warning("%s", problem)

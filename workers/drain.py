"""A worker's orderly end."""

import time

from celery.worker import state as celery_state

from medgist.workers.broker import Channel
from medgist.workers.canvas import Canvas
from medgist.workers.heartbeat import Heartbeat
from medgist.workers.ledger import OUTAGES
from medgist.workers.ledger.records import Ticket

_LAST_MESSAGE_SECONDS = 1.2  # a request for a message is answered within a second


class Drain:
    """Finish the tasks at hand. The last worker of a build also finishes the jobs in flight."""

    def __init__(self, canvas: Canvas, heartbeat: Heartbeat, seconds: float) -> None:
        self._canvas = canvas
        self._heartbeat = heartbeat
        self._deadline = time.monotonic() + seconds
        self._quiet_from = float("inf")

    def tick(self) -> bool:
        """Whether the worker may end now."""
        try:
            if self._has_work():
                return False
            for request in list(celery_state.reserved_requests):
                self._canvas.launch(self._canvas.ledger.requeue(Ticket(*request.args[0])))
            self._canvas.ledger.leave()
        except OUTAGES:
            pass  # nothing can be finished without Redis, and the leases will bring it all back
        return True

    def _has_work(self) -> bool:
        other_slots, in_flight = self._heartbeat.beat(draining=True)
        now = time.monotonic()
        if other_slots and not Channel.closing:
            Channel.closing = True
            self._quiet_from = now + _LAST_MESSAGE_SECONDS
        is_quiet = now > self._quiet_from and not celery_state.reserved_requests
        return now < self._deadline and in_flight > 0 and not is_quiet

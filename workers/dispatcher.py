"""Lets waiting articles in. Under load the children do that themselves, as each job ends."""

import threading
import time

from medgist.workers.canvas import OUTAGES, Canvas

_WINDOW_FULL_SECONDS = 0.1
_IDLE_SECONDS = 1.0
_OUTAGE_SECONDS = 0.5


def dispatch(canvas: Canvas, draining: threading.Event) -> None:
    while not draining.is_set():
        try:
            tickets, more = canvas.ledger.admit()
            canvas.launch(tickets)
            if not more:
                canvas.ledger.wait_for_message(_IDLE_SECONDS)
            elif not tickets:
                time.sleep(_WINDOW_FULL_SECONDS)
        except OUTAGES:
            time.sleep(_OUTAGE_SECONDS)  # the heartbeat reports it

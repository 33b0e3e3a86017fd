"""`medgist export`."""

import signal
import sys
import threading
import time

import click

from medgist.shared.jsontext import as_line
from medgist.workers.ledger import Ledger, RedisUnavailable, check_id
from medgist.workers.settings import QueueSettings

_WAIT_SECONDS = 1.0


@click.command()
@click.option("--follow", is_flag=True, help="Go on as jobs end, until interrupted.")
@click.option("--name", help="Resume the export of this name. With --follow it is `default`, unless given.")
@click.option("--from-start", is_flag=True, help="Begin again at the oldest result that is kept.")
def export(follow: bool, name: str | None, from_start: bool) -> None:
    """Write results and errors as JSON Lines, in the order in which the jobs ended.

    With --follow or --name, Redis remembers how far the export came, and the next one of that name goes on from
    there. Only after a kill -9, or a crash of Redis, may some lines come twice; none is left out.
    """
    name = "default" if follow and name is None else name
    if name is not None:
        check_id(name)
    ledger = Ledger(QueueSettings.load().redis_url)
    position = ledger.export_position(name) if name else "0"
    stopping = threading.Event()
    if follow:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
    _Export(ledger, name, "0" if from_start else position).run(follow, stopping)


class _Export:
    def __init__(self, ledger: Ledger, name: str | None, position: str) -> None:
        self._ledger = ledger
        self._name = name
        self._position = self._marked = position

    def run(self, follow: bool, stopping: threading.Event) -> None:
        complained = False
        while not stopping.is_set():
            try:
                if not self._write_next(_WAIT_SECONDS if follow else 0) and not follow:
                    return
                complained = False
            except RedisUnavailable as error:
                if not follow:
                    raise
                if not complained:
                    click.echo(f"medgist: {error}; waiting for it", err=True)
                complained = True
                time.sleep(_WAIT_SECONDS)

    def _write_next(self, wait_seconds: float) -> bool:
        """Whether there was anything. The position is stored only after its line is out."""
        page = self._ledger.ended_after(self._position, wait_seconds)
        try:
            for ended in page:
                if ended.json:
                    sys.stdout.buffer.write(as_line(ended.json))
                    sys.stdout.buffer.flush()
                self._position = ended.position
        finally:
            if self._name and self._position != self._marked:
                self._ledger.mark_export(self._name, self._position)
                self._marked = self._position
        return bool(page)

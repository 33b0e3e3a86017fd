"""One worker: Celery's consumer and its working processes.

The heartbeat, the dispatcher and the warden run in Celery's event loop. The main process forks whenever a child
dies, and a thread of its own could hold a lock at that moment, which the new child would then wait for, for ever.
"""

import gc
import hashlib
import logging
import os
import resource
import secrets
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NoReturn

import billiard.util
import psutil
from celery import signals
from celery.app.trace import setup_worker_optimizations

from medgist.shared.version import SCHEMA
from medgist.tasks.resources import Resources
from medgist.workers.broker import SEND_ERRORS, report_unsent
from medgist.workers.canvas import Canvas
from medgist.workers.dispatcher import Dispatcher
from medgist.workers.drain import Drain
from medgist.workers.heartbeat import Heartbeat
from medgist.workers.ledger.doorbell import Doorbell
from medgist.workers.ledger.records import WorkerInfo
from medgist.workers.settings import QueueSettings
from medgist.workers.slots import Slot
from medgist.workers.steps import STEPS
from medgist.workers.warden import Warden

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.1
_PARTING_SECONDS = 2  # after the drain, for Redis to hear that we leave


class Worker:
    def __init__(self, settings: QueueSettings, resources: Resources) -> None:
        resources.open_all()
        info = _describe(settings, resources)
        self._settings = settings
        self._pid = info.pid
        self._slots = [Slot() for _ in range(info.slots)]
        self._canvas = Canvas(settings, resources, info.name, info.build)
        self._controller = self._celery_worker(info)
        self._warden = Warden(self._slots, self._canvas, settings)
        self._heartbeat = Heartbeat(info, self._slots, self._canvas, settings.lease_seconds)
        self._dispatcher = Dispatcher(self._canvas, Doorbell(settings.redis_url), self._controller.hub)
        self._drain: Drain | None = None

    def run(self) -> NoReturn:
        """Work until SIGTERM or SIGINT, drain, and end the process. A second signal ends it at once."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._on_signal)
        self._controller.timer.call_repeatedly(_TICK_SECONDS, self._tick)
        self._controller.consumer.while_disconnected = self._tick
        gc.freeze()  # or each child's collector would touch, and so copy, every page that was loaded
        self._controller.start()
        self._exit(1)

    def _celery_worker(self, info: WorkerInfo) -> Any:
        billiard.set_start_method("fork", force=True)  # on macOS too: the children share the models and the slots
        _tame_logging()
        signals.worker_process_init.connect(lambda **_: self._enter_child(), weak=False)
        setup_worker_optimizations(self._canvas.app, info.name)
        return self._canvas.app.WorkController(
            hostname=info.name,
            pool_cls="prefork",
            concurrency=info.slots,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )

    def _tick(self) -> None:
        try:
            self._warden.tick()
            if self._drain is None:
                self._heartbeat.tick()
                self._dispatcher.tick()
            elif self._drain.tick():
                log.info("drained")
                self._exit(0)
        except Exception:
            # Celery would log it and go on, as a worker that only looks alive.
            log.exception("a fault in the worker; it stops, and its jobs start again elsewhere")
            self._exit(1)

    def _on_signal(self, *_: object) -> None:
        if os.getpid() != self._pid:  # a child in its first moments
            return
        if self._drain:
            self._exit(1)
        self._drain = Drain(self._canvas, self._heartbeat, self._settings.drain_seconds)
        signal.signal(signal.SIGALRM, lambda *_: self._exit(0))  # in case a call to Redis hangs
        signal.setitimer(signal.ITIMER_REAL, self._settings.drain_seconds + _PARTING_SECONDS)

    def _exit(self, status: int) -> NoReturn:
        for child in psutil.Process().children():
            with suppress(psutil.NoSuchProcess, ChildProcessError):
                child.kill()
                os.waitpid(child.pid, 0)
        os._exit(status)

    def _enter_child(self) -> None:
        # A service manager may signal every process, but only the main one knows when the draining is over.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        threading.Thread(target=_die_with, args=(self._pid,), daemon=True).start()
        if sys.platform == "linux":
            # The warden enforces the cap, but a process can take much memory between two of its looks.
            backstop = psutil.Process().memory_info().data + 2 * self._settings.max_memory_bytes
            with suppress(ValueError, OverflowError):  # a lower limit is in force already
                resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))
        slot = self._slots[billiard.current_process().index]
        slot.claim()
        self._canvas.enter_child(slot)


def _describe(settings: QueueSettings, resources: Resources) -> WorkerInfo:
    block_list = resources.settings.block_list
    layout = [(step.reads, step.keeps) for step in STEPS]
    makeup = repr((SCHEMA, resources.versions, layout, block_list and block_list.read_bytes()))
    host, pid = socket.gethostname(), os.getpid()
    return WorkerInfo(
        name=f"{host}:{pid}:{secrets.token_hex(2)}",  # a restarted container has the same host and pid
        host=host,
        pid=pid,
        slots=settings.concurrency or _usable_cpus(),
        busy=0,
        draining=False,
        versions=resources.versions,
        build=hashlib.sha256(makeup.encode()).hexdigest()[:12],
        started=datetime.now(UTC),
    )


def _tame_logging() -> None:
    signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from setting up its own
    billiard.util.get_logger().propagate = True  # it says which signal killed a child
    # The warden reports a lost child, with its job and without a traceback.
    logging.getLogger("celery.worker.request").addFilter(lambda record: "WorkerLostError" not in record.getMessage())
    logging.getLogger("celery.app.trace").addFilter(_unless_unsent)


def _unless_unsent(record: logging.LogRecord) -> bool:
    """Celery takes a chain's next task that could not be sent for a fault, and logs a long traceback."""
    error = record.exc_info[1] if record.exc_info else None
    error = getattr(error, "exc", error)  # billiard wraps it
    if isinstance(error, SEND_ERRORS):
        report_unsent(error)
        return False
    return True


def _usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _die_with(parent: int) -> NoReturn:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)

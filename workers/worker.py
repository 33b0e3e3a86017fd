"""One worker: Celery's consumer and its working processes, with a heartbeat, a dispatcher and a warden beside them."""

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
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NoReturn

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits, ModelSettings
from medgist.shared.version import SCHEMA
from medgist.workers.ledger.records import WorkerInfo
from medgist.workers.logs import configure_logging
from medgist.workers.settings import QueueSettings
from medgist.workers.slots import Slot

if TYPE_CHECKING:
    from medgist.tasks.resources import Resources
    from medgist.workers.canvas import Canvas

log = logging.getLogger(__name__)

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_PARTING_SECONDS = 2  # for Redis to hear that we leave


def main() -> NoReturn:
    """A worker with the settings of the environment."""
    try:
        run_worker(QueueSettings.load(), ModelSettings.load())
    except MedgistError as error:
        print(f"medgist: {error}", file=sys.stderr)
        sys.exit(2 if error.code == "bad-request" else 1)


def run_worker(settings: QueueSettings, models: ModelSettings) -> NoReturn:
    """Work until SIGTERM or SIGINT, drain, and end the process. A second signal ends it at once."""
    for variable in _THREAD_VARIABLES:
        os.environ.setdefault(variable, "1")
    for variable in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[variable]  # they would override our configuration
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: os._exit(0))  # nothing to drain yet
    configure_logging(settings)

    # Imported only now, for numpy reads those variables as it loads.
    from celery import signals

    from medgist.tasks.resources import Resources
    from medgist.workers.canvas import Canvas
    from medgist.workers.dispatcher import dispatch
    from medgist.workers.heartbeat import Heartbeat
    from medgist.workers.warden import Warden

    resources = Resources(models, Limits.load())
    resources.open_all()
    worker = _describe(settings, resources)
    slots = [Slot() for _ in range(worker.slots)]
    canvas = Canvas(settings, resources, worker.name, worker.build)
    heartbeat = Heartbeat(worker, slots, canvas, settings)
    draining, drained = threading.Event(), threading.Event()

    def on_signal(*_: object) -> None:
        if draining.is_set():
            _exit(slots, 0 if drained.is_set() else 1)
        draining.set()

    def beat_and_drain() -> None:
        heartbeat.run(draining)
        heartbeat.drain()
        left.set()

    def end_in_time() -> None:
        draining.wait()
        log.info("draining, for %g s at most", settings.drain_seconds)
        left.wait(settings.drain_seconds + _PARTING_SECONDS)
        drained.set()
        # The main thread must do it, or Celery would replace the children as they are killed.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    def dispatch_once_registered() -> None:
        heartbeat.registered.wait()
        dispatch(canvas, draining)

    def start_threads(**_: Any) -> None:
        for target in (Warden(slots, canvas, settings).run, beat_and_drain, dispatch_once_registered, end_in_time):
            threading.Thread(target=_vital, args=(target,), daemon=True).start()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, on_signal)

    left = threading.Event()
    parent = os.getpid()
    signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from setting up its own
    signals.worker_process_init.connect(lambda **_: _enter_child(canvas, slots, settings, parent), weak=False)
    controller = _controller(canvas, worker)
    gc.freeze()  # or each child's collector would touch, and so copy, every page that was loaded
    start_threads()
    controller.start()
    _exit(slots, 1)


def _describe(settings: QueueSettings, resources: "Resources") -> WorkerInfo:
    from medgist.workers.steps import STEPS

    block_list = resources.settings.block_list
    layout = [(step.reads, step.keeps) for step in STEPS]
    makeup = repr((SCHEMA, resources.versions, layout, block_list and block_list.read_bytes()))
    host = socket.gethostname()
    return WorkerInfo(
        name=f"{host}:{os.getpid()}:{secrets.token_hex(2)}",  # a restarted container has the same host and pid
        host=host,
        pid=os.getpid(),
        slots=settings.concurrency or _usable_cpus(),
        busy=0,
        draining=False,
        versions=resources.versions,
        build=hashlib.sha256(makeup.encode()).hexdigest()[:12],
        started=datetime.now(UTC),
    )


def _usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _controller(canvas: "Canvas", worker: WorkerInfo) -> Any:
    import billiard
    from celery.app.trace import setup_worker_optimizations

    billiard.set_start_method("fork", force=True)  # also on macOS: the children share the models and the slots
    setup_worker_optimizations(canvas.app, worker.name)
    return canvas.app.WorkController(
        hostname=worker.name,
        pool_cls="prefork",
        concurrency=worker.slots,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )


def _enter_child(canvas: "Canvas", slots: list[Slot], settings: QueueSettings, parent: int) -> None:
    import billiard
    import psutil

    # A service manager may signal every process, but only the main one knows when the draining is over.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    if sys.platform == "linux":
        # The warden enforces the cap, but a process can take much memory between two of its looks.
        backstop = psutil.Process().memory_info().data + 2 * settings.max_memory_bytes
        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (backstop, backstop))
    slot = slots[billiard.current_process().index]
    slot.claim()
    canvas.enter_child(slot)


def _die_with(parent: int) -> NoReturn:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _vital(target: Callable[[], object]) -> None:
    """A worker that has lost one of its threads must not look alive."""
    try:
        target()
    except BaseException:
        log.exception("a fault in the worker; it stops, and its jobs start again elsewhere")
        os._exit(1)


def _exit(slots: list[Slot], status: int) -> NoReturn:
    for pid in filter(None, [slot.pid for slot in slots]):
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    os._exit(status)

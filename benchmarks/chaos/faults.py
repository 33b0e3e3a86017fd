"""Each fault strikes a working system, and returns once the system has what it needs to work again."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from benchmarks.chaos.rig import Rig, Stalled, wait_until
from benchmarks.redis_cost import processes_of
from medgist.workers.ledger import QueueFull


def kill_children(rig: Rig) -> None:
    children = [child for worker in rig.workers for child in processes_of(worker)[1:]]
    for child in rig.dice.sample(children, len(children) - 1):
        with suppress(psutil.NoSuchProcess):
            child.kill()


def kill_a_worker(rig: Rig) -> None:
    rig.take_worker().kill()
    rig.add_worker()


def kill_all_workers(rig: Rig) -> None:
    count = len(rig.workers)
    while rig.workers:
        rig.take_worker().kill()
    for _ in range(count):
        rig.add_worker()


def freeze_a_worker(rig: Rig) -> None:
    worker = rig.dice.choice(rig.workers)
    worker.signal(signal.SIGSTOP, children_too=True)
    time.sleep(rig.settings.lease_seconds * 1.5)
    worker.signal(signal.SIGCONT, children_too=True)


def kill_redis(rig: Rig) -> None:
    rig.redis.kill()
    time.sleep(rig.settings.lease_seconds * rig.dice.choice((0.1, 1.2)))
    rig.redis.start()


def start_without_redis(rig: Rig) -> None:
    rig.redis.kill()
    kill_all_workers(rig)
    wait_until(lambda: all(len(processes_of(worker)) > 1 for worker in rig.workers), "the workers' children")
    time.sleep(0.5)
    rig.redis.start()


def fill_redis(rig: Rig) -> None:
    rig.ledger.redis.config_set("maxmemory", 100_000)  # less than an empty Redis takes
    try:
        rig.ledger.submit(b"One article too many.")
    except QueueFull:
        time.sleep(rig.settings.lease_seconds * 1.2)
    else:
        raise Stalled("a full Redis accepted a message")
    rig.ledger.redis.config_set("maxmemory", 0)


def swap_a_worker(rig: Rig) -> None:
    leaving = rig.take_worker()
    rig.add_worker()
    if (status := leaving.stop(rig.settings.drain_seconds + 3)) != 0:
        raise Stalled(f"a worker did not drain in time; its exit status is {status}")


FAULTS: dict[str, Callable[[Rig], None]] = {
    "kill -9 of three of four children": kill_children,
    "kill -9 of a worker": kill_a_worker,
    "kill -9 of all workers": kill_all_workers,
    "a worker frozen past its lease": freeze_a_worker,
    "kill -9 and restart of Redis": kill_redis,
    "workers start without Redis": start_without_redis,
    "Redis out of memory": fill_redis,
    "SIGTERM of a worker, and a new one": swap_a_worker,
}

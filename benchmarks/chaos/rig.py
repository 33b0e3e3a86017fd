"""The system under test: a durable Redis, workers, and a producer that remembers what was accepted."""

import random
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from benchmarks import invented
from medgist.workers.ledger import Ledger, keys
from medgist.workers.processes import PrivateRedis, WorkerProcess
from medgist.workers.settings import QueueSettings

CONCURRENCY = 2
_BATCH = 5
_WITHOUT_REAPER = (
    "from medgist.workers.ledger.work import WorkLedger; WorkLedger.reap = lambda self: []\n"
    "from medgist.cli import main; main()"
)


class Rig:
    def __init__(self, folder: Path, seed: int, environment: Mapping[str, str], reaper: bool) -> None:
        self.dice = random.Random(seed)  # for the faults; their timing must not change the articles
        self._articles = random.Random(seed)
        self._environment = environment
        self._command = (sys.executable, *(("-m", "medgist") if reaper else ("-c", _WITHOUT_REAPER)), "worker")
        self.settings = QueueSettings.load(environment)
        self.log = (folder / "workers.log").open("a")
        self.redis = PrivateRedis(folder / "redis")
        self.redis.start()
        self.ledger = Ledger(self.redis.url)
        self.workers: list[WorkerProcess] = []
        self.messages: dict[str, bytes] = {}
        self.articles = 0

    def close(self) -> None:
        for process in (*self.workers, self.redis):
            process.kill()
        self.log.close()

    def add_worker(self) -> WorkerProcess:
        worker = WorkerProcess(self.redis.url, CONCURRENCY, self._environment, self.log, self._command)
        self.workers.append(worker)
        worker.start()
        return worker

    def take_worker(self) -> WorkerProcess:
        return self.workers.pop(self.dice.randrange(len(self.workers)))

    def wait_for_workers(self) -> None:
        wanted = {worker.pid for worker in self.workers}
        wait_until(lambda: wanted <= {each.pid for each in self.ledger.statistics.snapshot().workers}, "the workers")

    def send(self, most: int) -> None:
        """One message of at most that many articles: by the client's way, or by a bare XADD."""
        dice, id = self._articles, f"job-{len(self.messages)}"
        kind, count = dice.random(), 1
        if kind < 0.05 and most >= _BATCH:
            content, count = b"\n".join(invented.abstract(dice) for _ in range(_BATCH)), _BATCH
        elif kind < 0.65:
            content = invented.abstract(dice)
        else:
            content = invented.full_text(dice, 40 if kind > 0.95 else 2)  # the long ones make chords of two
        if dice.random() < 0.5:
            self.ledger.submit(content, id=id)
        else:
            self.ledger.redis.xadd(keys.INTAKE, {"id": id, "content": content})
        self.messages[id] = content
        self.articles += count

    def ended(self) -> int:
        return sum(self.ledger.statistics.snapshot().jobs.values())

    def in_flight(self) -> set[bytes]:
        return set(self.ledger.redis.zrange(keys.LEASES, 0, -1))


class Stalled(Exception):
    pass


def wait_until(condition: Callable[[], Any], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise Stalled(f"waited {seconds:g} s in vain for {what}")
        time.sleep(0.02)

"""What one job costs Redis and the workers, on a private Redis with a real worker."""

import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from medgist.workers.ledger import Ledger
from medgist.workers.processes import PrivateRedis, WorkerProcess

_WARM_UP_JOBS = 10


@dataclass(frozen=True)
class JobCost:
    """Each figure is for one job: submitting it, running it and reading its result."""

    commands: float  # those inside scripts too
    round_trips: float
    redis_cpu_seconds: float
    network_bytes: float  # in and out
    kept_bytes: float  # of Redis's memory, until the result expires
    worker_cpu_seconds: float


def measure(contents: list[bytes], *, durable: bool = False, backlog: bool = True) -> JobCost:
    """With `backlog`, all are submitted at once; without, one by one, so that each takes the chain and the chord."""
    warm_up, timed = contents[:_WARM_UP_JOBS], contents[_WARM_UP_JOBS:]
    with (
        tempfile.TemporaryDirectory() as folder,
        PrivateRedis(Path(folder) if durable else None) as redis,
        WorkerProcess(redis.url, 2, {"MEDGIST_LOG_LEVEL": "error"}) as worker,
    ):
        ledger = Ledger(redis.url)
        _run(ledger, warm_up)
        before = _meters(ledger, worker)
        for group in [timed] if backlog else [[content] for content in timed]:
            _run(ledger, group)
        after = _meters(ledger, worker)
    return JobCost(*((late - early) / len(timed) for early, late in zip(before, after, strict=True)))


def cpu_seconds(worker: WorkerProcess) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes_of(worker))


def processes_of(worker: WorkerProcess) -> list[psutil.Process]:
    """The main process, and then its children."""
    with suppress(psutil.NoSuchProcess):
        main = psutil.Process(worker.pid)
        return [main, *main.children()]
    return []


def _run(ledger: Ledger, contents: list[bytes]) -> None:
    ids = [ledger.submit(content).id for content in contents]
    ledger.wait(ids[-1], None)
    for id in ids[:-1]:
        ledger.wait(id, None)


def _meters(ledger: Ledger, worker: WorkerProcess) -> tuple[float, ...]:
    time.sleep(0.2)  # Redis frees large values in the background
    info = ledger.redis.info()
    return (
        info["total_commands_processed"],
        info["total_writes_processed"],
        info["used_cpu_sys"] + info["used_cpu_user"],
        info["total_net_input_bytes"] + info["total_net_output_bytes"],
        info["used_memory"] - info["mem_clients_normal"] - info["mem_aof_buffer"],
        cpu_seconds(worker),
    )

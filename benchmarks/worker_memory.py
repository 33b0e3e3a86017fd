"""The memory of a worker with four children, at its highest while it works through the full texts."""

import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from benchmarks.harness import MEDGIST, Corpora, Row
from medgist.workers.ledger import Ledger, keys
from medgist.workers.processes import PrivateRedis, WorkerProcess

CHILDREN = 4
MOST_MEGABYTES = 600
PATIENCE_SECONDS = 600


def rows(corpora: Corpora) -> Iterator[Row]:
    command = [MEDGIST, "worker", "--concurrency", str(CHILDREN)]
    with PrivateRedis() as redis, (corpora.scratch / "worker.log").open("w") as log:
        ledger = Ledger(redis.url)
        for path in corpora.xml_files:
            ledger.submit(path.read_bytes(), name=path.name)
        deadline = time.monotonic() + PATIENCE_SECONDS
        peak = (0.0, 0)
        with WorkerProcess(redis.url, log=log, command=command) as worker:
            ended = 0
            while ended < len(corpora.xml_files):
                if not worker.alive or time.monotonic() > deadline:
                    said = (corpora.scratch / "worker.log").read_text()[-2000:]
                    raise RuntimeError(f"the worker stopped after {ended} jobs:\n{said}")
                time.sleep(0.25)
                ended = ledger.redis.xlen(keys.RESULTS)
                peak = max(peak, _megabytes(psutil.Process(worker.pid)))
        if failed := list(ledger.dead.newest(1)):
            raise RuntimeError(f"a job failed: {failed[0]}")
    megabytes, processes = peak
    yield Row(
        "A worker with four children",
        f"{processes} processes",
        "",
        f"{megabytes:.0f} MB in all (PSS)",
        f"under {MOST_MEGABYTES} MB",
        megabytes < MOST_MEGABYTES,
    )


def _megabytes(parent: psutil.Process) -> tuple[float, int]:
    sizes = []
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            sizes.append(getattr(memory, "pss", memory.rss))  # PSS is Linux's; RSS is never less
    return sum(sizes) / 1e6, len(sizes)

"""Many jobs through one worker: its memory must stay flat, Redis must end clean, and a backlog must cost nothing.

python -m benchmarks.soak [--jobs 20000] [--waiting 100000]
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice

from benchmarks import invented
from benchmarks.chaos.audit import stray_keys
from benchmarks.chaos.rig import wait_until
from benchmarks.harness import clean_environment
from benchmarks.redis_cost import cpu_seconds, processes_of
from medgist.shared.settings import MEGABYTE
from medgist.workers.ledger import Ledger, keys
from medgist.workers.processes import PrivateRedis, WorkerProcess

READINGS = 10
# Of the workers' memory. New words fill a bounded cache, which would hide a small leak; so the second half has none.
MOST_GROWTH_ON_NEW_WORDS, MOST_GROWTH_ON_KNOWN_WORDS = 0.05, 0.005
MOST_BACKLOG_COST = 1.25  # times the CPU of a job, and the memory
RETENTION_SECONDS = 20
_FEW_WAITING = 100
_TRICKLE = 6
_TIMED_JOBS = 500
_KNOWN_ARTICLES = 200


class Soak:
    def __init__(self, ledger: Ledger, worker: WorkerProcess) -> None:
        self._ledger = ledger
        self._worker = worker
        self._dice = random.Random(1)
        self._articles = self._new_articles()
        self._sent = 0

    def memory_stays_flat(self, jobs: int) -> bool:
        print(f"{'Jobs':>8}{'Worker, MB':>12}{'Redis, MB':>11}")
        readings = []
        for number in range(1, READINGS + 1):
            if number == READINGS // 2 + 1:
                self._articles = cycle(islice(self._articles, _KNOWN_ARTICLES))
            # A quarter trickles in, and takes the chain and the chord; the rest comes as a backlog.
            self._work_until(jobs * (4 * number - 3) // (4 * READINGS), _TRICKLE)
            self._work_until(jobs * number // READINGS, _FEW_WAITING)
            readings.append(self._memory())
            redis = self._ledger.statistics.snapshot().memory_bytes
            print(f"{self._done():>8,}{readings[-1] / MEGABYTE:>12.1f}{redis / MEGABYTE:>11.1f}", flush=True)
        first, middle, last = readings[0], readings[READINGS // 2 - 1], readings[-1]
        on_new, on_known = middle / first - 1, last / middle - 1
        print(f"Growth in the first half, on new words: {on_new:+.1%}; in the second, on known ones: {on_known:+.1%}")
        return on_new <= MOST_GROWTH_ON_NEW_WORDS and on_known <= MOST_GROWTH_ON_KNOWN_WORDS and self._done() == jobs

    def redis_ends_clean(self) -> bool:
        stray = stray_keys(self._ledger)
        time.sleep(RETENTION_SECONDS + 3)
        left = sorted(name.decode() for name in self._ledger.redis.scan_iter(count=1000))
        entries = sum(self._ledger.redis.xlen(name) for name in (keys.INTAKE, keys.RESULTS, keys.DEAD))
        print(f"\nKeys that never expire, beside the documented ones: {stray or 'none'}")
        print(f"Once the results have expired: {', '.join(left)}; {entries} entries in the streams")
        of_live_workers = (keys.WORKERS, keys.SLOTS, keys.HISTORY)
        return not stray and not entries and all(n in keys.PERMANENT or n.startswith(of_live_workers) for n in left)

    def backlog_is_free(self, many: int) -> bool:
        print(f"\n{'Waiting':>8}{'Worker, MB':>12}{'Worker CPU a job, ms':>22}{'Redis CPU a job, ms':>21}")
        few, crowd = self._cost_with(_FEW_WAITING), self._cost_with(many)
        return all(late <= MOST_BACKLOG_COST * early for early, late in zip(few, crowd, strict=True))

    def _cost_with(self, waiting: int) -> tuple[float, float, float]:
        def top_up(count: int) -> None:
            with self._ledger.redis.pipeline(transaction=False) as pipeline:
                for _ in range(count):
                    pipeline.xadd(keys.INTAKE, {"content": invented.abstract(self._dice)})
                pipeline.execute()

        def meters() -> tuple[int, float, float]:
            redis = self._ledger.redis.info("cpu")
            return self._done(), cpu_seconds(self._worker), redis["used_cpu_sys"] + redis["used_cpu_user"]

        def keep_up() -> bool:
            top_up(min(1000, max(0, waiting - self._ledger.redis.xlen(keys.INTAKE))))
            return self._ledger.redis.xlen(keys.INTAKE) >= waiting * 0.95

        wait_until(keep_up, "the backlog to build up", 600)
        before = meters()
        while self._done() < before[0] + _TIMED_JOBS:
            time.sleep(0.1)
            keep_up()
        jobs, worker, redis = (late - early for early, late in zip(before, meters(), strict=True))
        memory = self._memory()
        print(f"{waiting:>8,}{memory / MEGABYTE:>12.1f}{worker / jobs * 1000:>22.1f}{redis / jobs * 1000:>21.2f}")
        return memory, worker / jobs, redis / jobs

    def _work_until(self, jobs: int, at_once: int) -> None:
        def has_finished() -> bool:
            done = self._done()
            for content in islice(self._articles, max(0, min(jobs, done + at_once) - self._sent)):
                self._ledger.submit(content)
                self._sent += 1
            return done >= jobs

        wait_until(has_finished, "the jobs", 3600)

    def _new_articles(self) -> Iterator[bytes]:
        while True:
            yield invented.full_text(self._dice, 1) if self._dice.random() < 0.1 else invented.abstract(self._dice)

    def _done(self) -> int:
        return int(self._ledger.redis.hget(keys.STATS, "jobs:done") or 0)

    def _memory(self) -> int:
        """What only the worker's processes hold: shared files would make it depend on what else runs."""
        return sum(
            (memory := process.memory_info()).rss - getattr(memory, "shared", 0)
            for process in processes_of(self._worker)
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--jobs", type=int, default=20_000)
    parser.add_argument("--waiting", type=int, default=100_000)
    arguments = parser.parse_args()
    clean_environment()
    environment = {"MEDGIST_RETENTION_SECONDS": str(RETENTION_SECONDS), "MEDGIST_LOG_LEVEL": "error"}
    with PrivateRedis() as redis, WorkerProcess(redis.url, 2, environment) as worker:
        soak = Soak(Ledger(redis.url), worker)
        checks = (
            soak.memory_stays_flat(arguments.jobs),
            soak.redis_ends_clean(),
            soak.backlog_is_free(arguments.waiting),
        )
    print("PASSED" if all(checks) else "FAILED")
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()

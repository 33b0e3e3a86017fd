"""The state of the whole system. Counters live in Redis, so they outlast every worker."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate, pairwise
from typing import get_args

import msgspec
import redis

from medgist.shared.errors import ErrorCode
from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Connection, is_supported, pairs
from medgist.workers.ledger.records import (
    ENDINGS,
    LATENCY_BUCKETS,
    RETRY_REASONS,
    STAGE_BUCKETS,
    Histogram,
    Sample,
    Snapshot,
    WorkerInfo,
    moment,
)

_FAILURE_CODES = tuple(code for code in get_args(ErrorCode) if code != "cancelled")
_DURABLE = {
    "appendonly": ("yes", "a restart of Redis loses accepted jobs"),
    "appendfsync": ("always", "a crash can lose the jobs of the last seconds"),
    "maxmemory-policy": ("noeviction", "a full Redis deletes jobs or results"),
}
DURABILITY_UNKNOWN = "Redis does not show its settings; make sure that it has " + ", ".join(
    f"{name} {value}" for name, (value, _) in _DURABLE.items()
)


class Statistics:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def snapshot(self) -> Snapshot:
        now, flat, workers, backlog, oldest_ms, in_flight, dead, memory, max_memory = self._connection.call("snapshot")
        stats = pairs(flat)
        return Snapshot(
            time=moment(now),
            jobs=_counters(stats, "jobs", ENDINGS),
            errors=_counters(stats, "errors", _FAILURE_CODES),
            retries=_counters(stats, "retries", RETRY_REASONS),
            backlog=backlog,
            oldest_seconds=oldest_ms / 1000,
            in_flight=in_flight,
            dead=dead,
            stages={
                stage: _histogram(stats, f"stage:{stage}", STAGE_BUCKETS)
                for stage in _in_order(_stages_in(stats), stats.get("stages", b"").decode().split())
            },
            latency=_histogram(stats, "latency", LATENCY_BUCKETS),
            workers=tuple(
                sorted((msgspec.json.decode(each, type=WorkerInfo) for each in workers), key=lambda each: each.name)
            ),
            memory_bytes=memory,
            max_memory_bytes=max_memory,
        )

    def sample(self) -> None:
        """Add to the history, if a sample is due."""
        self._connection.call("sample")

    def history(self) -> list[Sample]:
        """Up to an hour, oldest first, a sample every five seconds while a worker runs or someone calls this."""
        self.sample()
        with self._connection.explained():
            entries = self._connection.redis.xrange(keys.HISTORY)
        stored = [(int(entry.partition(b"-")[0]), msgspec.json.decode(fields[b"sample"])) for entry, fields in entries]
        return [_sample(*before, *after) for before, after in pairwise(stored)]

    def durability_problems(self) -> list[str]:
        """A line for each setting of Redis that breaks the promise, with its remedy. Empty if there is none."""
        with self._connection.explained():
            try:
                settings = {name: self._connection.redis.config_get(name).get(name) for name in _DURABLE}
                version = str(self._connection.redis.info("server")["redis_version"])
            except redis.ResponseError:
                return [DURABILITY_UNKNOWN]
        if not is_supported(version):
            return [f"Redis {version} is too old, so interrupted jobs never start again; upgrade it to 6.2 or later"]
        return [
            f"Redis has {name} {settings[name]}, so {danger}; set {name} {wanted}"
            for name, (wanted, danger) in _DURABLE.items()
            if settings[name] != wanted
        ]


def _counters(stats: Mapping[str, bytes], family: str, labels: Iterable[str]) -> dict[str, int]:
    return {label: int(stats.get(f"{family}:{label}", 0)) for label in labels}


def _histogram(stats: Mapping[str, bytes], name: str, bounds: tuple[float, ...]) -> Histogram:
    bounds = (*bounds, float("inf"))
    counts = accumulate(int(stats.get(f"{name}:{bound}", 0)) for bound in bounds)
    return Histogram(tuple(zip(map(float, bounds), counts, strict=True)), float(stats.get(f"{name}:sum", 0)))


def _stages_in(fields: Iterable[str]) -> set[str]:
    return {field.split(":")[1] for field in fields if field.startswith("stage:")}


def _in_order(stages: set[str], order: list[str]) -> list[str]:
    return [stage for stage in order if stage in stages] + sorted(stages.difference(order))


def _sample(start_ms: int, before: dict[str, float], end_ms: int, after: dict[str, float]) -> Sample:
    growth = Counter(after)
    growth.subtract(before)

    def mean(name: str) -> float | None:
        return growth[f"{name}:sum"] / count if (count := growth[f"{name}:count"]) > 0 else None

    means = {stage: mean(f"stage:{stage}") for stage in sorted(_stages_in(after))}
    return Sample(
        time=moment(end_ms),
        seconds=(end_ms - start_ms) / 1000,
        backlog=int(after["backlog"]),
        in_flight=int(after["in_flight"]),
        workers=int(after["workers"]),
        jobs={ending: max(0, int(growth[f"jobs:{ending}"])) for ending in ENDINGS},
        stage_seconds={stage: seconds for stage, seconds in means.items() if seconds is not None},
        latency_seconds=mean("latency"),
    )

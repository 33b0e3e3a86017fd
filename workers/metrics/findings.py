"""The system's state in words, with a remedy for what is wrong. `medgist doctor` and the web page show them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from medgist.shared.settings import MEGABYTE
from medgist.workers.ledger.records import Snapshot
from medgist.workers.ledger.statistics import DURABILITY_UNKNOWN

# The same as in the alert rules.
_NEARLY_FULL = 0.7
_LONG_WAIT_SECONDS = 1800

_REFUSING = 0.8


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "fault"]
    subject: str
    text: str


def findings_of(snapshot: Snapshot, durability_problems: list[str]) -> Iterator[Finding]:
    for problem in durability_problems:
        yield Finding("warning" if problem == DURABILITY_UNKNOWN else "fault", "durability", problem)
    if not durability_problems:
        yield Finding("ok", "durability", "every write reaches the disk, and no key is evicted")
    yield _memory(snapshot.memory_bytes, snapshot.max_memory_bytes)
    yield from _workers(snapshot)
    if snapshot.oldest_seconds > _LONG_WAIT_SECONDS:
        text = f"The oldest article has waited {snapshot.oldest_seconds / 60:.0f} minutes; add workers"
        yield Finding("warning", "backlog", text)
    else:
        yield Finding("ok", "backlog", f"{snapshot.backlog:,} waiting, {snapshot.in_flight:,} in flight")


def _memory(used: int, most: int) -> Finding:
    usage = f"Redis uses {used / MEGABYTE:,.0f} MB" + (f" of {most / MEGABYTE:,.0f} MB" if most else ", with no limit")
    if not most or used < _NEARLY_FULL * most:
        return Finding("ok", "memory", usage)
    text = f"{usage}, and from 80% new work is refused; raise maxmemory, or lower MEDGIST_RETENTION_SECONDS"
    return Finding("warning" if used < _REFUSING * most else "fault", "memory", text)


def _workers(snapshot: Snapshot) -> Iterator[Finding]:
    workers = [worker for worker in snapshot.workers if not worker.draining]
    if not workers:
        yield Finding("fault", "workers", "No worker is running, so jobs wait; start one with `medgist worker`")
        return
    yield Finding("ok", "workers", f"{len(workers)} live; working processes: {sum(each.slots for each in workers)}")
    builds = sorted({describe_versions(worker.versions) for worker in workers})
    if len(builds) > 1:
        text = f"Workers differ, so results do too: {' and '.join(f'({each})' for each in builds)}; finish the upgrade"
        yield Finding("warning", "workers", text)


def describe_versions(versions: dict[str, str]) -> str:
    return f"medgist {versions.get('medgist')}, MeSH {versions.get('mesh')}, models {versions.get('models')}"

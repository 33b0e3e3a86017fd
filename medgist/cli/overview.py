"""The state of a job, and of the whole system, for a person at a terminal."""

from collections.abc import Iterator, Mapping

from medgist.output.text import harmless
from medgist.shared.settings import MEGABYTE
from medgist.workers.ledger.records import Histogram, JobStatus, Snapshot, WorkerInfo


def job_line(job: JobStatus) -> str:
    parts = [f"{job.id}: {job.status}" + (f" ({job.stage})" if job.stage else "")]
    if batch := job.batch:
        endings = _counts({"done": batch.done, "failed": batch.failed, "cancelled": batch.cancelled})
        parts.append(f"{batch.ended:,} of {batch.total:,} articles ended" + (f" ({endings})" if endings else ""))
    if job.retries:
        parts.append(f"started {job.retries + 1} times")
    parts.append(f"accepted {job.accepted:%Y-%m-%d %H:%M:%S} UTC")
    if job.ended:
        parts.append(f"took {_duration((job.ended - job.accepted).total_seconds())}")
    return harmless(", ".join(parts))


def system_lines(snapshot: Snapshot) -> Iterator[str]:
    oldest = f", the oldest for {_duration(snapshot.oldest_seconds)}" if snapshot.backlog else ""
    limit = f" of {snapshot.max_memory_bytes / MEGABYTE:,.0f}" if snapshot.max_memory_bytes else ""
    slots = sum(worker.slots for worker in snapshot.workers)
    rows = {
        "Waiting": f"{snapshot.backlog:,}{oldest}",
        "In flight": f"{snapshot.in_flight:,}",
        "Ended": ", ".join(f"{count:,} {ending}" for ending, count in snapshot.jobs.items()),
        "Errors": _counts(snapshot.errors) or "none",
        "Retries": _counts(snapshot.retries) or "none",
        "Dead": f"{snapshot.dead:,}; see `medgist dead`" if snapshot.dead else "0",
        "Redis": f"{snapshot.memory_bytes / MEGABYTE:,.0f}{limit} MB",
        "Workers": f"{len(snapshot.workers)}, with {slots} processes" if slots else "none; start `medgist worker`",
    }
    yield from (f"{label:<11}{text}" for label, text in rows.items())
    yield from map(_worker_line, snapshot.workers)
    if snapshot.stages:
        yield from ("", f"{'Time':<13}{'count':>10}{'mean':>10}{'median':>10}{'95%':>10}")
        timed = {**snapshot.stages, "end to end": snapshot.latency}
        yield from (_time_line(name, histogram) for name, histogram in timed.items() if histogram.count)


def _worker_line(worker: WorkerInfo) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in worker.versions.items())
    state = "draining" if worker.draining else f"{worker.busy} of {worker.slots} busy"
    return harmless(f"  {worker.name}  {state}  {versions}")


def _time_line(name: str, histogram: Histogram) -> str:
    seconds = (histogram.seconds / histogram.count, histogram.quantile(0.5), histogram.quantile(0.95))
    return f"{name:<13}{histogram.count:>10,}" + "".join(f"{_duration(each or 0):>10}" for each in seconds)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)


def _duration(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds * 1000:.1f} ms"

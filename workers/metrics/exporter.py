"""Prometheus metrics. The counts live in Redis, so they cover all workers and outlast them."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, Counter, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, InfoMetricFamily
from prometheus_client.utils import floatToGoString

from medgist.shared.version import __version__
from medgist.tasks.pipeline import STAGES
from medgist.workers.ledger import Ledger, RedisUnavailable
from medgist.workers.ledger.records import STAGE_BUCKETS, Histogram, Snapshot
from medgist.workers.ledger.statistics import DURABILITY_UNKNOWN
from medgist.workers.steps import SPLIT

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# A series that appears with its first observations hides them from rate(), so each stage is there from the start.
_UNUSED_STAGES = {
    name: Histogram(tuple((bound, 0) for bound in (*STAGE_BUCKETS, float("inf"))), 0)
    for name in (SPLIT, *(stage.name for stage in STAGES))
}


class Metrics:
    def __init__(self, ledger: Ledger) -> None:
        self._statistics = ledger.statistics
        self._answers = Counter("medgist_http_requests", "Requests to this gateway.", ("route", "code"), registry=None)
        self._registry = CollectorRegistry()
        self._registry.register(self)

    def count_answer(self, route: str, status: int) -> None:
        self._answers.labels(route, status).inc()

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        yield InfoMetricFamily("medgist_build", "The gateway's release.", {"version": __version__})
        for family in self._answers.collect():
            family.samples = [sample for sample in family.samples if not sample.name.endswith("_created")]
            yield family
        try:
            snapshot, problems = self._statistics.snapshot(), self._statistics.durability_problems()
        except RedisUnavailable:
            snapshot = None
        yield _gauge("redis_up", "1 if Redis answered. If not, the metrics that it holds are absent.", bool(snapshot))
        if snapshot is None:
            return
        if problems != [DURABILITY_UNKNOWN]:
            yield _gauge("redis_durable", "1 if Redis's settings keep every accepted job.", not problems)
        yield _gauge("redis_memory_used_bytes", "The memory that Redis uses.", snapshot.memory_bytes)
        yield _gauge("redis_memory_max_bytes", "Redis's maxmemory; 0 if it has none.", snapshot.max_memory_bytes)
        yield from _job_metrics(snapshot)
        yield from _worker_metrics(snapshot)


def _job_metrics(snapshot: Snapshot) -> Iterator[Metric]:
    yield _counter("jobs", "Articles that have ended, by outcome.", "status", snapshot.jobs)
    yield _counter("job_errors", "Articles that have failed, by error code.", "code", snapshot.errors)
    yield _counter("retries", "Times that a job was started again, by cause.", "cause", snapshot.retries)
    yield _gauge("backlog_jobs", "Waiting messages, and the waiting articles of unpacked batches.", snapshot.backlog)
    yield _gauge("backlog_oldest_age_seconds", "The age of the oldest waiting article.", snapshot.oldest_seconds)
    yield _gauge("in_flight_jobs", "Jobs that workers have taken and not ended.", snapshot.in_flight)
    yield _gauge("dead_jobs", "Failed jobs that are kept for a retry.", snapshot.dead)

    stages = HistogramMetricFamily(
        "medgist_stage_duration_seconds", "The time of one run of a stage.", labels=["stage"]
    )
    for stage, histogram in (_UNUSED_STAGES | snapshot.stages).items():
        stages.add_metric([stage], _buckets(histogram), histogram.seconds)
    yield stages
    latency = snapshot.latency
    yield HistogramMetricFamily(
        "medgist_job_duration_seconds", "The time from acceptance to the end.", _buckets(latency), latency.seconds
    )


def _worker_metrics(snapshot: Snapshot) -> Iterator[Metric]:
    workers = snapshot.workers
    yield _gauge("workers", "Live workers.", len(workers))
    yield _gauge("worker_slots", "Working processes of the live workers.", sum(each.slots for each in workers))
    yield _gauge("worker_busy_slots", "Working processes that run a task.", sum(each.busy for each in workers))
    family = GaugeMetricFamily(
        "medgist_version_workers", "Live workers, by release, MeSH and models.", labels=["version", "mesh", "models"]
    )
    builds = Tally(tuple(each.versions.get(part, "") for part in ("medgist", "mesh", "models")) for each in workers)
    for labels, count in builds.items():
        family.add_metric(labels, count)
    yield family


def _gauge(name: str, help: str, value: float) -> Metric:
    return GaugeMetricFamily(f"medgist_{name}", help, value)


def _counter(name: str, help: str, label: str, counts: Mapping[str, int]) -> Metric:
    family = CounterMetricFamily(f"medgist_{name}", help, labels=[label])
    for value, count in counts.items():
        family.add_metric([value], count)
    return family


def _buckets(histogram: Histogram) -> list[tuple[str, float]]:
    return [(floatToGoString(bound), count) for bound, count in histogram.buckets]

"""What one job costs Redis, and what follows: the workers that one Redis carries, and the price of all PubMed."""

import json
from collections.abc import Iterator

from benchmarks.harness import Corpora, Row
from benchmarks.headings import abstracts
from benchmarks.redis_cost import JobCost, measure

CHORD_JOBS = 60
# Round figures, not measurements.
PUBMED_CITATIONS = 40_000_000
DOLLARS_A_CORE_HOUR = 0.05
REDIS_LOAD = 0.7  # of its one thread


def rows(corpora: Corpora) -> Iterator[Row]:
    contents = [path.read_bytes() for path in corpora.xml_files]
    full_text, by_chord = measure(contents), measure(contents[:CHORD_JOBS], backlog=False)
    abstract = measure([json.dumps(record).encode() for record in abstracts(corpora.read("medline/dev"))])
    for name, cost in (("a full text", full_text), ("an abstract", abstract)):
        yield from (_cost_row(f"{name} in a backlog", cost), _workers_row(name, cost))
    yield _cost_row("a full text alone, by chain and chord", by_chord)
    core_hours = PUBMED_CITATIONS * (abstract.worker_cpu_seconds + abstract.redis_cpu_seconds) / 3600
    yield Row(
        work=f"All of PubMed, as {PUBMED_CITATIONS / 1e6:.0f} million abstracts",
        result=f"{core_hours:,.0f} core-hours, or ${core_hours * DOLLARS_A_CORE_HOUR:,.0f}; "
        f"{PUBMED_CITATIONS * abstract.kept_bytes / 1e9:,.0f} GB if Redis kept every result",
        ours=f"The workers' and Redis's CPU for one, at ${DOLLARS_A_CORE_HOUR} a core-hour",
        theirs="",
    )


def _cost_row(name: str, cost: JobCost) -> Row:
    return Row(
        work=f"Redis's work for {name}",
        result=f"{cost.commands:.0f} commands in {cost.round_trips:.0f} round trips, "
        f"{1000 * cost.redis_cpu_seconds:.2f} ms of CPU, {cost.network_bytes / 1000:.0f} kB moved, "
        f"{cost.kept_bytes / 1000:.1f} kB kept",
        ours="Redis's `INFO`, before and after",
        theirs="",
    )


def _workers_row(name: str, cost: JobCost) -> Row:
    jobs_a_second = REDIS_LOAD / cost.redis_cpu_seconds
    return Row(
        work=f"Working processes on one Redis, each on {name}",
        result=f"{jobs_a_second * cost.worker_cpu_seconds:.0f}, for {jobs_a_second:,.0f} jobs a second "
        f"and {jobs_a_second * cost.network_bytes / 1e6:.0f} MB/s",
        ours=f"{1000 * cost.worker_cpu_seconds:.1f} ms of a worker's CPU a job; Redis {REDIS_LOAD:.0%} busy",
        theirs="",
    )

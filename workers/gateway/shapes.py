"""The JSON that the gateway adds to the ledger's records and to results."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from medgist.shared.result import Job
from medgist.workers.gateway.refusals import Code
from medgist.workers.ledger.records import BatchCounts, DeadJob, Sample, WorkerInfo

_MOST_VERDICTS = 500


class Problem(Struct):
    code: Code
    message: str


class Error(Struct):
    """A refused request, or a job that failed or was cancelled."""

    schema: int
    id: str | None
    error: Problem
    job: Job | None = None
    batch: BatchCounts | None = None


class BatchResult(Struct):
    """The end of a message that held several articles. Their own results are at `/results`."""

    schema: int
    id: str
    batch: BatchCounts
    job: Job


class Health(Struct):
    status: str


class Overview(Struct):
    """The whole system. Counters count articles, from the first that this Redis saw."""

    time: datetime
    backlog: int
    oldest_seconds: float
    in_flight: int
    dead: int
    jobs: dict[str, int]
    errors: dict[str, int]
    retries: dict[str, int]
    workers: tuple[WorkerInfo, ...]
    memory_bytes: int
    max_memory_bytes: int
    warnings: list[str]


class History(Struct):
    samples: list[Sample]


class DeadJobs(Struct):
    jobs: list[DeadJob]


class Retried(Struct):
    ids: list[str]


class Descriptor(Struct):
    ui: str
    name: str


class Descriptors(Struct):
    headings: list[Descriptor]


class Verdict(Struct, forbid_unknown_fields=True):
    ui: Annotated[str, Meta(max_length=10)]
    major: bool = False


class Verdicts(Struct, forbid_unknown_fields=True):
    """All that a reader says of an article's headings. An accepted heading need not be among the suggested."""

    accepted: Annotated[tuple[Verdict, ...], Meta(max_length=_MOST_VERDICTS)] = ()
    rejected: Annotated[tuple[Verdict, ...], Meta(max_length=_MOST_VERDICTS)] = ()

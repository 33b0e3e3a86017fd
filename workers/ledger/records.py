"""What the ledger takes and tells. Times are `datetime`s in UTC, by Redis's clock."""

from datetime import UTC, datetime
from typing import Literal, get_args

from msgspec import Struct

State = Literal["waiting", "running", "done", "failed", "cancelled"]
Ending = Literal["done", "failed", "cancelled"]
ENDINGS: tuple[Ending, ...] = get_args(Ending)

# Why a job started again. The first three are its own doing; `vanished` is its worker's; `lost` is a message's.
RetryReason = Literal["crashed", "timeout", "memory", "vanished", "lost"]
RETRY_REASONS: tuple[RetryReason, ...] = get_args(RetryReason)

# Upper bounds in seconds. They are part of stored field names, so a bound may be added but never changed.
STAGE_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
LATENCY_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600, 21600, 86400)


def moment(milliseconds: bytes | str | int) -> datetime:
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC)


class Receipt(Struct, frozen=True):
    id: str
    entry: str
    duplicate: bool  # the same job was already waiting, running or done


class BatchCounts(Struct, frozen=True):
    total: int  # it grows while the batch's stage is `split`
    done: int
    failed: int
    cancelled: int

    @property
    def ended(self) -> int:
        return self.done + self.failed + self.cancelled


class JobStatus(Struct, frozen=True):
    id: str
    status: State
    stage: str | None  # while it runs: `split`, a stage of the pipeline, or `batch` while its children run
    entry: str
    accepted: datetime
    ended: datetime | None = None
    retries: int = 0
    batch: BatchCounts | None = None

    @property
    def has_ended(self) -> bool:
        return self.status in ENDINGS


class Answer(Struct, frozen=True):
    job: JobStatus
    json: bytes | None  # the stored result, error or batch summary, byte for byte; None until the job ends


class Ended(Struct, frozen=True):
    """An entry of the stream of results."""

    position: str  # in that stream
    id: str
    status: Ending
    json: bytes | None  # None for a batch's counts, and if the result has expired or been replaced


class DeadJob(Struct, frozen=True):
    id: str
    name: str
    code: str
    message: str
    failed: datetime
    position: str  # in the stream of dead jobs


class WorkerInfo(Struct, frozen=True):
    name: str
    host: str
    pid: int
    slots: int
    busy: int
    draining: bool
    versions: dict[str, str]  # medgist, mesh, models
    build: str  # workers with the same build share their tasks
    started: datetime


class Histogram(Struct, frozen=True):
    buckets: tuple[tuple[float, int], ...]  # (upper bound, observations up to it): cumulative, the last bound is inf
    seconds: float  # the sum

    @property
    def count(self) -> int:
        return self.buckets[-1][1]

    def quantile(self, share: float) -> float | None:
        """Interpolated within its bucket, as Prometheus does. None without observations."""
        wanted, low, below = share * self.count, 0.0, 0
        for bound, count in self.buckets:
            if count >= wanted and count > below:
                return low if bound == float("inf") else low + (bound - low) * (wanted - below) / (count - below)
            low, below = bound, count
        return None


class Snapshot(Struct, frozen=True):
    """The whole system at one moment. Counters count articles: a batch's children, and not the batch."""

    time: datetime
    jobs: dict[str, int]  # by ending; every one of ENDINGS is present
    errors: dict[str, int]  # failed jobs by error code; every code but `cancelled` is present
    retries: dict[str, int]  # every one of RETRY_REASONS is present
    backlog: int  # messages in the intake, and articles that wait in batches
    oldest_seconds: float  # the age of the oldest of those; 0 without any
    in_flight: int
    dead: int
    stages: dict[str, Histogram]  # those that have run, in the pipeline's order
    latency: Histogram  # from acceptance to the end, of jobs that were done or failed
    workers: tuple[WorkerInfo, ...]
    memory_bytes: int  # Redis's
    max_memory_bytes: int  # 0 if it has no limit


class Sample(Struct, frozen=True):
    """One interval of the recent past: gauges at its end, and what happened within it."""

    time: datetime
    seconds: float
    backlog: int
    in_flight: int
    workers: int
    jobs: dict[str, int]  # by ending
    stage_seconds: dict[str, float]  # the mean of each stage that ran
    latency_seconds: float | None  # the mean; None if no job ended


class Ticket(Struct, frozen=True, array_like=True):
    """The right to work on a job. It is void once the job has ended, or has started again under a new epoch."""

    id: str
    epoch: int
    size: int  # of the article, in bytes
    crowded: bool = False  # it is on its first try, and a whole window of articles waits behind it

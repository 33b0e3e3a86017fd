"""The settings of the queue and its workers."""

from dataclasses import dataclass, field
from typing import Literal

from medgist.shared.fields import described
from medgist.shared.settings import MEGABYTE, FromEnvironment

WEEK_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, kw_only=True)
class QueueSettings(FromEnvironment):
    redis_url: str = field(
        default="redis://127.0.0.1:6379/0",
        repr=False,  # it may hold a password
        metadata={"help": "The Redis: a redis://, rediss:// or unix:// URL.", "least": None, "most": None},
    )
    concurrency: int | None = described(None, "Working processes in a worker; by default one for each CPU.", least=1)
    retention_seconds: int = described(
        WEEK_SECONDS, "How long results and dead jobs are kept.", least=1, most=5200 * WEEK_SECONDS
    )
    stage_timeout_seconds: float = described(120.0, "The longest that one stage of one job may run.", least=0.1)
    max_memory_bytes: int = described(
        2000 * MEGABYTE, "The most memory that one working process may hold, in bytes.", least=100 * MEGABYTE
    )
    lease_seconds: float = described(15.0, "A job with no sign of life for this long starts again.", least=1, most=3600)
    drain_seconds: float = described(25.0, "The longest that a worker goes on after SIGTERM.", least=0)
    log_format: Literal["text", "json"] = described("text", "The form of log lines.")
    log_level: Literal["debug", "info", "warning", "error"] = described("info", "The least level that is logged.")

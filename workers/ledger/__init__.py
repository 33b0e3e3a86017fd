"""The job ledger: Redis holds the truth about each job, and Celery only runs the work.

`Ledger` serves producers, consumers and operators; `work.WorkLedger` serves a worker. `keys` lists what is stored,
and each change is one atomic function in `lua/`. Nothing here imports numpy, Celery or the models.
"""

from medgist.workers.ledger.connection import OUTAGES, QueueFull, RedisUnavailable
from medgist.workers.ledger.jobs import BacklogFull, Ledger, check_id

__all__ = ["OUTAGES", "BacklogFull", "Ledger", "QueueFull", "RedisUnavailable", "check_id"]

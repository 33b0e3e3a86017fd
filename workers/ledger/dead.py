"""The jobs that failed, kept with their content."""

from collections.abc import Collection, Iterator
from itertools import islice

from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Connection, QueueFull
from medgist.workers.ledger.records import DeadJob, moment

_PAGE = 200


class DeadJobs:
    """In `retry` and `purge`, `ids` are jobs' ids, and None means all. Both return the ids that they acted on."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def newest(self, limit: int | None = None) -> Iterator[DeadJob]:
        """The latest failure comes first."""
        return islice(self._backwards(), limit)

    def retry(self, ids: Collection[str] | None = None) -> list[str]:
        """Put their messages back at the end of the intake, under the same ids. May raise `QueueFull`."""
        retried = []
        for job in self._chosen(ids):
            verdict = self._connection.call("retry_dead", job.position)
            if verdict == b"memory":
                raise QueueFull.of_memory(job.id)
            if verdict == b"retried":
                retried.append(job.id)
        return retried

    def purge(self, ids: Collection[str] | None = None) -> list[str]:
        """Drop their content. Their errors stay readable until they expire."""
        jobs = self._chosen(ids)
        for first in range(0, len(jobs), _PAGE):
            self._connection.call("purge_dead", *(job.position for job in jobs[first : first + _PAGE]))
        return [job.id for job in jobs]

    def _chosen(self, ids: Collection[str] | None) -> list[DeadJob]:
        """Oldest first, and listed beforehand: a retried job may fail again at once."""
        wanted = None if ids is None else set(ids)
        return [job for job in self._backwards() if wanted is None or job.id in wanted][::-1]

    def _backwards(self) -> Iterator[DeadJob]:
        before = "+"
        while True:
            with self._connection.explained():
                page = self._connection.redis.xrevrange(keys.DEAD, before, "-", _PAGE)
            for entry, fields in page:
                position = entry.decode()
                id, name, code, message = (
                    fields[field].decode(errors="replace") for field in (b"id", b"name", b"code", b"message")
                )
                yield DeadJob(id, name, code, message, moment(position.partition("-")[0]), position)
            if len(page) < _PAGE:
                return
            before = f"({position}"

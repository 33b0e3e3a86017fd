"""The queue from Python. It loads neither numpy, nor Celery, nor the models."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.result import Result
from medgist.shared.sources import Source, content_of
from medgist.workers.ledger import Ledger, RedisUnavailable
from medgist.workers.ledger.records import Answer, JobStatus
from medgist.workers.outcomes import outcome_of
from medgist.workers.settings import QueueSettings

Found = TypeVar("Found")

_OUTAGE_SECONDS = 60  # how long a wait outlasts an absent Redis
_RECONNECT_SECONDS = 0.5


class Client:
    """Submits articles to a running medgist, and waits for them. Threads may share one.

        with medgist.Client("redis://localhost:6379/0") as client:
            id = client.submit(Path("article.xml"), sentences=3)
            print(client.wait(id).summary.text)

    Without `url` it takes `MEDGIST_REDIS_URL`. A refusal, an absent Redis and an unknown job raise `MedgistError`.
    A `timeout` is in seconds; past it comes `TimeoutError`, and the job goes on.
    """

    def __init__(self, url: str | None = None) -> None:
        self._ledger = Ledger(QueueSettings.load(redis_url=url).redis_url)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._ledger.close()

    def submit(
        self,
        source: Source,
        *,
        id: str | None = None,
        name: str | None = None,
        meta: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> str:
        """Put one article on the queue, or a file of several, and return the job's id.

        `source` and the options are those of `medgist.process`. `meta` passes to the result. With an `id` it is safe
        to submit again after an error: the same id, content and options are the same job.
        """
        parsed = Options.parse(options, queued=True)
        if isinstance(source, os.PathLike):
            name, source = name or Path(source).name, _read(Path(source))
        return self._ledger.submit(content_of(source), id=id, name=name, options=parsed, meta=meta).id

    def status(self, id: str) -> JobStatus:
        """Its `status` (waiting, running, done, failed or cancelled), its `stage`, and a `batch`'s counts."""
        return _known(id, self._ledger.status(id))

    def cancel(self, id: str) -> JobStatus:
        """A job that has ended stays as it is."""
        return _known(id, self._ledger.cancel(id))

    def wait(self, id: str, timeout: float | None = None) -> Result:
        """The result of one article. If the job failed or was cancelled, its error is raised."""
        answer = self._wait(id, timeout)
        if answer.job.batch and answer.job.status == "done":
            raise MedgistError("bad-request", f"job {id} is a batch of several articles; use Client.results", id)
        outcome = outcome_of(answer.json or b"")
        if isinstance(outcome, MedgistError):
            raise outcome
        return outcome

    def results(self, id: str, timeout: float | None = None) -> Iterator[Result | MedgistError]:
        """Wait for the job to end; then yield a result or an error for each of its articles, in input order."""
        yield from map(outcome_of, self._ledger.outcomes(self._wait(id, timeout)))

    def _wait(self, id: str, timeout: float | None) -> Answer:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        self.status(id)  # a wrong address is an error at once; only a later outage is waited out
        answer = _known(id, self._through_outages(lambda left: self._ledger.wait(id, left), deadline))
        if not answer.job.has_ended:
            raise TimeoutError(f"job {id} is still {answer.job.status}")
        return answer

    def _through_outages(self, call: Callable[[float], Found], deadline: float) -> Found:
        give_up = None
        while True:
            began = time.monotonic()
            try:
                return call(max(0, deadline - began))
            except RedisUnavailable:
                now = time.monotonic()
                if give_up is None or now - began > _OUTAGE_SECONDS:
                    give_up = min(deadline, now + _OUTAGE_SECONDS)
                if now >= give_up:
                    raise
                time.sleep(_RECONNECT_SECONDS)


def _known(id: str, found: Found | None) -> Found:
    if found is None:
        raise MedgistError("bad-request", f"there is no job {id!r:.220}; check the id, or whether it has expired", id)
    return found


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise MedgistError("unreadable", f"{path}: {error.strerror}; check the path and its permissions") from None

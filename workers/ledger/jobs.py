"""The ledger as producers and consumers use it."""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.settings import Limits
from medgist.shared.version import SCHEMA
from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Connection, QueueFull, pairs
from medgist.workers.ledger.corrections import StoredCorrections
from medgist.workers.ledger.dead import DeadJobs
from medgist.workers.ledger.records import ENDINGS, Answer, BatchCounts, Ended, Ending, JobStatus, Receipt, moment
from medgist.workers.ledger.statistics import Statistics
from medgist.workers.outcomes import too_new

MAX_ID_CHARACTERS = 200
_PAGE = 100
_SURVEY_SECONDS = 5  # the longest that a look-up reads ahead in the intake
_RECHECK_SECONDS = 5  # a connection can die without a word, and take the awaited notice with it


class BacklogFull(QueueFull):
    """The backlog is at the limit that the caller gave."""


def check_id(id: object) -> None:
    if not isinstance(id, str):
        raise MedgistError("bad-request", f"an id must be a str, not {id!r:.80}")
    if not (1 <= len(id) <= MAX_ID_CHARACTERS and id.isprintable() and "~" not in id):
        raise MedgistError(
            "bad-request", f"an id must be 1 to {MAX_ID_CHARACTERS} printable characters without ~, not {id!r:.80}"
        )


class Ledger:
    """Safe to share between threads. Any method may raise `RedisUnavailable`. An unknown job gives None."""

    def __init__(self, url: str, limits: Limits | None = None) -> None:
        self._connection = Connection(url)
        self._limits = limits or Limits.load()
        self.address = self._connection.address  # the URL without its password
        self.redis = self._connection.redis
        self.explained = self._connection.explained
        self.dead = DeadJobs(self._connection)
        self.statistics = Statistics(self._connection)
        self.corrections = StoredCorrections(self._connection)

    def close(self) -> None:
        self._connection.close()

    def redis_version(self) -> str:
        with self.explained():
            return self.redis.info("server")["redis_version"]

    def ping(self) -> None:
        with self.explained():
            self.redis.ping()

    def submit(
        self,
        content: bytes,
        *,
        id: str | None = None,
        name: str | None = None,
        options: Options | None = None,
        meta: Mapping[str, Any] | None = None,
        max_backlog: int | None = None,
        part: bytes | None = None,
    ) -> Receipt:
        """Accept a message. From now on its id answers for it, and no longer for a job that it replaces.

        `part` is the header of an article that is already split off (see `workers.messages`). Raises `QueueFull`
        at 80% of Redis's `maxmemory`, and `BacklogFull` at `max_backlog` waiting articles.
        """
        if id is not None:
            check_id(id)
        check_message_size(len(content), self._limits, name)
        changed = options.changed() if options else None
        fields = {
            "id": id,
            "name": name and name.encode(errors="replace"),
            "options": _json_object("options", changed) if changed else None,
            "meta": _json_object("meta", meta) if meta else None,
            "part": part,
            "content": content,
        }
        verdict, *job = self._connection.call(
            "submit",
            id or "",
            hashlib.sha1(content, usedforsecurity=False).hexdigest(),  # the one hash that Redis's Lua has too
            fields["options"] or "",
            "" if max_backlog is None else max_backlog,
            *(item for field, value in fields.items() if value is not None for item in (field, value)),
        )
        if verdict == b"memory":
            raise QueueFull.of_memory(id)
        if verdict == b"backlog":
            raise BacklogFull("internal", f"the backlog is at its limit of {max_backlog}; try again later", id)
        if verdict == b"newer":
            raise too_new(id or "")
        return Receipt(job[0].decode(), job[1].decode(), duplicate=verdict == b"duplicate")

    def status(self, id: str) -> JobStatus | None:
        (answer,) = self._look_up([id], with_results=False)
        return answer.job if answer else None

    def result(self, id: str) -> Answer | None:
        return self._look_up([id])[0]

    def wait(self, id: str, seconds: float | None) -> Answer | None:
        """As `result`, once the job has ended or the time is up. It sleeps on the channel `keys.ENDED + id`."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        answer = self.result(id)
        if answer is None or answer.job.has_ended or seconds == 0:
            return answer
        with self.explained(), self.redis.pubsub() as channel:
            # The first message confirms the subscription, so no end can slip between a look-up and the sleep.
            channel.subscribe(keys.ENDED + id)
            while answer and not answer.job.has_ended and (left := deadline - time.monotonic()) > 0:
                channel.get_message(timeout=min(left, _RECHECK_SECONDS))
                answer = self.result(id)
        return answer

    def children(self, id: str) -> Iterator[bytes]:
        """The JSON of a batch's ended jobs, in input order. An error stands in for a result that has expired."""
        job = self.status(id)
        total = job.batch.total if job and job.batch else 0
        for first in range(1, total + 1, _PAGE):
            ids = [f"{id}~{number}" for number in range(first, min(first + _PAGE, total + 1))]
            answers = zip(ids, self._look_up(ids), strict=True)
            yield from filter(None, (answer.json if answer else _expired(child) for child, answer in answers))

    def outcomes(self, ended: Answer) -> Iterator[bytes]:
        """The JSON of each of a job's articles. A batch that failed adds its own error: articles may be missing."""
        if ended.job.batch:
            yield from self.children(ended.job.id)
        if ended.json and (not ended.job.batch or ended.job.status == "failed"):
            yield ended.json

    def cancel(self, id: str) -> JobStatus | None:
        """Cancel a job, or what is left of a batch. One that has ended stays as it is."""
        if self.status(id) is None:
            return None
        self._connection.call("cancel", id)
        return self.status(id)

    def ended_after(self, position: str, wait_seconds: float = 0) -> list[Ended]:
        """The next jobs in the stream of results, which begins after "0"."""
        entries = self._results_after(position, wait_seconds)
        answers = self._look_up([fields[b"id"].decode() for _, fields in entries]) if entries else []
        return [
            Ended(
                position.decode(),
                fields[b"id"].decode(),
                msgspec.convert(fields[b"status"].decode(), Ending),
                _exported(answer, fields[b"entry"].decode()),
            )
            for (position, fields), answer in zip(entries, answers, strict=True)
        ]

    def export_position(self, name: str) -> str:
        """Where the export of that name stopped in the stream of results."""
        with self.explained():
            return (self.redis.get(keys.EXPORT + name) or b"0").decode()

    def mark_export(self, name: str, position: str) -> None:
        self._connection.call("mark_export", name, position)

    def collect(self, position: str, wait_seconds: float) -> tuple[str, dict[str, bytes]]:
        """For a private Redis: the new position, and the next results by id. Their jobs are forgotten."""
        entries = self._results_after(position, wait_seconds)
        if not entries:
            return position, {}
        position, ids = entries[-1][0].decode(), [fields[b"id"].decode() for _, fields in entries]
        return position, dict(zip(ids, self._connection.call("collect", position, *ids), strict=True))

    def _results_after(self, position: str, wait_seconds: float) -> list[tuple[bytes, dict[bytes, bytes]]]:
        with self.explained():
            streams = self.redis.xread({keys.RESULTS: position}, _PAGE, round(wait_seconds * 1000) or None)
        return streams[0][1] if streams else []

    def _look_up(self, ids: Sequence[str], with_results: bool = True) -> list[Answer | None]:
        names = [id.encode(errors="surrogatepass") for id in ids]
        deadline = time.monotonic() + _SURVEY_SECONDS
        while True:
            complete, *found = self._connection.call("look_up", int(with_results), *names)
            if complete or time.monotonic() > deadline:
                break
        answers = []
        for id, (record, json) in zip(ids, found, strict=True):
            job = _status(id, pairs(record)) if record else None
            deleted = job and with_results and job.has_ended and json is None
            answers.append(Answer(job, json if job.has_ended else None) if job and not deleted else None)
        return answers


def check_message_size(size: int, limits: Limits, name: str | None) -> None:
    if size > limits.max_message_bytes:
        raise MedgistError(
            "too-large",
            f"{name or 'the message'}: a message may have {limits.max_message_bytes:,} bytes at most; "
            "compress or divide it, or raise MEDGIST_MAX_MESSAGE_BYTES",
        )


def _exported(answer: Answer | None, entry: str) -> bytes | None:
    """A batch that is done has only counts. One that was stopped has the only word of its unstarted articles."""
    if answer is None or answer.job.entry != entry or (answer.job.batch and answer.job.status == "done"):
        return None
    return answer.json


def _expired(id: str) -> bytes:
    remedy = "take results out sooner with `medgist export --follow`, or raise MEDGIST_RETENTION_SECONDS"
    return msgspec.json.encode(
        MedgistError("bad-request", f"the result of job {id} has expired; {remedy}", id).to_dict()
    )


def _json_object(field: str, members: Mapping[str, Any]) -> bytes:
    try:
        return msgspec.json.encode({**members})
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise MedgistError("bad-request", f"{field} must be a JSON object ({error})") from None


def _status(id: str, record: dict[str, bytes]) -> JobStatus:
    if int(record["schema"]) > SCHEMA:
        raise too_new(id)
    state: Any = record["state"].decode()
    return JobStatus(
        id=id,
        status=state,
        stage=record["stage"].decode() if "stage" in record else None,
        entry=record["entry"].decode(),
        accepted=moment(record["accepted"]),
        ended=moment(record["ended"]) if "ended" in record else None,
        retries=int(record.get("retries", 0)),
        batch=BatchCounts(*(int(record[name]) for name in ("total", *ENDINGS))) if "total" in record else None,
    )

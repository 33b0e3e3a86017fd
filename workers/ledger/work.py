"""The ledger as a worker uses it. The Lua functions of the same names say what each call guarantees."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

import msgspec
import redis
from msgspec import Struct

from medgist.shared.errors import MedgistError
from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Connection
from medgist.workers.ledger.records import STAGE_BUCKETS, RetryReason, Ticket, WorkerInfo
from medgist.workers.ledger.statistics import Statistics
from medgist.workers.settings import QueueSettings

Timings = Iterable[tuple[str, float]]  # stage and seconds

_DOORBELL = "medgist"  # a consumer group on the intake; it only wakes one idle worker, and holds no state that matters
_BUCKET_NAMES = (*STAGE_BUCKETS, "inf")


class Message(Struct, frozen=True):
    """A producer's fields, unchecked."""

    id: bytes | None
    name: bytes | None
    options: bytes | None
    meta: bytes | None
    part: bytes | None
    content: bytes | None
    size: int  # of the content, even where that was not fetched


class Work(Struct, frozen=True):
    message: Message
    split_off: int  # articles, if the job is a batch whose splitting was interrupted
    outputs: dict[str, bytes]


class WorkLedger:
    """A method that returns tickets has leased those jobs to the caller, who must launch them."""

    def __init__(self, settings: QueueSettings, name: str, build: str) -> None:
        self._connection = Connection(settings.redis_url)
        self._retention_ms = settings.retention_seconds * 1000
        self._name = name
        self._caller = (name, build, round(settings.lease_seconds * 1000))
        self.address = self._connection.address
        self.statistics = Statistics(self._connection)

    def admit(self) -> tuple[list[Ticket], bool]:
        """Fill the window. Also tells whether articles are still waiting."""
        tickets, more = self._call("admit")
        return _tickets(tickets), bool(more)

    def wait_for_message(self, seconds: float) -> None:
        """Sleep until a message arrives. A plain XREAD would send its content to every idle worker."""
        client = self._connection.redis
        with self._connection.explained():
            try:
                client.xreadgroup(_DOORBELL, _DOORBELL, {keys.INTAKE: ">"}, 1, round(seconds * 1000), noack=True)
            except redis.ResponseError as error:
                if not str(error).startswith(("NOGROUP", "UNBLOCKED")):
                    raise
                try:
                    client.xgroup_create(keys.INTAKE, _DOORBELL, "$", mkstream=True)
                except redis.ResponseError as refusal:
                    if not str(refusal).startswith("BUSYGROUP"):
                        raise

    def begin(
        self, ticket: Ticket, stage: str, made: str, outputs: Sequence[str], max_content_bytes: int
    ) -> Work | Literal["stale", "stored"]:
        reply = self._call("begin", ticket.id, ticket.epoch, stage, made, max_content_bytes, *outputs)
        if isinstance(reply, bytes):
            return "stale" if reply == b"stale" else "stored"
        message, size, split_off, values = reply
        return Work(Message(*message, size=size), split_off, dict(zip(outputs, values, strict=True)))  # type: ignore[misc]

    def save(self, ticket: Ticket, outputs: Mapping[str, bytes], next_stage: str, timings: Timings) -> bool:
        values = chain.from_iterable(outputs.items())
        return bool(self._call("save", ticket.id, ticket.epoch, next_stage, _bucketed(timings), *values))

    def join(self, ticket: Ticket, chord: str, member: int) -> int:
        return self._call("join", ticket.id, ticket.epoch, chord, member)

    def finish(self, ticket: Ticket, result_json: str, article_id: str, timings: Timings) -> list[Ticket]:
        return _tickets(self._call("finish", ticket.id, ticket.epoch, _bucketed(timings), article_id, "", result_json))

    def fail(self, ticket: Ticket, error: MedgistError, timings: Timings) -> list[Ticket]:
        article_id, message = ((text or "").encode(errors="replace") for text in (error.id, error.message))
        reply = self._call("finish", ticket.id, ticket.epoch, _bucketed(timings), article_id, error.code, message)
        return _tickets(reply)

    def extend_batch(
        self, ticket: Ticket, before: int, parts: Sequence[tuple[bytes, bytes]], last: bool
    ) -> list[Ticket] | None:
        """None if the ticket is stale."""
        arguments = (before, int(last), *chain.from_iterable(parts))
        reply = self._call("extend_batch", ticket.id, ticket.epoch, *arguments)
        return None if reply is None else _tickets(reply)

    def requeue(self, ticket: Ticket) -> list[Ticket]:
        return _tickets(self._call("requeue", ticket.id, ticket.epoch))

    def strike(self, ticket: Ticket, reason: RetryReason, error: MedgistError) -> list[Ticket]:
        return _tickets(self._call("strike", ticket.id, ticket.epoch, reason, error.code, error.message))

    def heartbeat(
        self, worker: WorkerInfo, stages: Sequence[str], running: Iterable[tuple[Ticket, str]]
    ) -> tuple[int, int]:
        """`running` is each task's ticket and stage. Returns the build's slots and its jobs in flight."""
        tasks = chain.from_iterable((ticket.id, ticket.epoch, stage) for ticket, stage in running)
        slots = 0 if worker.draining else worker.slots
        details = msgspec.json.encode(worker)
        slots, in_flight = self._call("heartbeat", slots, details, self._retention_ms, " ".join(stages), *tasks)
        return slots, in_flight

    def reap(self) -> list[Ticket]:
        return _tickets(self._call("reap"))

    def leave(self) -> None:
        self._connection.call("leave", self._name)

    def _call(self, function: str, *arguments: bytes | str | int) -> Any:
        return self._connection.call(function, *self._caller, *arguments)


def _tickets(reply: list[Any]) -> list[Ticket]:
    return [Ticket(id.decode(), epoch, size) for id, epoch, size in reply]


def _bucketed(timings: Timings) -> str:
    return " ".join(f"{stage} {_BUCKET_NAMES[bisect_left(STAGE_BUCKETS, s)]} {s:.6f}" for stage, s in timings)

"""The ledger as a worker uses it. The Lua functions of the same names say what each call guarantees."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec
from msgspec import Struct

from medgist.shared.errors import MedgistError
from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Argument, Connection
from medgist.workers.ledger.records import STAGE_BUCKETS, RetryReason, Ticket, WorkerInfo
from medgist.workers.ledger.statistics import Statistics
from medgist.workers.settings import QueueSettings

Timings = Iterable[tuple[str, float]]  # stage and seconds

_BUCKET_NAMES = (*STAGE_BUCKETS, "inf")


class Message(Struct, frozen=True):
    """A producer's fields, unchecked."""

    id: bytes | None
    name: bytes | None
    options: bytes | None
    meta: bytes | None
    part: bytes | None
    content: bytes | None = None


class Work(Struct, frozen=True):
    message: Message
    is_stored: bool  # the task ran in an earlier epoch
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

    def begin(self, ticket: Ticket, stage: str, made: str, outputs: Sequence[str], content: bool) -> Work | None:
        """Begin a task, and fetch the message, perhaps with its content, and these outputs. None if it is stale."""
        fields = Message.__struct_fields__[: None if content else -1]
        reply, message, values = self._connection.call_and_read(
            "begin",
            (*self._caller, ticket.id, ticket.epoch, stage, made),
            (keys.INPUT + ticket.id, fields),
            (keys.WORK + ticket.id, outputs or [""]),
        )
        if reply is None:
            return None
        return Work(Message(*message), bool(reply[0]), reply[1], dict(zip(outputs, values, strict=False)))

    def save(self, ticket: Ticket, step: int, member: int, outputs: Mapping[str, bytes], timings: Timings) -> int:
        return self._call("save", ticket.id, ticket.epoch, step, member, _bucketed(timings), *_flat(outputs.items()))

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
        reply = self._call("extend_batch", ticket.id, ticket.epoch, before, int(last), *_flat(parts))
        return None if reply is None else _tickets(reply)

    def requeue(self, ticket: Ticket) -> list[Ticket]:
        return _tickets(self._call("requeue", ticket.id, ticket.epoch))

    def strike(self, ticket: Ticket, reason: RetryReason, error: MedgistError) -> list[Ticket]:
        return _tickets(self._call("strike", ticket.id, ticket.epoch, reason, error.code, error.message))

    def heartbeat(
        self, worker: WorkerInfo, stages: Sequence[str], running: Iterable[tuple[Ticket, str]]
    ) -> tuple[int, int]:
        """`running` is each task's ticket and stage. Returns the build's slots and its jobs in flight."""
        tasks = _flat((ticket.id, ticket.epoch, stage) for ticket, stage in running)
        slots = 0 if worker.draining else worker.slots
        details = msgspec.json.encode(worker)
        slots, in_flight = self._call("heartbeat", slots, details, self._retention_ms, " ".join(stages), *tasks)
        return slots, in_flight

    def reap(self) -> list[Ticket]:
        return _tickets(self._call("reap"))

    def leave(self) -> None:
        self._connection.call("leave", self._name)

    def _call(self, function: str, *arguments: Argument) -> Any:
        return self._connection.call(function, *self._caller, *arguments)


def _flat(groups: Iterable[Iterable[Argument]]) -> Iterable[Argument]:
    return chain.from_iterable(groups)


def _tickets(reply: list[Any]) -> list[Ticket]:
    return [Ticket(id.decode(), epoch, size, bool(crowded)) for id, epoch, size, crowded in reply]


def _bucketed(timings: Timings) -> str:
    return " ".join(f"{stage} {_BUCKET_NAMES[bisect_left(STAGE_BUCKETS, s)]} {s:.6f}" for stage, s in timings)

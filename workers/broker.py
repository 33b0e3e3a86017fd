"""Celery's side of Redis: its transport, its consumer, and the backend that joins a chord."""

import logging
from collections.abc import Callable
from functools import cached_property
from typing import Any

import redis
from celery import states
from celery.backends.base import BaseBackend
from celery.canvas import maybe_signature
from celery.worker.consumer import Consumer as CeleryConsumer
from kombu.exceptions import OperationalError
from kombu.transport import redis as kombu_redis

from medgist.workers.ledger.connection import CONNECT_SECONDS, REPLY_SECONDS

log = logging.getLogger(__name__)

SEND_ERRORS = (OperationalError, redis.RedisError)
_RECONNECT_SECONDS = 0.25


def report_unsent(error: BaseException) -> None:
    log.warning("a task could not be sent, so its job will start again: %s", error)


class Channel(kombu_redis.Channel):
    closing = False  # if set, this process asks for no further message

    # The ledger brings back lost work sooner and more surely than a visibility timeout.
    ack_emulation = False
    priority_steps = [0]  # noqa: RUF012

    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        """Read the URL as the ledger does, so that TLS, passwords and sockets mean the same to both."""
        given = redis.connection.parse_url(self.connection.client.transport_options["url"])
        self.connection_class = given.pop("connection_class", redis.Connection)
        watched = super()._connparams(asynchronous)["connection_class"]
        timeouts = {"socket_connect_timeout": CONNECT_SECONDS, "socket_timeout": REPLY_SECONDS}
        return {"protocol": 2, **timeouts, **given, "connection_class": watched}

    def _create_client(self, asynchronous: bool = False) -> Any:
        return super()._create_client(asynchronous) if asynchronous else self._publisher

    @cached_property
    def _publisher(self) -> Any:
        """kombu would make a client for each message, which costs more than sending it."""
        return super()._create_client()

    def _brpop_start(self, timeout: float | None = None) -> None:
        if not self.closing:
            super()._brpop_start(timeout)


class Transport(kombu_redis.Transport):
    Channel = Channel


class Consumer(CeleryConsumer):
    while_disconnected: Callable[[], None]  # the event loop and its timers stand still meanwhile

    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own pauses grow to 30 s."""
        self.first_connection_attempt = False
        return conn.ensure_connection(
            interval_start=_RECONNECT_SECONDS, interval_step=0, callback=self.while_disconnected
        )


class ChordBackend(BaseBackend):
    """Starts a chord's body, and stores no result: those are the ledger's.

    The ledger counts the members as it stores their outputs, and only the last one returns its part. Celery's Redis
    backend would take seven more round trips for a chord, and leave keys behind.
    """

    def apply_chord(self, header_result_args: Any, body: Any, **options: Any) -> None:
        """Nothing has to watch the chord."""

    def on_chord_part_return(self, request: Any, state: str, result: Any, **options: Any) -> None:
        if state == states.SUCCESS:
            try:
                maybe_signature(request.chord, app=self.app).apply_async()
            except SEND_ERRORS as error:
                report_unsent(error)

    def _store_result(self, *arguments: Any, **options: Any) -> None:
        pass

    def _get_task_meta_for(self, task_id: str) -> dict[str, Any]:
        return {"status": states.PENDING, "result": None}

"""Word of a new message in the intake, for an event loop."""

import redis

from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Connection

# A consumer group wakes one idle worker, where a plain XREAD would send the content to all. It holds no state that
# matters: admission reads the stream from its head.
_GROUP = "medgist"
_WAIT_MS = 1000


class Doorbell:
    def __init__(self, url: str) -> None:
        self._connection = Connection(url)
        self._line = self._connection.redis.connection_pool.make_connection()

    def listen(self) -> int:
        """Returns a file descriptor, which becomes readable when a message arrives, or after a second."""
        with self._connection.explained():
            self._line.send_command(
                "XREADGROUP",
                "GROUP",
                _GROUP,
                _GROUP,
                "COUNT",
                1,
                "BLOCK",
                _WAIT_MS,
                "NOACK",
                "STREAMS",
                keys.INTAKE,
                ">",
            )
        return self._line._sock.fileno()

    def answer(self) -> None:
        """Call it once after each `listen`."""
        with self._connection.explained():
            try:
                self._line.read_response()
            except redis.ResponseError as error:
                if not str(error).startswith(("NOGROUP", "UNBLOCKED")):
                    raise
                self._install()

    def _install(self) -> None:
        try:
            self._connection.redis.xgroup_create(keys.INTAKE, _GROUP, "$", mkstream=True)
        except redis.ResponseError as error:
            if not str(error).startswith("BUSYGROUP"):  # another worker was quicker
                raise

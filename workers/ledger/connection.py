"""The connection to Redis, and the calling of the Lua functions in `lua/`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any, Self

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from medgist.shared.errors import MedgistError
from medgist.shared.version import SCHEMA
from medgist.workers.ledger import keys
from medgist.workers.ledger.records import LATENCY_BUCKETS
from medgist.workers.logs import without_passwords
from medgist.workers.settings import WEEK_SECONDS

CONNECT_SECONDS = 3
REPLY_SECONDS = 20

# In order: a file uses what those before it define.
_LUA_FILES = ("common", "ending", "intake", "running", "workers", "dead", "statistics")


class RedisUnavailable(MedgistError):
    """Redis is away, or refuses us. The call may have taken effect all the same."""


class QueueFull(MedgistError):
    """New work is refused for now. Nothing was stored."""

    @classmethod
    def of_memory(cls, id: str | None = None) -> Self:
        message = "Redis is past 80% of its maxmemory and takes no new work; try again later, or give it more memory"
        return cls("internal", message, id)


class Connection:
    """Connects on first use. Safe to share between threads, and across a fork."""

    def __init__(self, url: str) -> None:
        self.address = without_passwords(url)
        try:
            self.redis: Any = redis.Redis.from_url(
                url,
                protocol=2,
                socket_connect_timeout=CONNECT_SECONDS,
                socket_timeout=REPLY_SECONDS,
                retry=Retry(NoBackoff(), 0),  # a hidden second try could submit a message twice
            )
            self.redis.connection_pool.max_connections = 2**31  # each waiting caller holds one
            self.redis.connection_pool.make_connection()  # checks the URL's query, without connecting
        except (ValueError, TypeError, redis.RedisError):
            # The library's own message may quote a piece of the password.
            raise MedgistError(
                "bad-request",
                f"{self.address} is not a Redis URL; set MEDGIST_REDIS_URL like redis://host:6379/0, "
                "with any special characters of a password percent-encoded",
            ) from None
        self._script = self.redis.register_script(_lua_source())

    def call(self, function: str, *arguments: bytes | str | float) -> Any:
        """Run one of the Lua functions. Each is atomic."""
        with self.explained():
            return self._script(args=(function, *arguments))

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the library's errors into ours."""
        try:
            yield
        except redis.AuthenticationError:
            message = f"Redis at {self.address} refuses the password; correct it in MEDGIST_REDIS_URL"
            raise RedisUnavailable("internal", message) from None
        except (redis.ConnectionError, redis.TimeoutError) as error:
            cause = without_passwords(str(error)).rstrip(".")
            message = f"cannot reach Redis at {self.address} ({cause}); start it, or set MEDGIST_REDIS_URL"
            raise RedisUnavailable("internal", message) from None
        except redis.RedisError as error:
            if isinstance(error, redis.OutOfMemoryError) or re.search(r"\bOOM\b", str(error)):
                raise QueueFull.of_memory() from None
            raise RedisUnavailable("internal", f"Redis at {self.address} refuses the call: {error}") from error

    def close(self) -> None:
        self.redis.close()


def pairs(flat: list[bytes]) -> dict[str, bytes]:
    """A hash or a stream's entry, as Lua returns it."""
    return {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}


@cache
def _lua_source() -> str:
    names = ", ".join(f"{name} = '{value}'" for name, value in vars(keys).items() if name.isupper())
    constants = (
        f"local KEY = {{{names}}}",
        f"local SCHEMA, DEFAULT_RETENTION_MS = {SCHEMA}, {WEEK_SECONDS * 1000}",
        f"local LATENCY_BUCKETS = {{{', '.join(map(str, LATENCY_BUCKETS))}}}",
    )
    sources = ((files(__package__) / "lua" / f"{name}.lua").read_text("utf-8") for name in _LUA_FILES)
    return "\n".join((*constants, *sources, "return exported[ARGV[1]](unpack(ARGV, 2))"))

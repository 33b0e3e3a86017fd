"""The connection to Redis, and the calling of the Lua functions in `lua/`."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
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

Argument = bytes | str | int

CONNECT_SECONDS = 3
REPLY_SECONDS = 20

# Each file makes a script, with the files that it builds on. Redis defines all of a script's functions at each call.
_LUA_FILES = {
    "tasks": (),
    "ending": (),
    "intake": ("ending",),
    "dead": ("ending", "intake"),
    "statistics": ("ending", "intake"),
    "running": ("tasks", "ending", "intake"),
    "workers": ("tasks", "ending", "intake", "running"),
}


class RedisUnavailable(MedgistError):
    """Redis is away, or refuses us. The call may have taken effect all the same."""


class QueueFull(MedgistError):
    """New work is refused for now. Nothing was stored."""

    @classmethod
    def of_memory(cls, id: str | None = None) -> Self:
        message = "Redis is past 80% of its maxmemory and takes no new work; try again later, or give it more memory"
        return cls("internal", message, id)


OUTAGES = (RedisUnavailable, QueueFull)  # no job's fault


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

    def call(self, function: str, *arguments: Argument) -> Any:
        """Run one of the Lua functions. Each is atomic."""
        digest, source = _scripts()[function]
        with self.explained():
            try:
                return self.redis.execute_command("EVALSHA", digest, 0, function, *arguments)
            except redis.exceptions.NoScriptError:
                return self.redis.execute_command("EVAL", source, 0, function, *arguments)

    def call_and_read(self, function: str, arguments: Sequence[Argument], *hashes: tuple[str, Sequence[str]]) -> Any:
        """A function's reply, and then the values of some hashes' fields, in one round trip.

        Large values are read outside Lua, which would copy and hash them.
        """
        digest, source = _scripts()[function]
        for command in (("EVALSHA", digest), ("EVAL", source)):
            pipeline = self.redis.pipeline(transaction=False).execute_command(*command, 0, function, *arguments)
            for key, fields in hashes:
                pipeline.hmget(key, fields)
            with self.explained(), suppress(redis.exceptions.NoScriptError):
                return pipeline.execute()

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


def is_supported(redis_version: str) -> bool:
    return tuple(map(int, redis_version.split(".")[:2])) >= (6, 2)


def pairs(flat: list[bytes]) -> dict[str, bytes]:
    """A hash or a stream's entry, as Lua returns it."""
    return {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}


@cache
def _scripts() -> dict[str, tuple[str, str]]:
    """For each exported function, its script's digest and source."""
    constants = (
        f"local SCHEMA, DEFAULT_RETENTION_MS = {SCHEMA}, {WEEK_SECONDS * 1000}",
        f"local LATENCY_BUCKETS = '{' '.join(map(str, LATENCY_BUCKETS))}'",
    )
    scripts: dict[str, tuple[str, str]] = {}
    for name, foundations in _LUA_FILES.items():
        sources = [_lua_file(each) for each in ("common", *foundations, name)]
        source = "\n".join((*constants, *sources, "return exported[ARGV[1]](unpack(ARGV, 2))"))
        digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
        scripts |= dict.fromkeys(re.findall(r"function exported\.(\w+)", sources[-1]), (digest, source))
    return scripts


@cache
def _lua_file(name: str) -> str:
    source = (files(__package__) / "lua" / f"{name}.lua").read_text("utf-8")
    return re.sub(r"\bKEY\.(\w+)", lambda found: repr(getattr(keys, found[1])), source)

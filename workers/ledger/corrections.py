"""Readers' corrections: JSON by the digest of an article's text, kept for good."""

from collections.abc import Iterator

from medgist.workers.ledger import keys
from medgist.workers.ledger.connection import Connection

_PAGE = 50


class StoredCorrections:
    def __init__(self, connection: Connection) -> None:
        self._redis = connection.redis
        self._explained = connection.explained

    def get(self, digest: str) -> bytes | None:
        with self._explained():
            return self._redis.hget(keys.CORRECTIONS, digest)

    def put(self, digest: str, json: bytes) -> None:
        with self._explained():
            self._redis.hset(keys.CORRECTIONS, digest, json)

    def remove(self, digest: str) -> bool:
        with self._explained():
            return bool(self._redis.hdel(keys.CORRECTIONS, digest))

    def pages(self) -> Iterator[list[bytes]]:
        """A Redis that is away is noticed here, before the first page is asked for."""
        with self._explained():
            return self._pages(sorted(self._redis.hkeys(keys.CORRECTIONS)))

    def _pages(self, digests: list[bytes]) -> Iterator[list[bytes]]:
        for first in range(0, len(digests), _PAGE):
            with self._explained():
                records = self._redis.hmget(keys.CORRECTIONS, digests[first : first + _PAGE])
            yield [record for record in records if record]

"""Documents in chunks: each worth a trip to another process, and small enough for all processes to end together."""

from collections.abc import Iterable, Iterator

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError

Item = Document | MedgistError

_CHUNK_BYTES = 200_000
_CHUNK_ITEMS = 32


def chunks_of(items: Iterable[Item]) -> Iterator[list[Item]]:
    chunk: list[Item] = []
    size = 0
    for item in items:
        chunk.append(item)
        size += len(item.content) if isinstance(item, Document) else 0
        if size >= _CHUNK_BYTES or len(chunk) >= _CHUNK_ITEMS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk

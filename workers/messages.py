"""What a producer's message means: its checks, and the articles in it."""

import io
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from medgist.shared.article import Document
from medgist.shared.errors import ErrorCode, MedgistError
from medgist.shared.jsontext import json_object
from medgist.shared.options import Options
from medgist.shared.settings import Limits
from medgist.shared.sources import printable
from medgist.workers.ledger.jobs import check_id, check_message_size
from medgist.workers.ledger.records import Ticket
from medgist.workers.ledger.work import Message

_MAX_OPTIONS_BYTES = 100_000
_MAX_NAME_CHARACTERS = 1000


class PartHeader(Struct, frozen=True, omit_defaults=True):
    """Describes content that is one article, already split off: a `Document`, or the error in its place."""

    name: str
    size: int
    format: str = ""
    sha256: str = ""
    position: int = 1
    compressed: bool = False
    error: tuple[ErrorCode, str, str | None] | None = None


def as_part(item: Document | MedgistError, *, compress: bool = False) -> tuple[bytes, bytes]:
    """The header and the content."""
    if isinstance(item, MedgistError):
        return msgspec.json.encode(PartHeader(item.id or "", 0, error=(item.code, item.message, item.id))), b""
    header = PartHeader(item.name, len(item.content), item.format, item.sha256, item.position, compress)
    return msgspec.json.encode(header), zlib.compress(item.content, 1) if compress else item.content


def articles_in(message: Message, ticket: Ticket, limits: Limits) -> Iterator[Document | MedgistError]:
    """One item at least. Raises for a producer's mistake."""
    from medgist.tasks.extract import unpack

    if message.part and message.content is not None:
        return iter([_from_part(message.part, message.content)])
    name = name_of(message, ticket.id)
    if message.id is not None:
        check_id(message.id.decode(errors="surrogateescape"))
    check_message_size(ticket.size, limits, name)
    if message.content is None:
        raise MedgistError("bad-request", f"{name}: the message has no field `content`; put the article's bytes in it")
    return unpack(io.BytesIO(message.content), name, limits, message=True)


def name_of(message: Message, job_id: str) -> str:
    return printable(message.name.decode(errors="replace")[:_MAX_NAME_CHARACTERS] if message.name else job_id)


def options_of(message: Message) -> Options:
    if len(message.options or b"") > _MAX_OPTIONS_BYTES:
        raise MedgistError("bad-request", f"the field `options` may have {_MAX_OPTIONS_BYTES:,} bytes at most")
    return _parsed_options(message.options)


def meta_of(message: Message) -> dict[str, Any]:
    return json_object("the field `meta`", message.meta)


@lru_cache(maxsize=32)
def _parsed_options(text: bytes | None) -> Options:
    return Options.parse(json_object("the field `options`", text, '{"sentences": 3}'), queued=True)


def _from_part(header_json: bytes, content: bytes) -> Document | MedgistError:
    try:
        header = msgspec.json.decode(header_json, type=PartHeader)
        if header.compressed:
            content = zlib.decompress(content)
    except (msgspec.DecodeError, ValueError, zlib.error):
        raise MedgistError("bad-request", "the field `part` is medgist's own; leave it out of the message") from None
    if header.error:
        return MedgistError(*header.error)
    return Document(header.name, header.format, content, header.sha256, header.position)

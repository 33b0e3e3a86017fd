"""JSON: parsing one record, and cutting a stream into records without parsing them."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.refusals import check_node_count, cut_short, too_big, too_deep
from medgist.tasks.extract.syntax.encoding import decode, storable

_STRING_REST = re.compile(rb'[^"\\]*+(?:\\.[^"\\]*+)*+', re.S)
# All up to the next bracket, or to a string that does not end in this chunk.
_FILLING = re.compile(rb'(?:[^"\[\]{}]++|"[^"\\]*+(?:\\.[^"\\]*+)*+")*+', re.S)


def parse_json(content: bytes, limits: Limits) -> Any:
    brackets = content.count(b"[") + content.count(b"{")
    check_node_count(brackets + (content.count(b",") // 3 if len(content) > 1_000_000 else 0), limits)
    try:
        value = msgspec.json.decode(content)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        value = _parse_leniently(decode(content).lstrip("\ufeff"))
    if brackets > limits.max_depth:
        level = [value]
        for _ in range(limits.max_depth):
            level = [inner for outer in level for inner in _members(outer) if isinstance(inner, list | dict)]
            if not level:
                return value
        raise too_deep(limits)
    return value


def storable_value(value: Any) -> Any:
    """The value as JSON and MessagePack can both hold it."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable(key): storable_value(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [storable_value(inner) for inner in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, int) and not -(2**63) <= value < 2**64 else value


def cut_objects(feed: Feed, wrapper: re.Pattern[bytes] | None, limits: Limits) -> Iterator[bytes | MedgistError]:
    """The outermost objects; or, given a pattern for the text before an array, the objects in such arrays."""
    depth = 0
    wanted_depth: int | None = None  # of the array that `wrapper` found
    record: bytearray | None = None
    record_depth: int | None = None
    before = b""
    for filling, bracket in _tokens(feed):
        if record is not None:
            record += filling + bracket
            if len(record) > limits.max_article_bytes:
                record = None
                yield too_big(limits)
        elif record_depth is None:
            before = (before + filling)[-100:]
        if bracket in (b"{", b"["):
            if record_depth is None and bracket == b"{" and (wrapper is None or depth == wanted_depth):
                record, record_depth = bytearray(bracket), depth
            depth += 1
            if record_depth is None and bracket == b"[" and wrapper and wrapper.search(before):
                wanted_depth = depth
            if depth > limits.max_depth + 100_000:
                raise too_deep(limits)
        elif bracket:
            depth -= 1
            if depth == record_depth:
                if record is not None:
                    yield bytes(record)
                record = record_depth = None
            if wanted_depth is not None and depth < wanted_depth:
                wanted_depth = None
        if bracket:
            before = b""
    if depth > 0:
        raise too_deep(limits) if depth > limits.max_depth else cut_short("JSON")


def _tokens(feed: Feed) -> Iterator[tuple[bytes, bytes]]:
    """All the bytes, as pairs of some text and the bracket after it, if any. Brackets in strings are text."""
    in_string = False
    carried = b""  # a backslash whose letter is in the next chunk
    while chunk := feed.read(CHUNK):
        chunk, carried, at = carried + chunk, b"", 0
        while at < len(chunk):
            found = (_STRING_REST if in_string else _FILLING).match(chunk, at)
            assert found
            at = found.end() + 1
            stop = chunk[at - 1 : at]
            if stop == b'"':
                in_string = not in_string
                yield found[0] + stop, b""
            elif stop == b"\\":
                carried = stop
                yield found[0], b""
            else:
                yield found[0], stop


def _members(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _parse_leniently(text: str) -> Any:
    """Allows what real exports hold: NaN, lone surrogates, raw tabs and line breaks in strings."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise cut_short("JSON") from None
        cause = f"{error.msg.lower()} at character {error.pos + 1}"
    except ValueError:
        cause = "a number has too many digits"
    raise MedgistError("unreadable", f"the JSON is damaged ({cause}); mend it or export it again")

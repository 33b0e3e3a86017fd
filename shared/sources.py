"""What a program may hand over as an article, and as its name."""

import json
import os
from collections.abc import Mapping
from typing import Any

from medgist.shared.errors import MedgistError

Source = str | bytes | os.PathLike[str] | Mapping[str, Any]


def content_of(source: object) -> bytes:
    """The bytes of a source that is not a file."""
    if isinstance(source, str):
        return source.encode(errors="replace")
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    remedy = "give a str, bytes, a Path or a dict of JSON values"
    if not isinstance(source, Mapping):
        raise MedgistError("bad-request", f"a source cannot be of type {type(source).__name__}; {remedy}")
    try:
        return json.dumps(dict(source)).encode()
    except (TypeError, ValueError) as error:
        raise MedgistError("bad-request", f"{error}; {remedy}") from error


def printable(name: str) -> str:
    """File names may hold line ends, and bytes that are no text."""
    return name if name.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in name)

"""JSON as users give it, and as they read it."""

from typing import Any

import msgspec

from medgist.shared.errors import MedgistError

# JSON allows these raw, but many readers take them for line ends.
_LINE_ENDS = {character.encode(): b"\\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


def json_object(name: str, text: str | bytes | None, example: str = '{"batch": 7}') -> dict[str, Any]:
    """Empty if there is no text. `name` is what the user knows the text by."""
    try:
        return msgspec.json.decode(text, type=dict[str, Any]) if text else {}
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise MedgistError("bad-request", f"{name} must be a JSON object, such as {example} ({error})") from None


def as_line(json: bytes) -> bytes:
    for raw, escaped in _LINE_ENDS.items():
        json = json.replace(raw, escaped)
    return json + b"\n"

"""The one exception that medgist raises on purpose."""

from typing import Any, Literal, Self

from medgist.shared.version import SCHEMA

ErrorCode = Literal[
    "empty",
    "unreadable",
    "unsupported-format",
    "too-large",
    "bad-request",
    "timeout",
    "crashed",
    "cancelled",
    "internal",
]


class MedgistError(Exception):
    """A failure with a stable `code`, and a one-line `message` that names the cause and the remedy.

    `id` is that of the article or job that failed, where there is one.
    """

    def __init__(self, code: ErrorCode, message: str, id: str | None = None) -> None:
        super().__init__(code, message, id)
        self.code = code
        self.message = message
        self.id = id

    def __str__(self) -> str:
        return self.message

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "id": self.id, "error": {"code": self.code, "message": self.message}}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(data["error"]["code"], data["error"]["message"], data.get("id"))

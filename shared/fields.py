"""Described, checked dataclass fields. Flags, query parameters, `MEDGIST_…` variables and docs derive from them."""

import math
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from medgist.shared.errors import MedgistError

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_KIND_NAMES = {int: "a whole number", float: "a number", bool: "true or false", tuple: "a list of texts"}


def described(default: Any, help: str, *, least: float | None = None, most: float | None = None) -> Any:
    """A field of type bool, int, float, str, Path, tuple[str, ...] or a Literal of texts; `| None` is allowed."""
    return field(default=default, metadata={"help": help, "least": least, "most": most})


@dataclass(frozen=True)
class FieldSpec:
    name: str
    kind: type
    choices: tuple[str, ...]
    default: Any
    help: str
    least: float | None
    most: float | None

    def parse(self, value: object, label: str) -> Any:
        """The checked value, given as itself or as text. `label` is the name under which the user gave it."""
        if value is None:
            return self.default
        try:
            return self._checked(self._from_text(value) if isinstance(value, str) else value)
        except (ValueError, KeyError, OverflowError):
            raise MedgistError("bad-request", f"{label} must be {self.expected}, not {value!r:.80}") from None

    @property
    def expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = _KIND_NAMES.get(self.kind, "text")
        if self.least is None:
            return kind
        return f"{kind} of at least {self.least}" if self.most is None else f"{kind} from {self.least} to {self.most}"

    def _from_text(self, text: str) -> object:
        if self.kind is bool:
            return _TRUTH[text.strip().lower()]
        # Commas cannot separate items: MeSH names hold them.
        return text.split("|") if self.kind is tuple else self.kind(text)

    def _checked(self, value: Any) -> Any:
        if self.kind is tuple and isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
            return tuple(part.strip() for item in value for part in item.split("|") if part.strip())
        if self.kind is float and type(value) is int:
            value = float(value)
        if self.kind is tuple or not isinstance(value, self.kind) or isinstance(value, bool) != (self.kind is bool):
            raise ValueError
        if self.choices and value not in self.choices:
            raise ValueError
        if isinstance(value, int | float) and not self._in_range(value):
            raise ValueError
        return value

    def _in_range(self, number: float) -> bool:
        # Whole numbers travel in 64 bits.
        fits = abs(number) < 2**63 and math.isfinite(number)
        return fits and (self.least is None or number >= self.least) and (self.most is None or number <= self.most)


def specs_of(record: type) -> dict[str, FieldSpec]:
    return _specs_of(record)  # mypy does not take a dataclass for a cache's key, though any `type` will do


@cache
def _specs_of(record: type) -> dict[str, FieldSpec]:
    hints = get_type_hints(record)
    return {
        item.name: FieldSpec(item.name, *_kind_of(hints[item.name]), item.default, **item.metadata)
        for item in fields(record)
    }


def _kind_of(hint: Any) -> tuple[type, tuple[str, ...]]:
    if get_origin(hint) in (Union, UnionType):
        (hint,) = (member for member in get_args(hint) if member is not NoneType)
    if get_origin(hint) is Literal:
        return str, get_args(hint)
    kind = get_origin(hint) or hint
    assert kind in (bool, int, float, str, Path, tuple), hint
    return kind, ()

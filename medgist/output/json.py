"""Results and errors as one JSON array, or as JSON Lines."""

from collections.abc import Iterable
from typing import TextIO

import msgspec

from medgist.shared.errors import MedgistError
from medgist.shared.jsontext import as_line
from medgist.shared.result import Result


def write_lines(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    for outcome in outcomes:
        out.write(_line(outcome))


def write_array(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    out.write("[")
    for number, outcome in enumerate(outcomes):
        out.write((",\n" if number else "\n") + msgspec.json.format(_line(outcome)))
    out.write("\n]\n")


def _line(outcome: Result | MedgistError) -> str:
    json = outcome.to_json().encode() if isinstance(outcome, Result) else msgspec.json.encode(outcome.to_dict())
    return as_line(json).decode()

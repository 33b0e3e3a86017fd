"""Results and errors as one JSON array, or as JSON Lines."""

from collections.abc import Iterable
from typing import TextIO

import msgspec

from medgist.shared.errors import MedgistError
from medgist.shared.result import Result


def write_lines(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    for outcome in outcomes:
        out.write(_line(outcome) + "\n")


def write_array(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    out.write("[")
    for number, outcome in enumerate(outcomes):
        out.write((",\n" if number else "\n") + msgspec.json.format(_line(outcome)))
    out.write("\n]\n")


def _line(outcome: Result | MedgistError) -> str:
    line = outcome.to_json() if isinstance(outcome, Result) else msgspec.json.encode(outcome.to_dict()).decode()
    # JSON allows these raw, but many readers take them for line ends.
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")

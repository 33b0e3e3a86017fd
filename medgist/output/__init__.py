"""Results in each `--format`. A writer is a function `write(outcomes, out)` that streams."""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from medgist.shared.errors import MedgistError
    from medgist.shared.result import Result

WRITERS = {
    "text": "medgist.output.text:write",
    "json": "medgist.output.json:write_array",
    "jsonl": "medgist.output.json:write_lines",
    "csv": "medgist.output.csv:write",
    "html": "medgist.output.html:write",
    "mti": "medgist.output.mti:write",
}


def writer_for(format: str) -> Callable[[Iterable["Result | MedgistError"], TextIO], None]:
    return resolve_name(WRITERS[format])

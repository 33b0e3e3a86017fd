"""Rows of delimited text. The `csv` module has a process-wide size limit, and hides a quote that never closes."""

import re
from collections.abc import Iterable, Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.refusals import too_big

_QUOTED = re.compile(rb'[^"]*+(?:""[^"]*+)*+')
_OPENING_QUOTE = re.compile(rb' ?"')
_MOST_COLUMNS = 20_000


def rows(
    lines: Iterable[bytes | MedgistError], separator: bytes, limits: Limits
) -> Iterator[list[bytes] | MedgistError]:
    """Each row that is not blank. A quote that does not enclose its whole cell is part of the text."""
    cells: list[bytes] = []
    open_cell: bytearray | None = None
    for line in lines:
        if isinstance(line, MedgistError):
            cells, open_cell = [], None
            yield line
            continue
        open_cell = _read_line(line, separator, cells, open_cell)
        if open_cell is None:
            if any(cell.strip(b" \t\x1a") for cell in cells):
                yield cells
            cells = []
        elif len(open_cell) > limits.max_article_bytes:
            raise too_big(limits)
    if open_cell is not None:
        yield MedgistError(
            "unreadable", "a quoted cell never ends, so the table is truncated or lacks a quote; mend it"
        )


def _read_line(line: bytes, separator: bytes, cells: list[bytes], open_cell: bytearray | None) -> bytearray | None:
    """Add the cells that end in this line, and give the quoted one that goes on in the next."""
    at = 0
    while at <= len(line) and len(cells) < _MOST_COLUMNS:
        start = at
        if open_cell is None and (quote := _OPENING_QUOTE.match(line, at)):
            open_cell, at = bytearray(), quote.end()
        if open_cell is not None:
            quoted = _QUOTED.match(line, at)
            assert quoted
            open_cell += quoted[0].replace(b'""', b'"')
            if quoted.end() == len(line):
                open_cell += b"\n"
                return open_cell
            at = quoted.end() + 1
        end = line.find(separator, at) % (len(line) + 1)  # the line's end, if there is no separator
        if open_cell is None:
            cells.append(line[start:end])
        else:
            cells.append(b'"%b"%b' % (bytes(open_cell), line[at:end]) if line[at:end].strip() else bytes(open_cell))
        open_cell, at = None, end + 1
    return None

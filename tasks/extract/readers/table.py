"""CSV and TSV: a row is a record, and the header, wherever it stands among the first rows, names its fields."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.fields import TEXT_FIELDS, field_named, read_record
from medgist.tasks.extract.syntax.delimited import rows
from medgist.tasks.extract.syntax.encoding import decode
from medgist.tasks.extract.syntax.json import parse_json

_SEPARATORS = (b",", b"\t", b";", b"|")
_MOST_ROWS_ABOVE = 30
_ROWS_SAMPLED = 60
_LONE_COLUMN = re.compile(
    rb'\s*(?:(?:text|abstract|title|content)[\r\n]+"|"(?:text|abstract|title|content)"[\r\n])', re.I
)
_LOWER_CASE_COLUMN = re.compile(rb"\s*(?:text|abstract|title)(?=(?:\r\n|\r|\n)\w)")
_COLUMN_NAME = re.compile(rb"[^.?!]{0,40}|\S{0,60}")
_NUMBER = re.compile(rb"\s*[-+]?[\d.,]+\s*")
_JSON_FIELDS = {"meta": "{", "sentences": "[", "extracts": "[", "references": '["', "mesh": "[{"}


class _Header(NamedTuple):
    separator: bytes
    row: int  # among those that are not blank, from 0
    names: list[str]


def recognizes(head: bytes) -> bool:
    return bool(_header(head) or _unnamed_columns(head))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    """Each row as a JSON object, so that it can be read without its header."""
    head = feed.peek(CHUNK)
    header = _header(head)
    if header is None:
        found = ", ".join(f"{decode(name).strip():.30}" for name in _unnamed_columns(head)[:10])
        advice = f"name one of them {', '.join(TEXT_FIELDS[:3])} or content in a header row"
        raise MedgistError(
            "unsupported-format", f"the table has no column of text (its first row is {found}); {advice}"
        )
    for cells in islice(rows(feed.lines(limits), header.separator, limits), header.row + 1, None):
        if isinstance(cells, MedgistError):
            yield cells
        elif any(cell.strip() for cell in cells[len(header.names) :]):
            cause = f"the row has {len(cells)} cells but the header {len(header.names)} columns"
            yield MedgistError("unreadable", f"{cause}; put quotes around text that holds the separator")
        elif (texts := [decode(cell).strip() for cell in cells]) != header.names and not _is_note(texts, header.names):
            named = zip(header.names, texts, strict=False)
            yield msgspec.json.encode({name: text for name, text in reversed(list(named)) if field_named(name)})


def read(content: bytes, draft: Draft) -> None:
    record = parse_json(content, draft.limits)
    for name, text in record.items():
        field, _ = field_named(name) or ("", 0)
        if field in _JSON_FIELDS and text.startswith(_JSON_FIELDS[field]):
            try:
                record[name] = parse_json(text.encode(), draft.limits)
            except MedgistError as error:
                if field != "references":  # those may be running text
                    raise MedgistError(error.code, f'the column "{name}" must hold JSON, but {error.message}') from None
    read_record(record, draft)


def _is_note(texts: list[str], names: list[str]) -> bool:
    """A line of words below the table, in a column that holds no text."""
    first = field_named(names[0])
    worded = " " in texts[0] and not (first and first[0] in TEXT_FIELDS)
    return not any(texts[1:]) and (worded or texts[0] == "```")


def _sample(head: bytes, separator: bytes) -> list[list[bytes]]:
    found = islice(rows(head.splitlines(), separator, Limits()), _ROWS_SAMPLED) if separator in head else ()
    return [row for row in found if isinstance(row, list)]


def _header(head: bytes) -> _Header | None:
    """The row that names the most fields, a text field among them, and that the rows below agree with."""
    if lone := _LONE_COLUMN.match(head) or _LOWER_CASE_COLUMN.match(head):
        return _Header(b"\0", 0, [lone[0].strip(b' "\r\n').decode()])
    if not re.search(rb"(?i)title|abstract|text|content|sentences|body|headline|\bAB\b", head[:20_000]):
        return None
    best, most = None, 0
    for separator in _SEPARATORS:
        sample = _sample(head, separator)
        for number, cells in enumerate(sample[:_MOST_ROWS_ABOVE]):
            if len(cells) < 2 or any(len(cell) > 200 for cell in cells):
                continue
            names = [decode(cell).strip() for cell in cells]
            if "UT" in names:  # Web of Science, whose ID column holds keywords
                names = [name if name != "ID" else "" for name in names]
            fields = {found[0] for name in names if (found := field_named(name))}
            if (
                len(fields) > most
                and fields.intersection(TEXT_FIELDS)
                and _heads(cells, sample[number + 1 :], separator)
            ):
                best, most = _Header(separator, number, names), len(fields)
    return best


def _heads(header: list[bytes], below: list[list[bytes]], separator: bytes) -> bool:
    """Prose can have a line such as "title, abstract, and keywords", but its other lines differ in their commas."""
    if separator == b"|" and (not header[0].strip() or (below and not b"".join(below[0]).strip(b"-: "))):
        return False  # a Markdown table
    if all(field_named(decode(cell)) for cell in header if cell.strip()) and not any(
        cell[:1] == b" " for cell in header
    ):
        return len(below) == 0 or any(len(row) > 1 for row in below)
    if not below:
        return sum(bool(field_named(decode(cell))) for cell in header) > 1 and header[1][:1] != b" "
    width = len(header)
    fitting = sum(
        width - 1 <= len(row) <= width + 1 and len(row) > 1 if separator == b"\t" else len(row) == width
        for row in below
    )
    return fitting > len(below) / 2 or (fitting > 0 and not any(cell[:1] == b" " for cell in header) and width > 2)


def _unnamed_columns(head: bytes) -> list[bytes]:
    """The first row of what is plainly a table, though none of its columns is known to hold text."""
    for separator in _SEPARATORS[:3]:
        sample = _sample(head, separator)
        body = sample[1:-1] if len(head) == CHUNK else sample[1:]
        if not body or len(body[-1]) < 2:
            continue
        full = [row for row in sample if len(row) == len(body[-1])]
        if len(full) < max(2, 0.9 * len(sample), len(sample) - 3) and len(full) < max(3, len(sample) - 2):
            continue
        spaced = any(cell[:1] == b" " for cell in full[0])
        named = not spaced and all(cell.strip() and _COLUMN_NAME.fullmatch(cell) for cell in full[0])
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for row in full for cell in row)
        quoted = separator + b'"' in head and not spaced
        if named or quoted or numbers > len(full) * len(full[0]) / 2:
            return full[0]
    return []

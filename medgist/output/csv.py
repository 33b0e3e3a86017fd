"""One table for every command: a row for each summary, heading, substance, sentence, warning and error."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from medgist.shared.errors import MedgistError
from medgist.shared.result import Result

COLUMNS = ("id", "title", "kind", "rank", "ui", "name", "score", "major", "recommended", "paths", "evidence", "text")
_FORMULA_SIGNS = ("=", "+", "-", "@")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")

Row = dict[str, Any]


def write(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    out.write(",".join(COLUMNS) + "\n")
    # All text is quoted: a spreadsheet that splits at semicolons would otherwise begin a cell in the middle of one.
    table = csv.DictWriter(out, COLUMNS, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for outcome in outcomes:
        if isinstance(outcome, MedgistError):
            rows = [{"id": outcome.id, "kind": "error", "name": outcome.code, "text": outcome.message}]
        else:
            found = list(_rows(outcome)) or [{"kind": "none"}]
            rows = [{"id": outcome.id, "title": outcome.title, **row} for row in found]
        table.writerows({column: _cell(value) for column, value in row.items()} for row in rows)


def _rows(result: Result) -> Iterator[Row]:
    if summary := result.summary:
        evidence = [sentence.id for sentence in summary.sentences]
        yield {"kind": "summary", "name": summary.method, "evidence": evidence, "text": summary.text}
    for rank, heading in enumerate(result.headings or (), 1):
        fields = ("kind", "ui", "name", "score", "major", "recommended", "paths")
        yield {name: getattr(heading, name) for name in fields} | {"rank": rank} | _support(result, heading.evidence)
    for substance in result.substances or ():
        yield {"kind": "substance", "ui": substance.ui, "name": substance.name} | _support(result, substance.evidence)
    for section in result.sections or ():
        for each in section.sentences:
            yield {
                "kind": "sentence",
                "ui": each.concepts,
                "name": section.kind,
                "evidence": each.id,
                "text": each.text,
            }
    for warning in result.warnings:
        yield {"kind": "warning", "name": warning.code, "text": warning.message}


def _support(result: Result, evidence: tuple[str, ...]) -> Row:
    return {"evidence": evidence, "text": (result.cited or {}).get(evidence[0]) if evidence else None}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple | list):
        value = "|".join(value)
    if not isinstance(value, str):
        return value
    text = _CONTROLS.sub(" ", value)
    # The apostrophe tells a spreadsheet that this is text. Some take the full-width signs for formulas too.
    is_formula = unicodedata.normalize("NFKC", text.lstrip()[:1]).startswith(_FORMULA_SIGNS)
    return f"'{text}" if is_formula else text

"""The listing of NLM's Medical Text Indexer, for programs written against it.

    PMID|Term|CUI|Score|Type|Misc|Location|Paths

The CUI column holds the MeSH identifier, since CUIs need a UMLS licence. A failed article has no line.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from medgist.shared.article import TITLE_ID
from medgist.shared.errors import MedgistError
from medgist.shared.result import Heading, Result

DIVIDER = "------"
FREE_TEXT = "0"
FULL_SCORE = 1000
PATHS = {"concepts": "MM", "citations": "RC", "classifier": "CL"}
_UNSAFE = re.compile(r"[|\x00-\x1f\x7f-\x9f\u2028\u2029]")


def write(outcomes: Iterable[Result | MedgistError], out: TextIO) -> None:
    for outcome in outcomes:
        if isinstance(outcome, Result):
            out.writelines(f"{line}\n" for line in _lines(outcome))


def _lines(result: Result) -> Iterator[str]:
    if result.headings is None:
        raise MedgistError("bad-request", "the mti format lists headings alone; use it with `medgist index`")
    yield from (_heading_line(result, heading) for heading in result.headings if heading.kind != "check-tag")
    yield DIVIDER
    yield from (_heading_line(result, heading) for heading in result.headings if heading.kind == "check-tag")
    for substance in result.substances or ():
        yield _line(result, substance.name, substance.ui, FULL_SCORE, "NM", substance.evidence, ("concepts",))


def _heading_line(result: Result, heading: Heading) -> str:
    kind = "CT" if heading.kind == "check-tag" else "MH"
    # In this format a star means "found in the title", and not "major topic".
    star = "*" if kind == "MH" and TITLE_ID in heading.evidence else ""
    score = round(FULL_SCORE * heading.score)
    return _line(result, star + heading.name, heading.ui, score, kind, heading.evidence, heading.paths)


def _line(
    result: Result, term: str, ui: str, score: int, kind: str, evidence: tuple[str, ...], paths: tuple[str, ...]
) -> str:
    pmid, misc = result.ids.get("pmid", result.id), ""
    if "pmid" not in result.ids and result.id == result.source.name:
        pmid, misc = FREE_TEXT, f"Source: {result.id}"
    location = ";".join(sorted({"TI" if sentence == TITLE_ID else "AB" for sentence in evidence}, reverse=True))
    found_by = ";".join(code for path, code in PATHS.items() if path in paths)
    return "|".join(_UNSAFE.sub(" ", field) for field in (pmid, term, ui, str(score), kind, misc, location, found_by))

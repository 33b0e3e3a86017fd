"""Article identifiers and dates, in one spelling whatever the source's."""

import re
from datetime import date, timedelta

ID_KINDS = ("pmid", "pmcid", "doi")  # in the order in which they name an article

_PMID = re.compile(r"(?:PMID:?\s*)?([1-9][0-9]{0,8})(?:\.0)?", re.I)
_PMCID = re.compile(r"(?:PMC)?([0-9]{1,10})(?:\.\d+)?", re.I)
_DOI = re.compile(r"10\.[0-9]{4,9}/[!-~]{1,200}")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*\.?(?:[ /-]([0-9]{{1,2}})\b)?")
_YEAR_FIRST = re.compile(
    r"(?<![0-9])(1[5-9][0-9]{2}|2[01][0-9]{2})(?![0-9])(?:[ /.-]([0-9]{1,2})\b(?:[ /.-]([0-9]{1,2}))?)?"
)
_YEAR_LAST = re.compile(r"([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]([0-9]{4})")
_SERIAL = re.compile(r"[2-5][0-9]{4}(?:\.[0-9]+)?")  # a spreadsheet's count of days: 1954 to 2064
_SERIAL_START = date(1899, 12, 30)


def normal_id(kind: str, value: str) -> str | None:
    value = value.strip()
    if kind == "pmid" and (found := _PMID.fullmatch(value)):
        return found[1]
    if kind == "pmcid" and (found := _PMCID.fullmatch(value)):
        return f"PMC{found[1]}"
    if kind == "doi" and (found := _DOI.search(value)):
        return found[0].rstrip(".,;")
    return None


def normal_date(text: str) -> str | None:
    """YYYY, YYYY-MM or YYYY-MM-DD. Of 01/02/2024, which is ambiguous, only the year is kept."""
    text = text[:60].lower().strip()
    if _SERIAL.fullmatch(text):
        return str(_SERIAL_START + timedelta(int(float(text))))
    if year_last := _YEAR_LAST.match(text):
        low, high = sorted(map(int, year_last.groups()[:2]))
        text = f"{year_last[3]}-{low}-{high}" if high > 12 or low == high else year_last[3]
    found = _YEAR_FIRST.search(text)
    if found is None:
        return None
    year, month, day = (int(part or 0) for part in found.groups())
    if not month and (named := _MONTH_NAME.search(text)):
        day_first = re.search(r"\b([0-9]{1,2})[ -]$", text[: named.start()])
        month, day = _MONTHS.index(named[1]) + 1, int(named[2] or (day_first[1] if day_first else 0))
    if not 1 <= month <= 12:
        return str(year)
    return f"{year}-{month:02}-{day:02}" if 1 <= day <= 31 else f"{year}-{month:02}"

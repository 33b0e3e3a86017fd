"""Age groups from the ages that a sentence states."""

import re

from medgist.tasks.index.cues.tags import AGE_RANGES

_NUMBER = r"\d{1,3}(?:\.\d+)?"
_UNIT = r"(?:years?|yrs?|y|months?|mos?|weeks?|wks?|days?)\b"
_QUANTITY = re.compile(
    rf"(?<![\w.,±])(?P<low>{_NUMBER})(?:\s?\(?(?:±|\+/?-)\s?(?P<spread>{_NUMBER})\)?)?"
    rf"(?:(?:[ -]?(?P<low_unit>{_UNIT}))?\s?(?:-+|–|—|-? ?to[ -]|and )\s?(?P<high>{_NUMBER}))?(?![.,]?\d|\s?%)"
    rf"(?:[ ‐‑-]?(?P<unit>{_UNIT}))?(?P<old>[ ‐‑-]olds?\b| of age| (?:or|and) (?:older|over|above))?"
)
_AGE_BEFORE = re.compile(r"\bage[ds]?\b(?P<between>.*)$")
_DIRECTLY = re.compile(
    r"[ :=(]*(?:(?:of|was|were|is|between|from|range[ds]?|ranging|over|above|under)[ ,:]+)*[<>≤≥]? ?"
)
_OTHER_PERIOD = re.compile(r"follow|durat|\bfor\b|after|within|during|period|surviv|histor|every|\bper\b|stay|\bat$")
_NOT_AN_AGE = re.compile(r"(?:gestational|menstrual|conceptional|bone) age[^,;]*$")
_ABOVE = re.compile(r"(?:[>≥]=?|over|above|older than|at least)(?: the age of)? ?$")
_BELOW = re.compile(r"(?:[<≤]=?|under|below|(?:younger|less) than)(?: the age of)? ?$")
_YEARS_IN = {"y": 1, "m": 1 / 12, "w": 7 / 365, "d": 1 / 365}
_REACH = 60  # how many characters before a number the word "age" may stand
_ADULTHOOD = 18


def age_tags(sentence: str) -> list[str]:
    """The identifiers of the age groups that the stated ages and ranges touch, youngest first."""
    ranges = stated_ages(sentence)
    return [
        tag
        for tag, (first, beyond) in AGE_RANGES.items()
        if any(low < beyond and high >= first for low, high in ranges)
    ]


def stated_ages(sentence: str) -> list[tuple[float, float]]:
    """Each as its lowest and highest age, in years."""
    text = sentence.lower()
    ages = []
    for match in _QUANTITY.finditer(text):
        before = text[max(0, match.start() - _REACH) : match.start()]
        if _is_age(match, before):
            low, high = _range_of(match, before)
            if low <= high < max(beyond for _, beyond in AGE_RANGES.values()):
                ages.append((low, high))
    return ages


def _is_age(match: re.Match[str], before: str) -> bool:
    if match["old"] and match["unit"]:
        return True
    age = _AGE_BEFORE.search(before)
    if age is None or _NOT_AN_AGE.search(before):
        return False
    if match["unit"]:
        is_adjective = match.string[match.start("unit") - 1] in "-‐‑"  # "5-year survival"
        return not is_adjective and not _OTHER_PERIOD.search(age["between"].rstrip())
    return bool(_DIRECTLY.fullmatch(age["between"]))


def _range_of(match: re.Match[str], before: str) -> tuple[float, float]:
    unit = _YEARS_IN[(match["unit"] or "y")[0]]
    low = float(match["low"]) * (_YEARS_IN[match["low_unit"][0]] if match["low_unit"] else unit)
    if match["high"]:
        return low, float(match["high"]) * unit
    spread = float(match["spread"] or 0) * unit
    # An open range says little about its far end, so it stays near the bound; "18 or older" means adults.
    if _ABOVE.search(before) or (match["old"] or "").startswith((" or", " and")):
        return (low + 1, low + 1) if low == _ADULTHOOD else (low, low)
    if _BELOW.search(before):
        return low * 0.99, low * 0.99
    return max(low - spread, 0), low + spread

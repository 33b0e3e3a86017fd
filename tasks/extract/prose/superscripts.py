"""Raised text in a line of plain text."""

import re

from medgist.tasks.extract.prose.cleaning import CITATION

_RAISE = str.maketrans("0123456789+-−–‐‑=().", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁻⁼⁽⁾·", " \u2009\u200a\xa0")
_DIGITS_AND_SIGNS = re.compile(r"[0-9+−–‐‑=()./,\s-]*[0-9+−–‐‑-][0-9+−–‐‑=()./,\s-]*")
_NUMBERS = re.compile(r"[\[(]?[1-9]\d{0,2}((?:\s*[,;–—−‐-]\s*[1-9]\d{0,2})*)[\])]?,?")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_TAKES_A_POWER = re.compile(
    r"[a-zμµ]?(?:m|s|g|l|L|Hz)|.|.*(?:meter|metre)s?|min|sec|h|hr|ft|in|inch|miles?|[cC]hi|eta|[a-z]?sin|cos|tan|log|sp|Å|mol|mmHg"
)


def superscript(raised: str, before: str, *, may_cite: bool = True) -> str:
    """What stands for `raised` after the text `before`: 10⁶, Ca²⁺, 2^n, 1st, or the mark of a citation.

    Pass `may_cite=False` where the document tags its citations, so that no guess is needed.
    """
    core = raised.strip()
    if not core or len(core) > 200:
        return raised
    if may_cite and _is_citation(core, before[-30:]):
        written = CITATION
    elif _DIGITS_AND_SIGNS.fullmatch(core):
        written = core.translate(_RAISE)
    elif before[-1:].isdigit() and _is_exponent(core, before[-12:]):
        written = f"^{core}"
    else:
        written = core
    return written + " " * raised[-1].isspace()


def _is_exponent(core: str, before: str) -> bool:
    """Letters after a bare number, as in 2^−ΔΔCt, but not in 2nd or in the allele p53R172H."""
    bare = re.search(r"(?<![\w.])(?<!\w-)[0-9]+$", before)
    return bool(bare) and (core[0].isalnum() or core[0] in "-−–(") and core not in ("st", "nd", "rd", "th", "o", "º")


def _is_citation(core: str, before: str) -> bool:
    numbers = _NUMBERS.fullmatch(core)
    if numbers is None or not before:
        return False
    if numbers[1] or core[0] in "[(" or before[-1] in '.,;:?!”"’%' + CITATION:
        return True
    if before[-1].isdigit():
        return bool(re.search(r"(?:\b(?:19|20)\d\d|[A-Za-z]-?\d+)$", before)) and not before.endswith("x10")
    word = _LAST_WORD.search(before)
    if word is None:
        return before[-1] == ")" and core not in ("2", "3")
    return len(word[0]) > 2 and not _TAKES_A_POWER.fullmatch(word[0])

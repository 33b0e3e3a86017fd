"""Running text made plain: single spaces, no invisible characters, no numeric citation markers."""

import re
import unicodedata
from functools import partial

from medgist.tasks.extract.prose.abbreviations import is_abbreviation

CITATION = "\ufdd0"  # a noncharacter; a reader puts it where its markup shows a numeric citation

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|"  # a terminal's colour codes
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\ud800-\udfff\ufeff\ufffe\uffff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LIGATURE_OR_RAISED = re.compile("[\ufb00-\ufb06¹²³⁴-⁹]")
_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;–—−‐-]{1,2} ?[1-9]\d{0,2})*+"
_BRACKETED = re.compile(rf"\[ ?({_NUMBERS}) ?\](?![^\W\d_A-Z]|-[a-z])")
_PAIR = re.compile(r"(\d+)\D+(\d+)")
_VALUE_BEFORE = re.compile(r"(?<![\w.-])(\d+(?:\.\d+)?) ?(?:%|[a-zμµ/]{1,7})? ?$")
_RANGE_BEFORE = re.compile(r"\b(?:IQR|CI|range|interval)[ :=]*$")
_BRACKETS_HOLD_DATA = re.compile(r"\[(?:SD|SEM?|IQR|%|range)\]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_KARYOTYPE_BEFORE = re.compile(r"\b\d\d,X[^\s\[]*$")
_AFTER_STOP = re.compile(rf"([.,;])(?<=[a-z)%”\"][.,;]){_NUMBERS}(?= [A-Za-z(]|$)")
_RUN_ON = re.compile(r"\.(?<=[a-z]{4}\.)(?=(?:[A-Z][a-z]{2,}|We|In|It),? [a-z])")
_CROWDED_STOP = re.compile(r"[.,;][1-9A-Z](?<![0-9]..)")
_RAISED = "[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}"
_RAISED_AFTER_STOP = re.compile(
    rf"([.,;:])(?<=[^\d⁰¹²³⁴-⁹ ].)([”\"]?)(?: (?=[^ ]+(?: [A-Z]|$)))?{_RAISED}(?:[,˒⁻–-]{_RAISED})*+(?= |$)"
)
_RUN = re.compile(rf"{CITATION}(?:(?:[ ,;–—−‐-]|\] ?[,–-]? ?\[|\) ?[,–-] ?\(|(?<= )and(?= ))*+{CITATION})*+")
_OPENING = re.compile(r"[\[(] ?(?:refs?\.? ?)?$", re.I)


def clean(text: str) -> str:
    if not text.replace(CITATION, "x").isprintable() or "  " in text:
        text = " ".join(_INVISIBLE.sub("", text).split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if _LIGATURE_OR_RAISED.search(text):
            text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
            text = _RAISED_AFTER_STOP.sub(r"\1\2", text)
    if "[" in text:
        text = _BRACKETED.sub(partial(_bracketed, hold_data=bool(_BRACKETS_HOLD_DATA.search(text))), text)
    if CITATION in text:
        text = _without_citations(text)
    if _CROWDED_STOP.search(text):
        text = _RUN_ON.sub(". ", _AFTER_STOP.sub(_after_stop, text))
    return text.strip()


def _bracketed(found: re.Match[str], hold_data: bool) -> str:
    """[4] and [5-7] are citations, but not in "a median of 45 [32-60] years" or "mean [SD] age, 63 [11] years"."""
    before = found.string[max(found.start() - 24, 0) : found.start()]
    value, pair = _VALUE_BEFORE.search(before), _PAIR.fullmatch(found[1])
    is_range = pair and (_RANGE_BEFORE.search(before) or (value and int(pair[1]) <= float(value[1]) <= int(pair[2])))
    is_spread = hold_data and value and not _YEAR.fullmatch(value[1])
    return found[0] if is_range or is_spread or _KARYOTYPE_BEFORE.search(before) else CITATION


def _after_stop(found: re.Match[str]) -> str:
    """The numbers of "confirmed.13,14 Cataracts" are citations; those of "Fig.2 The" and "men,14 women" are not."""
    text, start = found.string, found.start()
    word = text[max(start - 24, 0) : start].rpartition(" ")[2]
    if found[1] != ".":
        cited = word.isalpha() and len(word) > 2 and not found[0][1:].isdigit()
    else:
        opens_sentence = not text[found.end() + 1 : found.end() + 2].islower()
        ends_sentence = word[-1] in ')%”"' or (word[-3:].isalpha() and len(word) > 2 and not is_abbreviation(word))
        cited = word == "al" or (opens_sentence and ends_sentence)
    return found[1] if cited else found[0]


def _without_citations(text: str) -> str:
    """Each run of markers goes with the space before it, and with its brackets if they hold nothing else."""
    kept: list[str] = []
    before, *rest = _RUN.split(text)
    for after in rest:
        if after.lstrip(" ").startswith((")", "]")):
            if opening := _OPENING.search(before, max(len(before) - 40, 0)):
                before, after = before[: opening.start()], after.lstrip(" ")[1:]
            else:
                before = before.rstrip(" ,;")
        elif before.endswith(("(", "[")):
            after = after.lstrip(" ,;:")
        before = before.rstrip(" ")
        if after.startswith("."):
            before = before.rstrip(",")
        if before.endswith((".", ",")) and after.startswith(before[-1]):
            after = after[1:]
        kept.append(before + " " if after[:1].isalnum() and not before.endswith(("(", "[")) else before)
        before = after
    return "".join([*kept, before])

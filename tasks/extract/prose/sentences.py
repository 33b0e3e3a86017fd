"""Sentence boundaries, by rules for biomedical text. Text is only ever cut at a space, so none is lost or invented."""

import re
from collections.abc import Iterator

from medgist.tasks.extract.prose import abbreviations as known
from medgist.tasks.extract.prose.wordlist import words

_LONGEST_PORTION = 50_000
_SAFE_CUT = re.compile(r"[a-z]{6}\.(?=\s[A-Z])")
# A stop, the quotes and brackets that close after it, and a look at the next word.
_CANDIDATE = re.compile(r"""([.?!。])(["”’')\]»]*) (?=(["“‘'(\[¿¡«]*)([^ ]{1,30}))""")
# Most boundaries follow a word too long for an abbreviation, or a closing bracket.
_PLAIN_END = re.compile(r"\.(?:(?<=[a-z]{7}\.)|(?<=\w\w\)\.)) [A-Z][a-z]+ (?![^(]{0,60}\))")
_OPENERS = "([{\"“‘'"
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z](?:[,–-][A-Za-z])?|[ivx]{2,4}|[IVX]{2,4})\)?")
_PANEL = re.compile(r"(?:[A-Za-z]\d?|[ivx]{2,4}|\d{1,2})(?:[,–-][A-Za-z]?)*[),]")
_CODE = re.compile(r"[A-Z]{0,3}[-#]?\d|[IVX]+\b|[A-Z]\b(?! )|[#№]")
_INITIAL = re.compile(r"(?:[A-Z]\.-?)+,?")
_BEFORE_NAMES = words("by from of to and with thank thanks said says or for see")
_PLAIN_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*[,;:.)]*")
_DOSING = re.compile(r"(?![ap]\.m)(?:[a-z]\.)+[a-z]")  # i.v, b.i.d
_CLAUSE = re.compile(r"[A-Z][a-z]{3,} [a-z]{2,} ")
_ATTRIBUTION = re.compile(r"(?:[A-Z][\w’'-]+ ){1,3}(?:ask(?:ed|s)|sa(?:id|ys)|wonder(?:ed|s)|exclaimed|wrote)\.")
_LONGEST_ASIDE = 120


def split_sentences(text: str) -> list[str]:
    """The sentences of a paragraph whose words stand between single spaces. Joined by spaces, they are the text."""
    sentences, start = [], 0
    for found in _CANDIDATE.finditer(text):
        if _PLAIN_END.match(text, found.start()) or _is_boundary(text, start, found):
            sentences.append(text[start : found.end() - 1])
            start = found.end()
    return [*sentences, text[start:]] if text else []


def portions(text: str) -> Iterator[str]:
    """A paragraph in parts of bounded size, so that an endless one is refused before it fills the memory."""
    start = 0
    while len(text) - start > _LONGEST_PORTION:
        middle, end = start + _LONGEST_PORTION // 2, start + _LONGEST_PORTION
        if cut := _SAFE_CUT.search(text, middle, end):
            end = cut.end()
        else:
            end = text.rfind(". ", middle, end) + 1 or text.rfind(" ", middle, end) + 1 or end
        yield text[start:end]
        start = end
    yield text[start:]


def _is_boundary(text: str, start: int, found: re.Match[str]) -> bool:
    stop, closers, openers, following = found.groups()
    at = found.start()
    word_start = max(text.rfind(" ", start, at) + 1, start)
    word = text[word_start:at]
    first = following[0]
    if first in ".,;:)]&=×" or (word == "Ph" and first == "D") or (stop != "." and first.islower()):
        return False
    if stop != ".":
        goes_on = following in ("I", "Dr.") or _ATTRIBUTION.match(text, found.end())
        return not (closers and goes_on) and not _inside_aside(text, start, found)
    if word_start == start and _ITEM_NUMBER.fullmatch(word):
        return False
    starter = following.rstrip(",") in known.STARTERS
    if closers:
        return not first.islower() and (
            starter or (not openers and (first.isupper() or not known.is_abbreviation(word)))
        )
    if not _ends_sentence(word.lstrip(_OPENERS), text[max(start, word_start - 30) : word_start], found, starter):
        return False
    return not _inside_aside(text, start, found)


def _ends_sentence(word: str, earlier: str, found: re.Match[str], starter: bool) -> bool:
    """Whether the full stop after `word`, which follows the text `earlier`, is a sentence's last."""
    openers, following = found[3], found[4]
    lower = word.lower()
    plain_case = word[1:] == lower[1:]
    panel = bool(openers and _PANEL.match(following))
    if (lower in known.LEADING and plain_case) or word in known.LEADING_AS_WRITTEN:
        return starter and following != "A" and "." not in word and lower not in ("vs", "cf", "eg", "ie", "viz")
    if lower in known.NUMBERING and (plain_case or lower == "fig"):
        return (
            following[0].isupper()
            and not openers
            and not _CODE.match(following)
            and not known.is_abbreviation(following.rstrip("."))
        )
    if len(word) == 1 and word.isalpha():
        return starter or panel or _letter_ends_sentence(word, earlier, following, bool(openers))
    if lower in known.ALSO_WORDS:
        return following[0].isupper() or panel
    if (lower in known.TRAILING and plain_case) or ("." in word and known.DOTTED.fullmatch(word)):
        if (lower in known.FINAL or _DOSING.fullmatch(word)) and _CLAUSE.match(found.string, found.end()):
            return True
        return starter or (panel and following[0].isalpha() and lower != "al")
    if following[0].islower() and not panel:
        return _ends_before_lower_case(word, following)
    # "steps: 1. Wash" numbers an item.
    return not (earlier.endswith((": ", "; ")) and len(word) == 1 and word.isdigit() and not starter)


def _letter_ends_sentence(letter: str, earlier: str, following: str, bracketed: bool) -> bool:
    """True of "hepatitis B. Fever", but not of "E. coli", "by J. Smith" or "p. 12"."""
    previous = earlier.rstrip().rpartition(" ")[2]
    after_number = previous[-1:].isdigit() or previous.endswith(("°", "º"))
    if following[0].islower():
        return after_number and letter in "hdsgC" and not _PLAIN_WORD.fullmatch(following)
    if not following[0].isupper() or bracketed:
        return after_number or (letter.isupper() and not bracketed)
    if letter.islower() or after_number:
        return letter != "v"
    if _INITIAL.fullmatch(following) or earlier.rfind("(") > earlier.rfind(")"):
        return False
    labelled = previous.lower() in ("figure", "table", "appendix", "group", "type", "vitamin", "protein", "hepatitis")
    return labelled or (previous[:1].islower() and previous[-1] not in ",;:" and previous not in _BEFORE_NAMES)


def _ends_before_lower_case(word: str, following: str) -> bool:
    """A sentence may begin with mRNA or p53. Before a plain word, the stop may be an unknown abbreviation's."""
    if word.endswith(".") or not word:
        return False
    if not _PLAIN_WORD.fullmatch(following):
        return len(word) > 2 or not word.istitle()
    return word[-1] in ")]" or (len(word) > 5 and word.isalpha() and word.islower())


def _inside_aside(text: str, start: int, found: re.Match[str]) -> bool:
    """Whether the stop lies in a short bracket that opened in mid-sentence, as in "(Sigma, Mo. USA)"."""
    end = found.end()
    opened = text.rfind("(", max(start + 1, end - _LONGEST_ASIDE), end)
    if opened < 0 or text.find(")", opened, end) >= 0:
        return False
    closed = text.find(")", end, end + _LONGEST_ASIDE)
    return closed >= 0 and text.find("(", end, closed) < 0

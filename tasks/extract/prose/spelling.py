"""Words as the author wrote them, before the typesetter broke them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from medgist.tasks.extract.prose.wordlist import words

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"([^\W\d_]+)[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_HYPHENATED_PREFIXES = words("non self well cross follow")
_HYPHENATED_ENDINGS = words("associated based dependent derived free induced level mediated related specific term")
_UNFINISHED_ADDRESS = re.compile(r"(?:https?:|www\.)\S*[/_=:]$|(?:https?://|www\.)[\w.]*\.$")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([aeiouncszAEIOU])")
# Some fonts leave a space after a ligature: "signifi cant", "eff ect".
_SPLIT_AT_LIGATURE = re.compile(r"(\b(?:[A-Za-z]*f[il]|(?i:eff|diff|aff|suff|coeff))) (?=[a-z]{2})")


class Speller:
    """Tells a typesetter's hyphen from the author's by how the document spells the word elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        broken = False
        for line in lines:
            found = _WORD.findall(line.lower().replace("‐", "-"))
            ends_broken = line.endswith(("-", "‐", "\xad"))
            self._counts.update(found[broken : len(found) - ends_broken])
            broken = ends_broken

    def finds_broken_word(self, lines: Iterable[str]) -> bool:
        """Whether some line ends in the middle of a word that the document elsewhere spells without a hyphen."""
        halves = ((_LAST_WORD.search(line[-40:]), _FIRST_WORD.match(after)) for line, after in pairwise(lines))
        return any(start and rest and self._counts[f"{start[1]}{rest[0]}".lower()] for start, rest in halves)

    def joined(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in filter(None, lines):
            if parts:
                parts[-1] = self._before(parts[-1], line)
            parts.append(line)
        text = _SPLIT_AT_LIGATURE.sub(r"\1", "".join(parts).replace("-\xad", "-"))
        return unicodedata.normalize("NFC", _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], text))

    def _before(self, line: str, following: str) -> str:
        """The line with the ending that it needs before the next: a space, its hyphen, or nothing."""
        start, rest = _LAST_WORD.search(line[-40:]), _FIRST_WORD.match(following)
        if start and rest:
            if rest[0] in ("and", "or", "to") and not self._counts[f"{start[1]}{rest[0]}".lower()]:
                return line if following.startswith(f"{rest[0]}-") else f"{line} "  # pre- and postoperative
            return line if self._is_compound(start[1], rest[0]) else line[:-1]
        attached = line[-1] in "-‐–—/\xad" and line[-2:-1] != " "
        return line if attached or (_UNFINISHED_ADDRESS.search(line[-100:]) and following[0].islower()) else f"{line} "

    def _is_compound(self, start: str, rest: str) -> bool:
        closed, hyphenated = self._counts[f"{start}{rest}".lower()], self._counts[f"{start}-{rest}".lower()]
        if closed or hyphenated:
            return hyphenated > closed
        if start[-1].isupper() != rest[0].isupper() or len(start) == 1 or start.lower() in _HYPHENATED_PREFIXES:
            return True
        if len(start) > 3 and rest in _HYPHENATED_ENDINGS:
            return True
        return min(len(start), len(rest)) > 3 and bool(self._counts[start.lower()] and self._counts[rest.lower()])

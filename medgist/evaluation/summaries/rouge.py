"""ROUGE-1, -2 and -SU4 (Lin, 2004), equal to ROUGE-1.5.5 with `-n 2 -2 4 -u -m -f A -p 0.5`, without WordNet."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from medgist.evaluation.summaries.porter import stem

_TOKEN = re.compile(r"[A-Za-z0-9]+")
_LONGEST_SKIP = 4


@dataclass(frozen=True)
class Overlap:
    precision: float
    recall: float

    @property
    def f(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.recall else 0.0


def _skip_pairs_and_words(tokens: list[str]) -> Counter:
    # ROUGE-1.5.5 counts a word only where a pair begins, and so misses the last.
    units: Counter = Counter(tokens[:-1])
    for distance in range(1, _LONGEST_SKIP + 2):
        units.update(zip(tokens, tokens[distance:], strict=False))
    return units


MEASURES: dict[str, Callable[[list[str]], Counter]] = {
    "rouge-1": Counter,
    "rouge-2": lambda tokens: Counter(pairwise(tokens)),
    "rouge-su4": _skip_pairs_and_words,
}


def rouge(summary: str, references: Sequence[str], limit: int | None = None) -> dict[str, Overlap]:
    """Matches and totals are summed over the references. `limit` cuts every text to so many words, as `-l` does."""
    given, wanted = _tokens(summary, limit), [_tokens(reference, limit) for reference in references]
    return {name: _overlap(units(given), [units(each) for each in wanted]) for name, units in MEASURES.items()}


def _overlap(given: Counter, references: list[Counter]) -> Overlap:
    matches = sum((given & reference).total() for reference in references)
    if not matches:
        return Overlap(0.0, 0.0)
    return Overlap(matches / (given.total() * len(references)), matches / sum(each.total() for each in references))


def _tokens(text: str, limit: int | None) -> list[str]:
    words = _TOKEN.findall(" ".join(text.split()[:limit]))
    return [stem(word.lower()) if len(word) > 3 else word.lower() for word in words]

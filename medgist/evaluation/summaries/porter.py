"""Porter's stemmer (1980) as ROUGE-1.5.5 applies it.

No library's version gives ROUGE's scores: its step 4 can remove three suffixes in turn, where Porter's removes one.
"""

import re
from functools import lru_cache


def _rules(text: str) -> dict[str, str]:
    """From "suffix:replacement …", with the longest suffixes first."""
    pairs = (rule.partition(":")[::2] for rule in text.split())
    return dict(sorted(pairs, key=lambda pair: -len(pair[0])))


_STEP_2 = _rules(
    "ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e ousli:ous ization:ize "
    "ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble logi:log"
)
_STEP_3 = _rules("icate:ic ative alize:al iciti:ic ical:ic ful ness")
_STEP_4 = _rules("al ance ence er ic able ible ant ement ou ism ate iti ous ive ize")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    word = _without_inflection(word)
    if word.endswith("y") and "v" in _pattern(word[:-1]):
        word = word[:-1] + "i"
    word = _replaced(_replaced(word, _STEP_2, 1), _STEP_3, 1)
    word = _replaced(_replaced(word, _STEP_4, 2), {"ment": ""}, 2)
    if word.endswith(("sion", "tion")):
        word = word[:-3] if _measure(word[:-3]) > 1 else word
    else:
        word = _replaced(word, {"ent": ""}, 2)
    if word.endswith("e") and _measure(word[:-1]) > 0 and not _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_inflection(word: str) -> str:
    word = re.sub(r"(?:(?<=ss)es|(?<=i)es|(?<=[^s])s)$", "", word)
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) > 0 else word
    base = re.sub(r"(?:ed|ing)$", "", word)
    if base == word or "v" not in _pattern(base):
        return word
    if re.search(r"([^aeiouylsz])\1$", base):
        return base[:-1]
    return base + "e" if base.endswith(("at", "bl", "iz")) or _is_short(base) else base


def _replaced(word: str, rules: dict[str, str], least_measure: int) -> str:
    for suffix, replacement in rules.items():
        if word.endswith(suffix):
            base = word.removesuffix(suffix)
            return base + replacement if _measure(base) >= least_measure else word
    return word


def _pattern(word: str) -> str:
    """c for each consonant and v for each vowel. A y after a consonant is a vowel."""
    pattern = ""
    for letter in word:
        pattern += "v" if letter in "aeiou" or (letter == "y" and pattern.endswith("c")) else "c"
    return pattern


def _measure(word: str) -> int:
    return _pattern(word).count("vc")


def _is_short(word: str) -> bool:
    return _measure(word) == 1 and _pattern(word).endswith("cvc") and word[-1] not in "wxy"

"""Whether a text is English, by its script and its commonest words."""

import re

from medgist.tasks.extract.prose.wordlist import words

_ENGLISH = words(
    "the of and to with for is was were that are by from this we be at or which not have has it after than"
)
# Spanish, Portuguese, French, Italian, German, Dutch, the Nordic languages, Polish, Czech, Turkish, Indonesian.
_FOREIGN = words(
    """de la el los las del que en y con por para una se es fue da dos das em com não uma foi os na le les des du et
    est une dans pour sur avec au aux chez di il della che per sono nel è der die und von mit den ist bei zu für eine
    im wurde wurden nach het een van zijn werd voor och att av som på og af til ved er ja oli että się nie jest oraz
    przez w z je jsou byl ve bir bu ile için olarak yang dan dengan untuk pada của và các și în az és"""
)
_WORD = re.compile(r"[^\W\d_]+")
# A Greek letter by itself is a symbol.
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u2e80-\ud7ff](?<![^\u0370-\u03ff][\u0370-\u03ff])(?<!^[\u0370-\u03ff])")


def common_word_share(text: str) -> float:
    """About 0.25 in English prose, and far less in tables, addresses and reference lists."""
    tokens = text.split()
    return sum(token in _ENGLISH or token in ("a", "in", "on", "as") for token in tokens) / max(len(tokens), 1)


def is_prose(text: str) -> bool:
    """Whether the text is made of sentences, not of names, addresses or keywords."""
    tokens = text[:2000].split()
    lower = sum(token[0].islower() for token in tokens)
    return len(tokens) > 5 and lower > 0.55 * len(tokens) and common_word_share(text[:2000]) > 0.1 and "@" not in text


def is_english(text: str) -> bool:
    """True unless the text shows otherwise: a title may hold none of the common words."""
    if not text.isascii() and len(_OTHER_SCRIPT.findall(text)) > 0.25 * len(text):
        return False
    tokens = text.lower().split()
    english = sum(map(_ENGLISH.__contains__, tokens))
    foreign = [word for word in tokens if word in _FOREIGN]
    if len(set(foreign)) >= 2 and len(foreign) > max(2, 2 * english, len(tokens) // 12):
        return False
    return english > 0.02 * len(tokens) or len(_WORD.findall(text)) < 60

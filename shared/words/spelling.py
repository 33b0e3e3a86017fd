"""One spelling for the many of a word: case, accents, Greek letters, plurals and British forms."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

import Stemmer

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon "
    "phi chi psi omega"
)
_GREEK = dict(zip(map(chr, range(ord("α"), ord("ω") + 1)), _GREEK_NAMES.split(), strict=True))
# The marks keep a spelt-out Greek letter apart from its neighbours: TNFα is TNF and alpha.
_PLAIN = str.maketrans(
    {form: f"_{name}_" for letter, name in _GREEK.items() for form in (letter, letter.upper())}
    | {"ß": "_beta_", "æ": "ae", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "’": "'", "ʼ": "'", "′": "'"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
    | {"\u00ad": "", "\u200b": "", "®": "", "™": ""}
)
_SHARP_S = re.compile(r"(?<=[a-z]{3})ß")
_IRREGULAR = {
    "ageing": "aging",
    "aluminium": "aluminum",
    "calves": "calf",
    "children": "child",
    "defence": "defense",
    "feet": "foot",
    "geese": "goose",
    "grey": "gray",
    "leaves": "leaf",
    "lice": "louse",
    "men": "man",
    "mice": "mouse",
    "mould": "mold",
    "teeth": "tooth",
    "women": "woman",
}
_NOT_PLURAL = frozenset({"does", "herpes", "lens", "means", "news", "series", "species"})
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "sulph": "sulf", "leuc": "leuk", "is": "iz", "ys": "yz", "ll": "l"}
_AMERICAN |= {"tre": "ter", "bre": "ber", "mme": "m", "ogue": "og"}
_BRITISH = re.compile(
    r"[ao]e(?=...)|(?<=..[hn])oe(?=a)|(?<=...)our|sulph|leuc|(?<=...)(?:is|ys)(?=e$|ed$|er$|ing$|ation)"
    r"|(?<=..e)ll(?=ed$|ing$|or$)|(?:tre|bre|mme|ogue)$"
)
_STEMMER = Stemmer.Stemmer("english", 0)


def plain(word: str) -> str:
    """The word without accents and with Greek letters spelt out. Its case stays."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFKD", _SHARP_S.sub("ss", word).replace("™", "")).translate(_PLAIN)


@lru_cache(maxsize=256)  # a word's stem and its key both ask
def base_form(word: str) -> str:
    """The singular, American form of a lower-case word. It need not be a word, only the same for all its forms."""
    if len(word) <= 3:
        return _IRREGULAR.get(word, word)
    word = _singular(word)
    word = _IRREGULAR.get(word, word)
    return _BRITISH.sub(_american, word) if len(word) > 4 else word


def _american(british: re.Match[str]) -> str:
    return _AMERICAN[british[0]]


def _singular(word: str) -> str:
    if word[-1] == "s":
        if word in _IRREGULAR or word in _NOT_PLURAL:
            return word
        if word.endswith("ies") and len(word) > 4:
            return word[:-3] + "y"
        if word.endswith("oes") and len(word) > 5:
            return word[:-2]
        if word.endswith("sis") and len(word) > 5:
            return word[:-2] + "e"  # as "metastases" comes out
        # Genetics is not the plural of genetic.
        if word.endswith(("ss", "us", "is", "ics")):
            return word
        word = word[:-1]
    elif word.endswith("ae"):
        return word[:-1]
    if word.endswith(("sse", "xe", "che", "she", "ruse", "nuse", "tuse", "luse")) and len(word) > 4:
        return word[:-1]
    return word


def stem(word: str) -> str:
    """The Snowball stem of a word's base form; a word with digits or signs is only folded."""
    folded = plain(word).lower().removesuffix("'s").replace("_", "")
    return _STEMMER.stemWord(base_form(folded)) if folded.isalpha() else folded


def stem_hash(word: str) -> int:
    return text_hash(stem(word))


@lru_cache(maxsize=4096)
def text_hash(text: str) -> int:
    """64 bits that are the same in every process."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())

"""The forms in which a MeSH term may stand in a text, and their keys."""

import re
from collections.abc import Iterator
from functools import lru_cache

from medgist.shared.terms import ENTRY_TERM, INVERTED
from medgist.shared.words.keys import BASE, MASK, acronym_key, pieces_of
from medgist.shared.words.spelling import text_hash
from medgist.shared.words.tokens import JOINED, JOINT_PIECES, chunks_of, is_short_acronym, split_chunk, tokenize

_SUBTYPE = re.compile(r"(?i:type|class|group|subtype|stage|grade) \w+|[A-Z]?\d*|[IVX]+")
_BINOMIAL = re.compile(r"([A-Z])[a-z]+ (?!virus|phage)([a-z]{4,})")
_HUMAN_PROTEIN = re.compile(r"([A-Z]{3,}\d[A-Z\d]*|[A-Z]{2}\d{2,}[A-Z\d]*|[A-Z]{4,}) protein, human")


def forms_of(term: str, kind: int) -> Iterator[tuple[str, int]]:
    """The term, and for an inverted one ("Anemia, Sickle Cell") its natural order too."""
    parts = term.split(", ")
    if len(parts) == 1:
        yield term, kind
        if ". " in term:
            yield term.replace(". ", " "), ENTRY_TERM
        return
    yield term, INVERTED
    # "Eye, Ear, and Throat" is a list, not an inversion.
    if len(parts) <= 4 and not any(part.startswith(("and ", "or ")) for part in parts):
        yield " ".join(reversed(parts)), kind
        if len(parts) == 2 and _SUBTYPE.fullmatch(parts[1]):
            yield " ".join(parts), ENTRY_TERM


def gene_symbol(name: str) -> str | None:
    """MeSH has "BRAF protein, human" where authors write BRAF."""
    match = _HUMAN_PROTEIN.fullmatch(name)
    return match[1] if match else None


def short_species_name(name: str) -> str | None:
    match = _BINOMIAL.fullmatch(name)
    return f"{match[1]}. {match[2]}" if match else None


def keys_of(form: str, *, with_case: bool = False) -> list[int]:
    """The keys of the form's first piece, its first two, and so on; the last is the form's own."""
    if (with_case or len(form) < 12) and len(words := tokenize(form)) == 1 and (with_case or is_short_acronym(*words)):
        return [acronym_key(*words)]
    keys = [0]
    joint = JOINED
    for chunk in chunks_of(form):
        before, hashes, after = _chunk_hashes(chunk)
        if not hashes:
            joint = max(joint, after)
            continue
        if (joint := max(joint, before)) and len(keys) > 1:
            hashes = (text_hash(JOINT_PIECES[joint]), *hashes)
        for piece_hash in hashes:
            keys.append((keys[-1] * BASE + piece_hash) & MASK)
        joint = after
    return keys[1:]


@lru_cache(maxsize=200_000)
def _chunk_hashes(chunk: str) -> tuple[int, tuple[int, ...], int]:
    before, word, after = split_chunk(chunk)
    return before, tuple(map(text_hash, pieces_of(word))) if word else (), after

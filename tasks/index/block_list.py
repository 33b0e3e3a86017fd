"""The concepts that a user never wants to be given."""

from pathlib import Path

from medgist.shared.errors import MedgistError
from medgist.shared.vocabulary import Vocabulary, code_of
from medgist.tasks.lists import read_lines


def read_block_list(path: Path, vocabulary: Vocabulary) -> frozenset[int]:
    """One MeSH identifier, name or entry term a line. A line that begins with # is a comment."""
    return frozenset(
        concept
        for number, line in enumerate(read_lines(path), 1)
        if line.strip() and not line.lstrip().startswith("#")
        for concept in find_blocked(line, vocabulary, f"{path}, line {number}")
    )


def find_blocked(text: str, vocabulary: Vocabulary, source: str) -> tuple[int, ...]:
    """Empty for the identifier of a withdrawn heading, so that a list outlives an edition of MeSH."""
    concept = vocabulary.find(text)
    if concept is not None:
        return (concept,)
    if code_of(text.strip().upper()) is not None:
        return ()
    close = vocabulary.search(text, 1)
    remedy = f"did you mean {vocabulary.name(close[0])!r}?" if close else "give its MeSH name or identifier"
    raise MedgistError("bad-request", f"{source}: {text.strip()!r:.80} is not in MeSH {vocabulary.edition}; {remedy}")

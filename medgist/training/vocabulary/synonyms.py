"""A user's table of synonyms: on each line a term, then a tab, comma or semicolon, then the heading it stands for."""

import csv
from pathlib import Path
from typing import NamedTuple

from medgist.shared.errors import MedgistError
from medgist.shared.vocabulary import Vocabulary
from medgist.shared.words import tokenize
from medgist.tasks.lists import read_lines

_HEADERS = ("term", "synonym")


class Synonym(NamedTuple):
    line: int
    term: str
    heading: str


def read_synonyms(path: Path) -> list[Synonym]:
    synonyms: list[Synonym] = []
    for number, line in enumerate(read_lines(path), 1):
        separator = next((each for each in "\t;" if each in line), ",")
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator), []) if cell.strip()]
        if not cells or line.startswith("#") or (not synonyms and cells[0].lower() in _HEADERS):
            continue
        if len(cells) < 2 or not tokenize(cells[0]):
            raise MedgistError("bad-request", f"{path}, line {number}: write a term, a tab, and its MeSH heading")
        # Unquoted, a heading such as "Anemia, Sickle Cell" fills several cells.
        synonyms.append(Synonym(number, cells[0], ", ".join(cells[1:])))
    if not synonyms:
        raise MedgistError("bad-request", f"{path} holds no synonym; write a term, a tab, and its MeSH heading")
    return synonyms


def resolve_synonyms(synonyms: list[Synonym], vocabulary: Vocabulary, path: Path) -> list[tuple[str, int]]:
    resolved = []
    for line, term, heading in synonyms:
        concept = vocabulary.find(heading)
        if concept is None:
            cause = f"MeSH {vocabulary.edition} has no {heading!r:.80}"
            raise MedgistError("bad-request", f"{path}, line {line}: {cause}; give its identifier or exact name")
        resolved.append((term, concept))
    return resolved

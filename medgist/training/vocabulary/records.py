"""MeSH records, from NLM's XML or from tab-separated tables."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from lxml import etree

from medgist.shared.errors import MedgistError
from medgist.shared.vocabulary import code_of

_REMEDY = "give NLM's descYYYY.xml and suppYYYY.xml, plain or gzipped"


@dataclass(frozen=True, slots=True)
class Record:
    """A descriptor or a supplementary concept. One without a name only adds terms to another."""

    ui: str
    name: str
    terms: tuple[str, ...]
    tree_numbers: tuple[str, ...] = ()
    mapped_to: tuple[str, ...] = ()


def read_records(path: Path) -> Iterator[Record]:
    count = 0
    try:
        with _open(path) as file:
            is_table = file.read(3) == b"ui\t"
            file.seek(0)
            for record in _from_table(file) if is_table else _from_xml(file):
                if code_of(record.ui) is None:
                    raise ValueError(f"{record.ui!r:.40} is no MeSH identifier")
                count += 1
                yield record
    except (OSError, EOFError, ValueError, zlib.error, etree.XMLSyntaxError) as error:
        raise MedgistError("unreadable", f"{path} cannot be read as MeSH ({error}); {_REMEDY}") from error
    if not count:
        raise MedgistError("unreadable", f"{path} holds no MeSH descriptor or supplementary record; {_REMEDY}")


def _open(path: Path) -> Any:
    with path.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_gzip else path.open("rb")


def _from_table(file: IO[bytes]) -> Iterator[Record]:
    lines = (line.decode().rstrip("\r\n").split("\t") for line in file)
    header = next(lines)
    for cells in lines:
        row = dict(zip(header, cells, strict=True))
        lists = (row.get("entry_terms") or row.get("terms"), row.get("tree_numbers"), row.get("mapped_to"))
        yield Record(row["ui"], row.get("name", ""), *(tuple(text.split("|")) if text else () for text in lists))


def _from_xml(file: IO[bytes]) -> Iterator[Record]:
    tags = ("DescriptorRecord", "SupplementalRecord")
    for _, element in etree.iterparse(file, tag=tags, resolve_entities=False, no_network=True):
        prefix = "Descriptor" if element.tag == "DescriptorRecord" else "SupplementalRecord"
        mapped = _texts(element, "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
        yield Record(
            ui=element.findtext(f"{prefix}UI", "").strip(),
            name=element.findtext(f"{prefix}Name/String", "").strip(),
            terms=_texts(element, "ConceptList/Concept/TermList/Term/String"),
            tree_numbers=_texts(element, "TreeNumberList/TreeNumber"),
            mapped_to=tuple(ui.lstrip("*") for ui in mapped),
        )
        element.clear()


def _texts(element: Any, path: str) -> tuple[str, ...]:
    return tuple(found.text.strip() for found in element.iterfind(path) if found.text)

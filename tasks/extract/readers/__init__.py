"""The readers, one module a format. To add one, write the three functions of `Reader` and list it in `READERS`."""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import Literal, NamedTuple, Protocol, cast

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed

Syntax = Literal["binary", "markup", "json", "text"]

# Tried in this order. A reader is imported only when a file of its syntax comes.
READERS: dict[str, Syntax] = {
    "pdf": "binary",
    "docx": "binary",
    "pubmed": "markup",
    "bioc_xml": "markup",
    "jats": "markup",
    "html": "markup",
    "bioc_json": "json",
    "record": "json",
    "mhtml": "text",
    "ris": "text",
    "medline": "text",
    "pubmed_text": "text",
    "table": "text",
    "lines": "text",
    "text": "text",
}

_MARKUP = re.compile(rb"\s*<[?!a-zA-Z]")
_JSON = re.compile(rb'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[\[{]|"[^"]*"\s*[,\]]|\]?\s*$))')


class Withdrawn(NamedTuple):
    """The PMIDs that a PubMed update file deletes."""

    pmids: list[bytes]


class Reader(Protocol):
    def recognizes(self, head: bytes) -> bool:
        """Whether a file that begins with these bytes (64 kB at most, never UTF-16) is in this format."""

    def cut(self, feed: Feed, limits: Limits) -> Iterator[bytes | Withdrawn | MedgistError]:
        """Each article's bytes, found cheaply and in constant memory. Yield an error to go on, raise it to stop."""

    def read(self, content: bytes, draft: Draft) -> None:
        """Parse what `cut` gave into the draft."""


def reader(format: str) -> Reader:
    return cast(Reader, import_module(f"{__name__}.{format}"))


def syntax_of(head: bytes) -> Syntax:
    """Of a file that is not binary."""
    return "markup" if _MARKUP.match(head) else "json" if _JSON.match(head) else "text"


def format_of(head: bytes, syntax: Syntax) -> str | None:
    return next((name for name, its in READERS.items() if its == syntax and reader(name).recognizes(head)), None)

"""An article before extraction (`Document`) and after it (`Article`)."""

from functools import cached_property
from typing import Any, Literal, get_args

from msgspec import Struct

SectionClass = Literal[
    "abstract",
    "introduction",
    "methods",
    "results",
    "results-discussion",
    "discussion",
    "conclusions",
    "case",
    "caption",
    "untitled",
    "other",
]
SECTION_CLASSES: tuple[SectionClass, ...] = get_args(SectionClass)
TITLE_ID = "0.0.0"


class Document(Struct, frozen=True):
    """The bytes of one article, cut out of a file or message but not yet parsed."""

    name: str  # of the file or archive member
    format: str  # the reader that parses `content`
    content: bytes
    sha256: str  # of the whole input if it holds this article alone, else of `content`
    position: int = 1  # among the articles of that file

    @property
    def fallback_id(self) -> str:
        """The id of an article that states none."""
        return self.name if self.position == 1 else f"{self.name}~{self.position}"


class Notice(Struct, frozen=True):
    """A warning: something about an article that a reader of its result should know."""

    code: str
    message: str


class Source(Struct, frozen=True):
    name: str
    sha256: str
    journal: str | None = None
    date: str | None = None  # YYYY, YYYY-MM or YYYY-MM-DD
    url: str | None = None


class Sentence(Struct, frozen=True):
    id: str  # section.paragraph.sentence, from 1
    text: str
    paragraph: int  # within its section, from 1


class Section(Struct, frozen=True):
    kind: SectionClass
    path: tuple[str, ...]  # its heading, after those above it
    sentences: tuple[Sentence, ...]


class KnownHeading(Struct, frozen=True):
    """A heading that the input already carries. Some formats give only `ui` or only `name`."""

    ui: str = ""
    name: str = ""
    major: bool | None = None


class Labels(Struct, frozen=True):
    """The answers that came with an article. Training and evaluation read them; no stage does."""

    extracts: tuple[tuple[int, ...], ...] = ()
    references: tuple[str, ...] = ()
    mesh: tuple[KnownHeading, ...] = ()


class Article(Struct, frozen=True, dict=True):
    """An article has a title or a sentence, at least. No section is empty.

    Arrays over an article count in rows: row 0 is the title, even an empty one, and row i + 1 is `sentences[i]`.
    """

    id: str
    title: str
    sections: tuple[Section, ...]
    source: Source
    ids: dict[str, str] = {}  # pmid, pmcid, doi
    meta: dict[str, Any] = {}
    warnings: tuple[Notice, ...] = ()
    labels: Labels = Labels()
    keywords: tuple[str, ...] = ()  # the authors' own, never MeSH indexing
    cited_titles: tuple[str, ...] = ()

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(sentence for section in self.sections for sentence in section.sentences)

    @cached_property
    def sentence_classes(self) -> tuple[SectionClass, ...]:
        return tuple(section.kind for section in self.sections for _ in section.sentences)

    @cached_property
    def rows(self) -> tuple[Sentence, ...]:
        return (Sentence(TITLE_ID, self.title, 0), *self.sentences)

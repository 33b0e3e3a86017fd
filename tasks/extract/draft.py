"""An article while a reader fills it in. All formats get their sentences, ids and warnings here."""

import re
from collections.abc import Iterable
from typing import Any

from medgist.shared.article import Article, Document, Labels, Notice, Section, SectionClass, Sentence, Source
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.identifiers import ID_KINDS, normal_id
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.language import is_english, is_prose
from medgist.tasks.extract.prose.sentences import portions, split_sentences
from medgist.tasks.extract.refusals import too_long
from medgist.tasks.extract.syntax.encoding import storable

Path = tuple[str, ...]

_WORDLIKE = re.compile(r"[^\W_]")
_LONGEST_TITLE = 2000
_LONGEST_ID = 1000
_NO_ABSTRACT = Notice(
    "no-abstract",
    'Only a title was found, so the result rests on that. In a table or JSON, name the text "abstract" or "text".',
)
_NOT_ENGLISH = Notice("not-english", "The text does not seem to be English; the summary and headings may be poor.")


class Draft:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.id = ""  # a record's own
        self.title = ""
        self.ids: dict[str, str] = {}
        self.journal = ""
        self.date: str | None = None
        self.url = ""
        self.meta: dict[str, Any] = {}
        self.labels = Labels()
        self.keywords: tuple[str, ...] = ()
        self.cited_titles: tuple[str, ...] = ()
        self.warnings: list[Notice] = []
        self.sentence_count = 0
        self._sections: list[tuple[SectionClass, Path, list[list[str]]]] = []
        self._captions: list[tuple[SectionClass, Path, list[list[str]]]] = []

    @property
    def stated_id(self) -> str:
        return self.id or next((self.ids[kind] for kind in ID_KINDS if kind in self.ids), "")

    def has(self, kind: SectionClass) -> bool:
        return any(section[0] == kind for section in self._sections)

    def name(self, id: str) -> None:
        """Note the record's own id, which goes before its PMID or DOI."""
        self.id = " ".join(storable(id[:_LONGEST_ID]).split()) or self.id

    def drop_byline(self) -> None:
        """Forget the paragraphs so far that are mostly names: before an abstract, they are authors and addresses."""
        sections, self._sections, self.sentence_count = self._sections, [], 0
        for kind, path, paragraphs in sections:
            for sentences in filter(lambda sentences: is_prose(" ".join(sentences)), paragraphs):
                self.add_sentences(kind, path, sentences)

    def identify(self, kind: str, value: str) -> None:
        """Note a pmid, pmcid or doi, if the value is one. The first of each kind stays."""
        if normal := normal_id(kind, value):
            self.ids.setdefault(kind, normal)

    def add(self, kind: SectionClass, path: Path, paragraph: str) -> None:
        """A paragraph, to be cleaned and split. It joins the last section if class and path are the same."""
        self._append(kind, path, self._split(paragraph))

    def add_sentences(self, kind: SectionClass, path: Path, sentences: list[str]) -> None:
        """A paragraph that is split already, taken as it is."""
        self._count(len(sentences))
        self._append(kind, path, sentences)

    def add_caption(self, label: str, paragraphs: Iterable[str]) -> None:
        """A section of its own. Captions follow the text, so that they never cut a section in two."""
        if split := [sentences for paragraph in paragraphs if (sentences := self._split(paragraph))]:
            label = clean(label).rstrip(".:| ")
            self._captions.append(("caption", (label,) if label else (), split))

    def article(self, document: Document) -> Article:
        title = clean(self.title[:_LONGEST_TITLE])
        sections = tuple(
            Section(kind, path, _numbered(number, paragraphs))
            for number, (kind, path, paragraphs) in enumerate(self._sections + self._captions, 1)
        )
        if not sections and not _WORDLIKE.search(title):
            raise MedgistError("empty", "there is no text in it; an article needs a title or a sentence")
        warnings = self.warnings if sections else [*self.warnings, _NO_ABSTRACT]
        if not is_english(_sample(title, sections)):
            warnings = [*warnings, _NOT_ENGLISH]
        source = Source(document.name, document.sha256, clean(self.journal) or None, self.date, clean(self.url) or None)
        ids = {kind: self.ids[kind] for kind in ID_KINDS if kind in self.ids}
        id = self.stated_id or document.fallback_id
        signposts = self.keywords, self.cited_titles
        return Article(id, title, sections, source, ids, self.meta, tuple(warnings), self.labels, *signposts)

    def _split(self, paragraph: str) -> list[str]:
        sentences: list[str] = []
        for portion in portions(paragraph):
            found = [sentence for sentence in split_sentences(clean(portion)) if _WORDLIKE.search(sentence)]
            self._count(len(found))
            sentences += found
        return sentences

    def _count(self, sentences: int) -> None:
        self.sentence_count += sentences
        if self.sentence_count > self.limits.max_sentences:
            raise too_long(self.limits)

    def _append(self, kind: SectionClass, path: Path, sentences: list[str]) -> None:
        if not sentences:
            return
        if not self._sections or self._sections[-1][:2] != (kind, path):
            self._sections.append((kind, path, []))
        self._sections[-1][2].append(sentences)


def _numbered(section: int, paragraphs: list[list[str]]) -> tuple[Sentence, ...]:
    return tuple(
        Sentence(f"{section}.{paragraph}.{number}", text, paragraph)
        for paragraph, sentences in enumerate(paragraphs, 1)
        for number, text in enumerate(sentences, 1)
    )


def _sample(title: str, sections: tuple[Section, ...]) -> str:
    """Sentences from all over the article: an English abstract often heads a text in another language."""
    sentences = [sentence for section in sections for sentence in section.sentences]
    return " ".join([title, *(sentence.text[:200] for sentence in sentences[:: len(sentences) // 12 + 1])])

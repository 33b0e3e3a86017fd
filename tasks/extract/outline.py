"""Sections for formats that give only a run of headings and paragraphs."""

import re

from medgist.shared.article import SectionClass
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.prose.abstracts import add_abstract
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.headings import heading_class, is_apparatus, section_class
from medgist.tasks.extract.prose.language import is_prose

CAPTION = re.compile(
    r"((?:Supplementa\w+ )?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Scheme) ?S?(?:\d{1,2}|[IVX]{1,4}))"
    r"(?: ?[.:|–—] ?(?=[A-Z(])| (?=[A-Z]|\([^)]{1,12}\) ?[A-Z]))"
)
_KEYWORDS = re.compile(r"(?:key ?words?|mesh(?: terms| headings)|index terms) ?[:—]", re.I)
# The text goes on after these lists, often with no heading to say so.
_BRIEF = re.compile(r"key ?words|authors?$|affiliations|correspondence|(?:table of )?contents|related", re.I)
_RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT) ?[:.—–] ?(?=\S)")
_REFERENCES = re.compile(r"reference|bibliograph|cited", re.I)
_UNKNOWN_TOP, _UNKNOWN_BELOW = 1, 9


class Outline:
    """Follows the headings, and gives each paragraph to the draft under its class and path."""

    def __init__(self, draft: Draft, *, drop_apparatus: bool = True) -> None:
        self._drop_apparatus = drop_apparatus
        self._draft = draft
        self._open: list[tuple[int, str, SectionClass | None]] = []  # level, heading, class (None if dropped)
        self._abstract_labels: set[SectionClass | None] = set()

    @property
    def kind(self) -> SectionClass | None:
        """The class of the open section; None if it is dropped."""
        return self._open[-1][2] if self._open else "untitled"

    def heading(self, text: str, level: int | None = None) -> None:
        """Without a level, a standard heading such as "Methods" opens a section and any other a subsection."""
        text = clean(text[:500]).rstrip(": ")
        if not text:
            return
        own, dropped = heading_class(text), self._drop_apparatus and is_apparatus(text)
        if text.lower() == "summary" and not self._open and not self._draft.has("abstract"):
            own = "abstract"
        level = level or self._likely_level(own, dropped)
        # Nothing is part of a reference list or the like, and the main text is no part of an abstract.
        while self._open and (self._open[-1][0] >= level or (self.kind is None and own)):
            self._open.pop()
        if dropped or self.kind is None:
            kind = None
        else:
            kind = "abstract" if own == "abstract" else section_class(text, self.kind)
        self._open.append((level, text, kind))

    def close(self) -> None:
        """End the open sections, where the layout shows that though no heading does."""
        self._open.clear()

    def paragraph(self, text: str) -> None:
        text = text.strip()
        if caption := CAPTION.match(text):
            self._draft.add_caption(caption[1], [text[caption.end() :]])
        elif self.kind is None and _BRIEF.match(self._open[-1][1]) and text.endswith(".") and is_prose(text):
            self._open.pop()
            self.paragraph(text)
        elif self.kind is None or _KEYWORDS.match(text):
            return
        elif label := _RUN_IN_ABSTRACT.match(text):
            add_abstract(self._draft, text[label.end() :])
        elif self.kind == "abstract":
            add_abstract(self._draft, text, self._open[-1][1] if len(self._open) > 1 else "")
            self._abstract_labels.add(heading_class(self._open[-1][1]))
        else:
            self._draft.add(self.kind, tuple(heading for _, heading, _ in self._open), text)

    def _likely_level(self, own: SectionClass | None, dropped: bool) -> int:
        if self.kind == "abstract" and own and not dropped:
            # The parts of a structured abstract follow its heading at once, and none comes twice.
            seen = self._abstract_labels
            restarts = own == "introduction" and bool(seen - {"introduction", None})
            return _UNKNOWN_TOP if "abstract" in seen or restarts else _UNKNOWN_BELOW
        if self.kind is None:
            return _UNKNOWN_BELOW if _REFERENCES.search(self._open[0][1]) and not (own or dropped) else _UNKNOWN_TOP
        if own or dropped or self.kind in ("other", "untitled") or (self.kind == "abstract" and len(self._open) == 1):
            return _UNKNOWN_TOP
        return _UNKNOWN_BELOW

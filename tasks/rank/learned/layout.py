"""Where each sentence stands in its article, section and paragraph."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.article import Article, SectionClass

# Rare classes borrow from common ones. No ranker has been shown an abstract, which is what it learns to match.
PARTS = ("introduction", "methods", "results", "discussion", "conclusions", "caption", "other")
_PART_OF: dict[SectionClass, str] = {
    "abstract": "conclusions",
    "results-discussion": "results",
    "case": "results",
    "untitled": "other",
}


@dataclass(frozen=True)
class Place:
    """Where items stand among those of their group."""

    before: Array
    after: Array

    @property
    def fraction(self) -> Array:
        return self.before / np.maximum(self.before + self.after, 1)


@dataclass(frozen=True)
class Layout:
    """Each array has an entry for each sentence."""

    parts: Array  # places in PARTS
    sections: Array  # numbers from 0
    in_part: Place
    in_section: Place
    in_paragraph: Place
    paragraph_in_part: Place

    def is_in(self, part: str) -> Array:
        return self.parts == PARTS.index(part)


def layout_of(article: Article) -> Layout:
    names = [_PART_OF.get(section.kind, section.kind) for section in article.sections]
    body = [number for number, section in enumerate(article.sections) if section.kind != "abstract"]
    if body and article.sections[body[0]].kind == "untitled" and "introduction" not in names and len(body) > 1:
        names[body[0]] = "introduction"
    sections = np.repeat(np.arange(len(names)), [len(section.sentences) for section in article.sections])
    parts = np.array([PARTS.index(name) for name in names])[sections]
    numbers = np.array([sentence.paragraph for sentence in article.sentences])
    opens = (np.diff(numbers, prepend=-1) != 0) | (np.diff(sections, prepend=-1) != 0)
    paragraphs = np.cumsum(opens) - 1
    place = _places(parts[opens])
    paragraph_in_part = Place(place.before[paragraphs], place.after[paragraphs])
    return Layout(parts, sections, _places(parts), _places(sections), _places(paragraphs), paragraph_in_part)


def flat_layout(count: int) -> Layout:
    """The layout of a text that has no headings or paragraphs."""
    zeros = np.zeros(count, np.intp)
    place = _places(zeros)
    return Layout(zeros + PARTS.index("other"), zeros, place, place, place, Place(zeros, zeros))


def _places(groups: Array) -> Place:
    sizes = np.bincount(groups)
    before = np.empty(len(groups), np.intp)
    before[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return Place(before, sizes[groups] - before - 1)

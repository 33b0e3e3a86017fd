"""Readers' corrections of headings, as records that `medgist train indexer` takes."""

import hashlib
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

import msgspec
from msgspec import Struct

from medgist.shared.errors import MedgistError
from medgist.shared.jsontext import as_line
from medgist.shared.result import ExtractedSection, Result
from medgist.workers.ledger import Ledger

FORMAT_VERSION = 1


class Label(Struct, frozen=True):
    ui: str
    name: str
    major: bool


class Correction(Struct, frozen=True):
    """A reader's verdicts on one article. They belong to its text, so every job with that text finds them."""

    digest: str
    corrected: datetime | None = None
    accepted: tuple[Label, ...] = ()
    rejected: tuple[Label, ...] = ()


class TrainingRecord(Struct, frozen=True):
    """An article with its headings: the recommended ones that were not rejected, and the accepted ones."""

    schema: int
    id: str
    title: str
    abstract: str
    text: str
    mesh: tuple[Label, ...]
    meta: Correction


class _Versioned(Struct):
    schema: int


class Corrections:
    def __init__(self, ledger: Ledger) -> None:
        self._stored = ledger.corrections

    def find(self, digest: str) -> Correction:
        """One without verdicts, if none is stored."""
        stored = self._stored.get(digest)
        if stored is None:
            return Correction(digest)
        if msgspec.json.decode(stored, type=_Versioned).schema > FORMAT_VERSION:
            raise MedgistError("unsupported-format", "a later medgist stored this correction; upgrade this one")
        return msgspec.json.decode(stored, type=TrainingRecord).meta

    def save(self, record: TrainingRecord) -> None:
        self._stored.put(record.meta.digest, msgspec.json.encode(record))

    def remove(self, digest: str) -> bool:
        return self._stored.remove(digest)

    def export(self) -> Iterator[bytes]:
        """JSON Lines."""
        return (b"".join(map(as_line, page)) for page in self._stored.pages())


def digest_of(result: Result) -> str:
    sentences = (sentence.text for section in result.sections or () for sentence in section.sentences)
    return hashlib.sha256(" ".join((result.title, *sentences)).encode()).hexdigest()


def training_record(result: Result, correction: Correction) -> TrainingRecord:
    recommended = [Label(each.ui, each.name, each.major) for each in result.headings or () if each.recommended]
    rejected = {label.ui for label in correction.rejected}
    mesh = {label.ui: label for label in (*recommended, *correction.accepted) if label.ui not in rejected}
    sections = result.sections or ()
    return TrainingRecord(
        schema=FORMAT_VERSION,
        id=(result.job and result.job.article) or result.id,
        title=result.title,
        abstract="\n\n".join(text for each in sections if each.kind == "abstract" for text in _paragraphs(each)),
        text="\n\n".join(_as_markdown([each for each in sections if each.kind != "abstract"])),
        mesh=tuple(mesh.values()),
        meta=correction,
    )


def _as_markdown(sections: list[ExtractedSection]) -> Iterator[str]:
    """With their headings, so that training finds the same classes of section as the indexer did."""
    path: tuple[str, ...] = ()
    for section in sections:
        if section.kind == "caption":
            yield "Figure 1. " + " ".join(_paragraphs(section))  # any label marks a caption, and is no part of it
            continue
        for depth, heading in enumerate(section.path, 1):
            if section.path[:depth] != path[:depth] or depth == len(section.path):
                yield f"{'#' * min(depth + 1, 6)} {heading}"
        path = section.path
        yield from _paragraphs(section)


def _paragraphs(section: ExtractedSection) -> Iterator[str]:
    for _, sentences in groupby(section.sentences, lambda sentence: sentence.id.split(".")[1]):
        yield " ".join(sentence.text for sentence in sentences)

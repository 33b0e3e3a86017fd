"""What medgist says about an article. The attributes mirror the JSON."""

from typing import Any, Literal, Self

import msgspec
from msgspec import Struct, field

from medgist.shared.article import Notice, SectionClass, Source
from medgist.shared.version import SCHEMA

HeadingKind = Literal["heading", "check-tag", "geographic"]


class SummarySentence(Struct, frozen=True):
    id: str
    section: SectionClass
    text: str
    score: float
    rank: int


class Driver(Struct, frozen=True):
    """A feature's share in a sentence's score; negative if it counted against the sentence."""

    feature: str
    effect: float


class ExplainedSentence(Struct, frozen=True):
    id: str
    text: str
    score: float
    chosen: bool
    drivers: tuple[Driver, ...]


class Summary(Struct, frozen=True, omit_defaults=True):
    method: str
    text: str
    sentences: tuple[SummarySentence, ...]
    explanation: tuple[ExplainedSentence, ...] | None = None


class Heading(Struct, frozen=True):
    ui: str
    name: str
    score: float
    kind: HeadingKind
    major: bool
    recommended: bool
    paths: tuple[str, ...]
    evidence: tuple[str, ...]


class Substance(Struct, frozen=True):
    ui: str
    name: str
    evidence: tuple[str, ...]


class ExtractedSentence(Struct, frozen=True):
    id: str
    text: str
    concepts: tuple[str, ...]


class ExtractedSection(Struct, frozen=True):
    kind: SectionClass = field(name="class")
    path: tuple[str, ...]
    sentences: tuple[ExtractedSentence, ...]


class Job(Struct, frozen=True):
    id: str
    entry: str
    accepted: str  # ISO 8601, in UTC
    ended: str
    article: str | None = None  # the article's own id, as `process` gives it


class Result(Struct, frozen=True, kw_only=True):
    """A part that was not asked for is None here, and absent from the JSON."""

    schema: int = SCHEMA
    id: str
    title: str
    ids: dict[str, str]
    source: Source
    meta: dict[str, Any]
    summary: Summary | None = None
    headings: tuple[Heading, ...] | None = None
    substances: tuple[Substance, ...] | None = None
    cited: dict[str, str] | None = None
    sections: tuple[ExtractedSection, ...] | None = None
    options: dict[str, Any]  # those that differ from their defaults
    versions: dict[str, str]
    warnings: tuple[Notice, ...]
    job: Job | None = None

    def to_json(self) -> str:
        present = {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}
        return msgspec.json.encode(present).decode()

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json())

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return msgspec.convert(data, cls)

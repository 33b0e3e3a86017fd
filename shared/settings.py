"""What an operator sets: each field is the environment variable `MEDGIST_<FIELD>`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from medgist.shared.errors import MedgistError
from medgist.shared.fields import described, specs_of

MEGABYTE = 1_000_000


def variable_name(field: str) -> str:
    return f"MEDGIST_{field.upper()}"


@dataclass(frozen=True, kw_only=True)
class FromEnvironment:
    @classmethod
    def load(cls, environment: Mapping[str, str] | None = None, **overrides: Any) -> Self:
        """Overrides that are not None win over the environment. An empty variable counts as unset."""
        environment = os.environ if environment is None else environment
        values = {}
        for name, spec in specs_of(cls).items():
            if overrides.get(name) is not None:
                values[name] = spec.parse(overrides[name], name)
            elif text := environment.get(variable_name(name)):
                values[name] = spec.parse(text, variable_name(name))
        return cls(**values)


@dataclass(frozen=True, kw_only=True)
class Limits(FromEnvironment):
    max_article_bytes: int = described(50 * MEGABYTE, "The largest article, in bytes.", least=1)
    max_sentences: int = described(20_000, "The most sentences in one article.", least=1)
    max_depth: int = described(200, "The deepest nesting of XML, HTML or JSON.", least=1)
    max_message_bytes: int = described(64 * MEGABYTE, "The largest queue message or HTTP body, in bytes.", least=1)
    max_unpacked_bytes: int = described(1000 * MEGABYTE, "The most bytes that one message unpacks to.", least=1)
    max_batch_articles: int = described(100_000, "The most articles in one message.", least=1)


@dataclass(frozen=True, kw_only=True)
class ModelSettings(FromEnvironment):
    """Files that replace or extend the bundled ones. They are never taken from a message or a request."""

    summarizer_model: Path | None = described(None, "A folder written by `medgist train summarizer`.")
    indexer_model: Path | None = described(None, "A folder written by `medgist train indexer`.")
    vocabulary: Path | None = described(None, "A folder written by `medgist vocab update`.")
    citations: Path | None = described(None, "A folder written by `medgist citations build`.")
    block_list: Path | None = described(None, "A file of headings never to give: a MeSH identifier or name a line.")

    def with_models(self, folders: Iterable[Path]) -> Self:
        """With trained models in place; each folder says whether it holds a summarizer or an indexer."""
        from medgist.shared.store import read_manifest

        settings = self
        for folder in folders:
            kind = read_manifest(folder).get("kind")
            if kind == "summarizer":
                settings = replace(settings, summarizer_model=folder)
            elif kind == "indexer":
                settings = replace(settings, indexer_model=folder)
            else:
                raise MedgistError("bad-request", f"{folder} is no model; name a folder written by `medgist train`")
        return settings

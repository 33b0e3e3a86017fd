"""Summaries and headings from Python, without a queue."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from medgist.runner import process_documents
from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.shared.result import Result
from medgist.shared.settings import Limits, ModelSettings
from medgist.sources import documents_of
from medgist.tasks.extract import unpack
from medgist.tasks.pipeline import Request
from medgist.tasks.resources import Resources

Source = str | bytes | os.PathLike[str] | Mapping[str, Any]
Model = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


def process(source: Source, *, model: Model = None, **options: Any) -> Result:
    """The summary and headings of one article; raises `MedgistError`.

    A `str` or `bytes` is the document itself, a `Path` is a file, and a `dict` is a record such as
    `{"title": …, "abstract": …}`. The options are the command line's, with underscores. `model` names a folder, or
    two, that `medgist train` wrote.
    """
    request = _request(model, options)
    documents = list(islice(_documents([source], request.resources.limits), 2))
    if len(documents) > 1:
        raise MedgistError("bad-request", "the source holds several articles; use medgist.process_many")
    (outcome,) = process_documents(documents, request)
    if isinstance(outcome, MedgistError):
        raise outcome
    return outcome


def process_many(
    sources: Iterable[Source] | Source, *, model: Model = None, **options: Any
) -> Iterator[Result | MedgistError]:
    """Yield a result or an error for each article of each source, in order. A wrong option raises at once."""
    request = _request(model, options)
    several: Any = [sources] if isinstance(sources, str | bytes | os.PathLike | Mapping) else sources
    return process_documents(_documents(several, request.resources.limits), request)


def _request(model: Model, options: Mapping[str, Any]) -> Request:
    folders = [model] if isinstance(model, str | os.PathLike) else model or []
    settings = ModelSettings.load().with_models(map(Path, folders))
    return Request(Options.parse(options), _resources(settings, Limits.load()))


@lru_cache(maxsize=4)
def _resources(settings: ModelSettings, limits: Limits) -> Resources:
    resources = Resources(settings, limits)
    resources.open_all()
    return resources


def _documents(sources: Iterable[Source], limits: Limits) -> Iterator[Document | MedgistError]:
    for number, source in enumerate(sources, 1):
        name = "document" if number == 1 else f"document-{number}"
        if isinstance(source, os.PathLike):
            yield from documents_of([Path(source)], limits)
            continue
        try:
            content = _content(source)
        except (TypeError, ValueError) as error:
            yield MedgistError(
                "bad-request", f"{name}: {error}; give a str, bytes, a Path or a dict of JSON values", name
            )
        else:
            yield from unpack(io.BytesIO(content), name, limits)


def _content(source: object) -> bytes:
    if isinstance(source, str):
        return source.encode(errors="replace")
    if isinstance(source, Mapping):
        return json.dumps(dict(source)).encode()
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    raise TypeError(f"a source cannot be of type {type(source).__name__}")

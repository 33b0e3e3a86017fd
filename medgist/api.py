"""Summaries and headings from Python, without a queue."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sized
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
from medgist.shared.sources import Source, content_of
from medgist.sources import documents_of
from medgist.tasks.extract import unpack
from medgist.tasks.pipeline import Request
from medgist.tasks.resources import Resources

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
    documents = _documents(several, request.resources.limits)
    if isinstance(several, Sized) or request.options.level == "journal":
        return process_documents(documents, request)
    # An iterator may be a live feed, so no result waits for a later source.
    return (outcome for document in documents for outcome in process_documents([document], request))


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
            content = content_of(source)
        except MedgistError as error:
            yield MedgistError(error.code, f"{name}: {error}", name)
        else:
            yield from unpack(io.BytesIO(content), name, limits)

"""The stages without a queue: in this process, or in several."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.result import Result
from medgist.shared.settings import Limits

if TYPE_CHECKING:
    from medgist.tasks.pipeline import Request

Outcome = Result | MedgistError
STANDARD_INPUT = "-"
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def documents_of(paths: Iterable[str | Path], limits: Limits) -> Iterator[Document | MedgistError]:
    """The articles of files, of folders (by name, with their subfolders) and of `-`, standard input."""
    from medgist.tasks.extract import unpack

    for path in paths:
        if path == STANDARD_INPUT:
            yield from unpack(sys.stdin.buffer, "stdin", limits)
        elif os.path.isdir(path):
            yield from _folder_documents(Path(path), limits)
        else:
            yield from _file_documents(Path(path), Path(path).name, limits)


def _folder_documents(folder: Path, limits: Limits) -> Iterator[Document | MedgistError]:
    is_empty = True
    for found in _files_under(folder):
        is_empty = False
        if isinstance(found, MedgistError):
            yield found
        else:
            yield from _file_documents(found, found.relative_to(folder).as_posix(), limits)
    if is_empty:
        name = _printable(str(folder))
        yield MedgistError("empty", f"{name}: the folder holds no files; name one that has articles", name)


def _files_under(folder: Path) -> Iterator[Path | MedgistError]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield _unopened(folder, folder.name, error)
        return
    for path in paths:
        # Hidden files, and the lock files of an open Word document, are nobody's articles.
        if path.name.startswith((".", "~$")) or path.name in _CLUTTER:
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from _files_under(path)


def _file_documents(path: Path, name: str, limits: Limits) -> Iterator[Document | MedgistError]:
    from medgist.tasks.extract import unpack

    try:
        with path.open("rb") as file:
            yield from unpack(file, _printable(name), limits)
    except OSError as error:
        yield _unopened(path, name, error)


def _unopened(path: Path, name: str, error: OSError) -> MedgistError:
    message = f"{_printable(str(path))}: {(error.strerror or str(error)).lower()}; check the path and its permissions"
    return MedgistError("unreadable", message, _printable(name))


def _printable(name: str) -> str:
    """File names may hold line ends, and bytes that are no text."""
    return name if name.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in name)


def process_documents(
    documents: Iterable[Document | MedgistError], request: "Request", jobs: int = 1
) -> Iterator[Outcome]:
    """An outcome for each document, in their order."""
    if request.options.level == "journal":
        return _process_journal(documents, request)
    if jobs == 1:
        return map(partial(process_document, request=request), documents)
    from medgist.pool import map_in_processes

    return map_in_processes(partial(process_document, request=request), documents, jobs)


def process_document(document: Document | MedgistError, request: "Request") -> Outcome:
    from medgist.tasks.pipeline import DOCUMENT, run_stages

    if isinstance(document, MedgistError):
        return document
    return _guarded(document, lambda: run_stages({DOCUMENT: document}, request)["report"])


def _process_journal(documents: Iterable[Document | MedgistError], request: "Request") -> Iterator[Outcome]:
    """All the articles share one matrix, so all are held in memory."""
    from medgist.tasks.pipeline import DOCUMENT, run_stages
    from medgist.tasks.rank import rank_journal

    started = [
        each
        if isinstance(each, MedgistError)
        else _guarded(each, partial(run_stages, {DOCUMENT: each}, request, until="vectorize"))
        for each in documents
    ]
    pairs = [(each["extract"], each["vectorize"]) for each in started if not isinstance(each, MedgistError)]
    rankings = iter(rank_journal(pairs, request.options, request.resources.summarizer) if pairs else ())
    for outputs in started:
        if not isinstance(outputs, MedgistError):
            outputs = _guarded(outputs[DOCUMENT], partial(run_stages, outputs | {"rank": next(rankings)}, request))
        yield outputs if isinstance(outputs, MedgistError) else outputs["report"]


def _guarded(document: Document, work: Callable[[], Any]) -> Any:
    """The work's value, or its failure as a value: one article never stops the others."""
    try:
        return work()
    except MedgistError as error:
        return MedgistError(error.code, error.message, error.id or document.fallback_id)
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        message = f"{document.name}: a fault in medgist ({cause}); please report it, with the article"
        failure = MedgistError("internal", message, document.fallback_id)
        failure.__cause__ = error
        return failure

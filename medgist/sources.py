"""The documents in files, folders and standard input."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract import unpack
from medgist.tasks.extract.foreign import NotAnArticle

Documents = Iterator[Document | MedgistError]
Unpack = Callable[[BinaryIO, str], Documents]

STANDARD_INPUT = "-"
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def documents_of(paths: Iterable[str | Path], limits: Limits, *, deletions: bool = False) -> Documents:
    """In order; a folder's files by name, with its subfolders. `deletions` adds PubMed's lists of deleted citations."""
    read = partial(unpack, limits=limits, **({"deletions": True} if deletions else {}))
    for path in paths:
        if path == STANDARD_INPUT:
            yield from read(sys.stdin.buffer, "stdin")
        elif os.path.isdir(path):
            yield from _folder_documents(Path(path), read)
        else:
            yield from _file_documents(Path(path), Path(path).name, read)


def _folder_documents(folder: Path, read: Unpack) -> Documents:
    is_empty = True
    for found in _files_under(folder):
        documents: Iterable[Document | MedgistError] = (
            _file_documents(found, found.relative_to(folder).as_posix(), read) if isinstance(found, Path) else [found]
        )
        for document in documents:
            # Figures and other media lie beside the articles.
            if not isinstance(document, NotAnArticle):
                is_empty = False
                yield document
    if is_empty:
        name = _printable(str(folder))
        yield MedgistError("empty", f"{name}: the folder holds no articles; name one that does", name)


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


def _file_documents(path: Path, name: str, read: Unpack) -> Documents:
    try:
        with path.open("rb") as file:
            yield from read(file, _printable(name))
    except OSError as error:
        yield _unopened(path, name, error)


def _unopened(path: Path, name: str, error: OSError) -> MedgistError:
    message = f"{_printable(str(path))}: {(error.strerror or str(error)).lower()}; check the path and its permissions"
    return MedgistError("unreadable", message, _printable(name))


def _printable(name: str) -> str:
    """File names may hold line ends, and bytes that are no text."""
    return name if name.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in name)

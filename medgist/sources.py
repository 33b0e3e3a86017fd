"""The files that paths stand for, and the documents in them."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.shared.sources import printable
from medgist.tasks.extract import NotAnArticle, unpack

Files = Iterator[tuple[BinaryIO, str] | MedgistError]

STANDARD_INPUT = "-"
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def documents_of(
    paths: Iterable[str | Path], limits: Limits, *, deletions: bool = False
) -> Iterator[Document | MedgistError]:
    """In order. `deletions` adds PubMed's lists of deleted citations."""
    for path in paths:
        is_folder = path != STANDARD_INPUT and os.path.isdir(path)
        is_empty = True
        for file in _files_of(path):
            for document in [file] if isinstance(file, MedgistError) else unpack(*file, limits, deletions=deletions):
                # In a folder, figures and other media lie beside the articles.
                if not (is_folder and isinstance(document, NotAnArticle)):
                    is_empty = False
                    yield document
        if is_empty:
            yield _empty(Path(path))


def contents_of(paths: Iterable[str | Path], limits: Limits) -> Iterator[tuple[bytes, str] | MedgistError]:
    """Each file's bytes and name, but for a folder's pictures. One too large for a message is cut just past that."""
    for path in paths:
        is_folder = path != STANDARD_INPUT and os.path.isdir(path)
        for file in _files_of(path):
            if isinstance(file, MedgistError):
                yield file
                continue
            content, name = file[0].read(limits.max_message_bytes + 1), file[1]
            if not (is_folder and isinstance(next(unpack(io.BytesIO(content), name, limits)), NotAnArticle)):
                yield content, name


def _files_of(path: str | Path) -> Files:
    """Each file with its name, open until the next is asked for; a folder's by name, with those of its subfolders."""
    if path == STANDARD_INPUT:
        yield (sys.stdin.buffer if sys.stdin else io.BytesIO()), "stdin"
    elif os.path.isdir(path):
        files = _files_under(Path(path), "")
        yield next(files, None) or _empty(Path(path))
        yield from files
    else:
        yield from _opened(Path(path), Path(path).name)


def _files_under(folder: Path, prefix: str) -> Files:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield _unopened(folder, prefix or folder.name, error)
        return
    for path in paths:
        # Hidden files, and the lock files of an open Word document, are nobody's articles.
        if path.name.startswith((".", "~$")) or path.name in _CLUTTER:
            continue
        if not path.is_dir():
            yield from _opened(path, prefix + path.name)
        elif not path.is_symlink():
            yield from _files_under(path, f"{prefix}{path.name}/")


def _opened(path: Path, name: str) -> Files:
    try:
        file = path.open("rb")
    except OSError as error:
        yield _unopened(path, name, error)
    else:
        with file:
            yield file, printable(name)


def _unopened(path: Path, name: str, error: OSError) -> MedgistError:
    message = f"{printable(str(path))}: {(error.strerror or str(error)).lower()}; check the path and its permissions"
    return MedgistError("unreadable", message, printable(name))


def _empty(folder: Path) -> MedgistError:
    name = printable(str(folder))
    return MedgistError("empty", f"{name}: the folder holds no articles; name one that does", name)

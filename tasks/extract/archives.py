"""Compressed files and archives, opened as streams. Nothing is written to disk."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import IO, Any

from medgist.shared.errors import MedgistError
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.refusals import cut_short

Member = tuple[str, Feed | MedgistError]

_COMPRESSIONS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)", "lzma": rb"\xfd7zXZ\0"}
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)")


def decompressed(feed: Feed) -> Feed | None:
    """What a gzip, bzip2 or xz file holds; None for any other file."""
    for module, mark in _COMPRESSIONS.items():
        if re.match(mark, feed.peek(10)):
            return _guarded(import_module(module).open(feed).read1, "compressed file")
    return None


def stated_size(file: IO[bytes]) -> int:
    """The unpacked size that a gzip or zip file states, else 0. A gzip file that is cut short states nonsense."""
    place = file.tell()
    try:
        file.seek(0)
        head = file.read(4)
        if is_zip(head):
            return sum(member.file_size for member in open_zip(file).infolist())
        file.seek(-len(head), io.SEEK_END)
        return int.from_bytes(file.read(), "little") if re.match(_COMPRESSIONS["gzip"], head) else 0
    finally:
        file.seek(place)


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6"))


def tar_members(feed: Feed) -> Iterator[Member]:
    import tarfile

    stream: Any = feed
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while member := archive.next():
                # tarfile keeps every header that it has seen.
                archive.members.clear()  # type: ignore[attr-defined]
                if member.isfile() and not _LITTER.search(member.name) and (file := archive.extractfile(member)):
                    yield member.name.removeprefix("./"), _guarded(file.read, "tar archive")
            # tarfile takes a missing or damaged header for the end. A true end is a block of zeros, then another.
            if archive.fileobj.read(512) != bytes(512):
                raise cut_short("tar archive")
    except (tarfile.TarError, ValueError, OverflowError) as fault:
        raise _damaged("tar archive", fault) from None


def open_zip(file: IO[bytes]) -> Any:
    import zipfile

    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        raise MedgistError("unreadable", "the zip file is truncated or damaged; download or copy it again") from None


def zip_members(archive: Any) -> Iterator[Member]:
    for member in archive.infolist():
        if not member.filename.endswith("/") and not _LITTER.search(member.filename):
            try:
                yield member.filename, zip_member(archive, member)
            except MedgistError as error:
                yield member.filename, error


def zip_member(archive: Any, member: Any) -> Feed:
    if member.flag_bits & 1:
        raise MedgistError("unreadable", "it is protected by a password; unpack the archive first")
    try:
        return _guarded(archive.open(member).read, "zip file")
    except NotImplementedError:
        raise MedgistError("unsupported-format", "its compression is not supported; unpack the archive first") from None
    except Exception as fault:
        raise _damaged("zip file", fault) from None


def _guarded(read: Callable[[int], bytes], what: str) -> Feed:
    def guarded_read(size: int) -> bytes:
        try:
            return read(size)
        except MedgistError:
            raise
        except Exception as fault:  # each decompressor has exceptions of its own
            raise _damaged(what, fault) from None

    return Feed(guarded_read)


def _damaged(what: str, fault: Exception) -> MedgistError:
    if isinstance(fault, EOFError) or "unexpected end" in str(fault):
        return cut_short(what)
    cause = "corrupt data" if isinstance(fault, zlib.error) else f"{fault!s:.80}"
    return MedgistError("unreadable", f"the {what} is damaged ({cause}); download or copy it again")

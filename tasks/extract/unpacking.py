"""An input to documents: open archives, tell each file's format from its content, and cut it into articles."""

import hashlib
import io
import re
from collections.abc import Iterator
from functools import cached_property
from typing import IO, BinaryIO

from msgspec.structs import replace

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract import archives, foreign
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.packages import Item, without_attachments
from medgist.tasks.extract.readers import Withdrawn, format_of, reader, syntax_of
from medgist.tasks.extract.refusals import located, past_limit, too_big
from medgist.tasks.extract.syntax.encoding import as_utf8, storable

DELETIONS = "pubmed-deletions"
# A title, a comment or a code fence above JSON records.
_ABOVE_JSON = re.compile(rb'\s*+(?:[^{\[<\s][^\r\n]{0,200}+[\r\n]++){1,3}(?=(?:\[\s*)?\{\s*"\w+"\s*:)')
_MOST_WRAPPINGS = 8  # a zip can hold itself


def unpack(
    stream: BinaryIO, name: str, limits: Limits, *, message: bool = False, deletions: bool = False
) -> Iterator[Item]:
    """Each article of the stream in turn, or the error that stands in its place: one item at least.

    The stream need not be seekable. With `message`, the limits on unpacked size and on the count of articles hold too.
    With `deletions`, each list of withdrawn PubMed citations is a document too: format `DELETIONS`, PMIDs and spaces.
    """
    name = storable(name)
    original = _Original(stream)
    items = _Unpacker(original, limits, message, deletions).all_items(name)
    first = next(items, None) or located(MedgistError("empty", "it holds no article; check the file"), name, name)
    if isinstance(first, Document):
        second = next(items, None)
        if second is None:
            yield replace(first, sha256=original.sha256())
            return
        yield from (first, second)
    else:
        yield first
    yield from items


class _Original:
    """The input as it was given, hashed as it is read."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._hash = hashlib.sha256()
        self._size = 0
        self.file = stream if stream.seekable() and stream.tell() == 0 else None

    def read(self, size: int) -> bytes:
        try:
            data = self._stream.read(size)
        except OSError as fault:
            raise MedgistError("unreadable", f"it cannot be read ({fault.strerror}); check the file") from None
        self._hash.update(data)
        self._size += len(data)
        return data

    def sha256(self) -> str:
        if self.file:
            self.file.seek(self._size)
        while self.read(CHUNK):
            pass
        return self._hash.hexdigest()

    def promises(self, unpacked: int) -> float:
        """The size that it will unpack to: what it states, if the bytes `unpacked` so far bear that out."""
        if not (self.file and self._stated_size):
            return 0
        place = self.file.tell()
        size = self.file.seek(0, io.SEEK_END)
        self.file.seek(place)
        return min(self._stated_size, unpacked * size / max(place, 1))

    @cached_property
    def _stated_size(self) -> int:
        return archives.stated_size(self.file) if self.file else 0


class _Unpacker:
    def __init__(self, original: _Original, limits: Limits, message: bool, deletions: bool) -> None:
        self._original = original
        self._deletions = deletions
        self._limits = limits
        self._message = message
        self._unpacked: dict[int, int] = {}  # bytes that came out of each layer of wrapping
        self._overflow: MedgistError | None = None

    def all_items(self, name: str) -> Iterator[Item]:
        for count, item in enumerate(self._items(Feed(self._original.read), name, 0, self._original.file), 1):
            if self._message and count > self._limits.max_batch_articles:
                self._overflow = past_limit("it holds more than {} articles", "max_batch_articles", self._limits)
            if self._overflow:
                break
            yield item
        if self._overflow:
            yield located(self._overflow, name, name)

    def _items(self, feed: Feed, name: str, layer: int, file: IO[bytes] | None = None) -> Iterator[Item]:
        try:
            if layer > _MOST_WRAPPINGS:
                raise MedgistError(
                    "too-large", f"archives are nested more than {_MOST_WRAPPINGS} deep; unpack it first"
                )
            feed = self._metered(feed, layer)
            head = feed.peek(CHUNK)
            if inner := archives.decompressed(feed):
                yield from self._items(inner, name, layer + 1)
            elif archives.is_tar(head):
                yield from self._members(archives.tar_members(feed), name, layer)
            elif format := format_of(head, "binary"):
                yield from self._documents(feed, format, name)
            elif archives.is_zip(head):
                archive = archives.open_zip(file or self._in_memory(feed))
                yield from self._members(archives.zip_members(archive), name, layer)
            else:
                foreign.refuse_known_binary(head)
                feed = as_utf8(feed)
                yield from self._documents(feed, _text_format(feed, self._limits), name)
        except foreign.NotAnArticle as error:
            yield foreign.NotAnArticle(error.code, located(error, name, name).message, name)
        except MedgistError as error:
            yield located(error, name, name)

    def _members(self, members: Iterator[archives.Member], name: str, layer: int) -> Iterator[Item]:
        def items() -> Iterator[tuple[str, Item]]:
            for path, member in members:
                inner = f"{name}/{storable(path)}"
                found = (
                    self._items(member, inner, layer + 1)
                    if isinstance(member, Feed)
                    else [located(member, inner, inner)]
                )
                yield from ((path, item) for item in found if not isinstance(item, foreign.NotAnArticle))

        return without_attachments(items(), self._limits)

    def _documents(self, feed: Feed, format: str, name: str) -> Iterator[Item]:
        position = 0
        for piece in _pieces(feed, format, self._limits):
            if isinstance(piece, Withdrawn):
                if self._deletions:
                    yield Document(name, DELETIONS, b" ".join(piece.pmids), "")
                continue
            position += 1
            if isinstance(piece, bytes):
                yield Document(name, format, piece, hashlib.sha256(piece).hexdigest(), position)
            else:
                absent = Document(name, format, b"", "", position)
                yield located(piece, name if position == 1 else f"{name}, record {position}", absent.fallback_id)

    def _metered(self, feed: Feed, layer: int) -> Feed:
        def read(size: int) -> bytes:
            data = feed.read(size)
            unpacked = self._unpacked[layer] = self._unpacked.get(layer, 0) + len(data)
            # Unpacking a gigabyte only to refuse it would take seconds.
            promised = self._original.promises(unpacked) if unpacked > self._limits.max_article_bytes else 0
            if max(unpacked, promised) > self._limits.max_unpacked_bytes:
                self._overflow = past_limit("it unpacks to more than {} bytes", "max_unpacked_bytes", self._limits)
                raise self._overflow
            return data

        return Feed(read) if self._message else feed

    def _in_memory(self, feed: Feed) -> IO[bytes]:
        """A zip file's index is at its end, so one that comes down a pipe or out of an archive is held whole."""
        file = io.BytesIO()
        while file.write(feed.read()):
            if file.tell() > self._limits.max_message_bytes:
                what = "a zip file that is piped in or nested may have {} bytes at most, unlike one given by its path"
                raise past_limit(what, "max_message_bytes", self._limits)
        return file


def _pieces(feed: Feed, format: str, limits: Limits) -> Iterator[bytes | Withdrawn | MedgistError]:
    try:
        for piece in reader(format).cut(feed, limits):
            yield too_big(limits) if isinstance(piece, bytes) and len(piece) > limits.max_article_bytes else piece
    except MedgistError as error:
        yield error


def _text_format(feed: Feed, limits: Limits) -> str:
    blank = 0
    while (head := feed.peek(CHUNK)).isspace():
        blank += len(feed.read())
        if blank > limits.max_article_bytes:
            raise too_big(limits)
    if (preamble := _ABOVE_JSON.match(head)) and b"```" not in preamble[0].lstrip()[3:]:
        feed.read(preamble.end())
        head = feed.peek(CHUNK)
    try:
        if not head:
            raise MedgistError("empty", "it is empty; check that it was saved or downloaded whole")
        foreign.refuse_other_binary(head)
        foreign.refuse_other_exports(head)
        if format := format_of(head, syntax_of(head)):
            return format
        if foreign.is_text_with_tags(head):
            return "text"
        raise foreign.unknown_markup(head)
    except MedgistError:
        feed.raise_fault()  # a stream that broke off explains more than its first bytes do
        raise

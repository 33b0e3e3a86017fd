"""Cutting a stream of XML into its records by their tags alone, so that a damaged record spoils only itself."""

import re
from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.refusals import cut_short, too_big

PROLOG = re.compile(
    rb"(?:\s++|<\?.*?\?>|<!--.*?-->"
    rb"""|<!DOCTYPE[^\[>]*+(?:\[(?:<!--.*?(?:-->|\Z)|"[^"]*+"|'[^']*+'|[^\]"'])*+\]\s*)?>)*+""",
    re.S | re.I,
)
_TAG_NAME = re.compile(rb"<((?:[\w.-]+:)?([\w.-]+))")
_LONGEST_TAG = 128
_ENDS = {b"<!--": b"-->", b"<![CDATA[": b"]]>"}


def root_name(head: bytes) -> str:
    """The first element's name, without its prefix; empty if the head does not begin with one."""
    root = _TAG_NAME.match(head, len(_prolog(head)))
    return root[2].decode() if root else ""


def cut_elements(feed: Feed, names: bytes, limits: Limits) -> Iterator[bytes | MedgistError]:
    """Each element whose name matches the pattern `names`, with the prolog if that is needed to read it."""
    head = feed.peek(CHUNK)
    prolog = _prolog(head)
    root = _TAG_NAME.match(head, len(prolog))
    first = re.search(rb"<((?:[\w.-]+:)?)(?:%b)[\s>]" % names, head[len(prolog) :])
    wrapper = root[1] if root and not (first and first.start() == 0) else None
    tags = rb"<(?:!--|!\[CDATA\[|(/?)%b(?:%b)(?:\s{0,40}>|\s))" % (re.escape(first[1]) if first else b"", names)
    needed = not wrapper or b"<!ENTITY" in prolog or re.search(rb"encoding=.(?!utf-8)", prolog, re.I)
    feed.read(len(prolog))
    scanner = _Scanner(feed, re.compile(tags), limits)
    for piece in scanner.elements():
        yield prolog + piece if needed and isinstance(piece, bytes) else piece
    if wrapper and not scanner.ended_inside and b"</" + wrapper not in scanner.tail and b"/>" not in scanner.tail[-9:]:
        raise cut_short("XML")


def _prolog(head: bytes) -> bytes:
    prolog = PROLOG.match(head)
    return prolog[0] if prolog else b""


class _Scanner:
    def __init__(self, feed: Feed, tags: re.Pattern[bytes], limits: Limits) -> None:
        self._feed, self._tags, self._limits = feed, tags, limits
        self._buffer = bytearray()
        self._at = 0  # scanning goes on from here
        self._start: int | None = None  # of the open element
        self.ended_inside = False
        self.tail = b""  # the last bytes after the last element

    def elements(self) -> Iterator[bytes | MedgistError]:
        awaited = b""  # the end of the comment or CDATA section that is open
        while chunk := self._feed.read():
            self._buffer += chunk
            self.tail = (self.tail + chunk)[-4096:]
            while True:
                if awaited:
                    end = self._buffer.find(awaited, self._at)
                    if end < 0:
                        break
                    self._at, awaited = end, b""
                tag = self._tags.search(self._buffer, self._at)
                if tag is None:
                    break
                self._at = tag.end()
                if tag[1] is None:
                    awaited = _ENDS[bytes(tag[0])]
                    continue
                if self._start is not None:
                    yield bytes(self._buffer[self._start : tag.end() if tag[1] else tag.start()])
                self._start = None if tag[1] else tag.start()
            yield from self._forget()
        if self._start is not None:
            self.ended_inside = True
            yield cut_short("XML")

    def _forget(self) -> Iterator[MedgistError]:
        """Let go of the bytes that are done with, and of an element that has grown too large."""
        self._at = max(self._at, len(self._buffer) - _LONGEST_TAG)
        if self._start is not None and len(self._buffer) - self._start > self._limits.max_article_bytes:
            self._start = None
            yield too_big(self._limits)
        done = self._at if self._start is None else self._start
        del self._buffer[:done]
        self._at -= done
        if self._start is not None:
            self._start = 0

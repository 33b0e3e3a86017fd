"""One article a line: MTI's `ID|text`, the same with a tab, and PubTator's `ID|t|title` and `ID|a|abstract`."""

import re
from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.prose.abstracts import add_abstract
from medgist.tasks.extract.syntax.encoding import decode

_LINE = re.compile(rb"\s*(?:([^\s|]{1,200}) ?\||([\w./:-]{0,40}\d{3}[\w./:-]{0,40})\t)(.*)", re.S)
_PUBTATOR = re.compile(rb"[^\s|]+\|([ta])\|")
_ANNOTATION = re.compile(rb"\S+\t(?:\d+\t\d+|\w+\t\S+)\t")
_HEADER = re.compile(rb"(?i)\s*(?:id|ui|pmid)\|(?:text|abstract)\s*")


def recognizes(head: bytes) -> bool:
    """Most lines are an id and some words. One line alone must look the part: a title may hold a bar too."""
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    if lines and _PUBTATOR.match(lines[0].lstrip()):
        return True
    found = [found for line in lines if (found := _LINE.match(line))]
    if not found or not _LINE.match(lines[0]) or not any(line[3].count(b" ") >= 2 for line in found):
        return False
    coded = bool(re.match(rb"\s*(?:[^\s|]*\d[^\s|]* ?\||[^\s|]+\|\S)", lines[0]))
    return len(found) > len(lines) / 2 and (len(found) > 1 or coded)


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    title = b""  # a PubTator title that waits for its abstract
    pubtator = False
    for line in feed.lines(limits):
        part = _PUBTATOR.match(line) if isinstance(line, bytes) else None
        pubtator = pubtator or bool(part)
        if title and not (part and part[1] == b"a" and title.startswith(part[0][:-2])):
            yield title
            title = b""
        if isinstance(line, MedgistError):
            yield line
        elif part and part[1] == b"t":
            title = line + b"\n"
        elif line.strip(b" \t\x1a") and not (pubtator and _ANNOTATION.match(line)) and not _HEADER.fullmatch(line):
            yield title + line
            title = b""
    if title:
        yield title


def read(content: bytes, draft: Draft) -> None:
    for line in content.splitlines():
        found = _LINE.match(line)
        if found is None:
            raise MedgistError("unreadable", "the line is not of the form ID|text; put each article on one line")
        draft.name(decode(found[1] or found[2]))
        text = decode(found[3])
        if part := _PUBTATOR.match(line):
            text = text[2:]
        if part and part[1] == b"t":
            draft.title = text
        else:
            add_abstract(draft, text)

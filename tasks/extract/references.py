"""A JATS reference list, handled as bytes: it is a third of the markup, and too slow to parse for its titles alone."""

import html
import re

from medgist.tasks.extract.syntax.encoding import decode

_MOST_TITLES = 150
_LONGEST_TITLE = 600  # bytes, with its markup
_TAG = re.compile(rb"<[^<>\0]*>?")


def cut_references(content: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The article without its reference list, and the titles of the works in that."""
    start = content.find(b"<ref-list")
    end = content.find(b"</ref-list>", start)
    if not 0 < start < end:
        return content, ()
    references = content[start:end]
    if references.count(b"<ref-list") == 1 and content.find(b"-->", start) < 0:
        # The list's lines stay, so that an error names the right one.
        content = content[:start] + b"\n" * references.count(b"\n") + content[end + len(b"</ref-list>") :]
    return content, _titles(references)


def _titles(references: bytes) -> tuple[str, ...]:
    entries = references.replace(b"\0", b"").split(b"<article-title", _MOST_TITLES)[1:]
    marked_up = b"\0<".join([b"", *(entry[:_LONGEST_TITLE].partition(b"</article-title")[0] for entry in entries)])
    titles = html.unescape(decode(_TAG.sub(b"", marked_up))).split("\0")
    return tuple(filter(None, map(str.strip, titles)))

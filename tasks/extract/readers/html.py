"""Web pages of news sites and journals. trafilatura finds the main text."""

import re
import warnings
from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.prose.wordlist import words
from medgist.tasks.extract.syntax.xml_stream import root_name

_PAGE = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.I)
_FRAGMENT_ROOTS = words("p div article section main header h1 h2 h3 title meta table span")
_MARKDOWN_HEADING = re.compile(rb"\n\r?\n#{1,3} \w")


def recognizes(head: bytes) -> bool:
    root = root_name(head).lower()
    if root in ("html", "head", "body") or _PAGE.match(head.lstrip()):
        return True
    if root in _FRAGMENT_ROOTS:
        return not _MARKDOWN_HEADING.search(head)
    return bool(re.search(rb"(?i)<(?:!doctype\s+)?html[\s>]", head))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    yield feed.whole(limits)


def read(content: bytes, draft: Draft) -> None:
    # trafilatura takes half a second to load, and its downloader, which is never used, warns of optional parts.
    with warnings.catch_warnings(action="ignore"):
        from medgist.tasks.extract.web import read_page

    read_page(content, draft)

"""Word documents (.docx). Other office files come here too, to be refused rather than opened as archives."""

import re
from collections.abc import Iterator

from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed

# The name of a zip file's first member stands at byte 30.
_FIRST_PART = re.compile(
    rb"PK\x03\x04.{26}(?:\[Content_Types\]\.xml|_rels/|word/|xl/|ppt/|docProps/|customXml/|mimetype)", re.S
)


def recognizes(head: bytes) -> bool:
    return bool(_FIRST_PART.match(head))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes]:
    yield feed.whole(limits)


def read(content: bytes, draft: Draft) -> None:
    from medgist.tasks.extract.word import read_word  # every file passes this module; plain text needs no lxml

    read_word(content, draft)

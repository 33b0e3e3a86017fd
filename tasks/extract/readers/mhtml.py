"""A web page that a browser saved as a single file (MHTML)."""

import re
from collections.abc import Iterator

from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.readers import reader
from medgist.tasks.extract.refusals import cut_short

_HEADER = re.compile(rb"\s*[\w-]+: ")
_RELATED = re.compile(rb"(?i)[\r\n]Content-Type: multipart/related")


def recognizes(head: bytes) -> bool:
    return bool(_HEADER.match(head) and _RELATED.search(head, 0, 4096))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes]:
    yield feed.whole(limits)


def read(content: bytes, draft: Draft) -> None:
    import email

    # Quoted-printable's soft line breaks are lost on a lone carriage return.
    parts = email.message_from_bytes(b"\n".join(content.lstrip().splitlines())).walk()
    page = next((part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"), None)
    if not isinstance(page, bytes):
        raise cut_short("saved page")
    reader("html").read(page, draft)

"""PDF with a text layer."""

from collections.abc import Iterator

from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed


def recognizes(head: bytes) -> bool:
    return head[:1024].lstrip(b"\xef\xbb\xbf \t\r\n\0").startswith(b"%PDF-")


def cut(feed: Feed, limits: Limits) -> Iterator[bytes]:
    yield feed.whole(limits)


def read(content: bytes, draft: Draft) -> None:
    from medgist.tasks.extract.pdf import read_pdf  # every file passes this module; only a PDF should load PDFium

    read_pdf(content, draft)

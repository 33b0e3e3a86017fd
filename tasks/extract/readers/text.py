"""Plain text and Markdown: whatever no other reader recognizes is one article."""

from collections.abc import Iterator

from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.prose.layout import add_text
from medgist.tasks.extract.prose.markdown import without_front_matter
from medgist.tasks.extract.syntax.encoding import decode


def recognizes(head: bytes) -> bool:
    return True


def cut(feed: Feed, limits: Limits) -> Iterator[bytes]:
    yield feed.whole(limits)


def read(content: bytes, draft: Draft) -> None:
    draft.title, text = without_front_matter(decode(content))
    add_text(draft, text, find_title=True)

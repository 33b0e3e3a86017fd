"""PMC's article packages: a folder with the JATS file, the same article as PDF, and its supplements."""

import re
from collections.abc import Iterator
from itertools import groupby

from medgist.shared.article import Document
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits

Item = Document | MedgistError

_PACKAGE = re.compile(r"(?:^|/)PMC\d+(?:\.\d+)?/")
_MOST_HELD = 500


def without_attachments(items: Iterator[tuple[str, Item]], limits: Limits) -> Iterator[Item]:
    """Given an archive's items with their members' paths, keeps only the JATS of a package that has any."""
    for folder, group in groupby(items, lambda item: _package_of(item[0])):
        members = (item for _, item in group)
        yield from _article_of(members, limits) if folder else members


def _package_of(path: str) -> str:
    folder = _PACKAGE.search(path)
    return path[: folder.end()] if folder else ""


def _article_of(members: Iterator[Item], limits: Limits) -> Iterator[Item]:
    """The JATS may come last, so the rest is held back until then, as long as it is no larger than one article."""
    held: list[Item] = []
    size = 0
    for item in members:
        if _is_jats(item):
            yield item
            yield from filter(_is_jats, members)
            return
        held.append(item)
        size += len(item.content) if isinstance(item, Document) else 0
        if size > limits.max_article_bytes or len(held) > _MOST_HELD:
            yield from held
            held, size = [], 0
    yield from held


def _is_jats(item: Item) -> bool:
    return isinstance(item, Document) and item.format == "jats"

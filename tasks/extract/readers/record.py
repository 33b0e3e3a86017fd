"""JSON records: JSON Lines, one object, an array of them, or an array under a key such as "articles"."""

import re
from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.fields import read_record
from medgist.tasks.extract.syntax.json import cut_objects, parse_json

_NOT_AN_OBJECT = 'a record must be a JSON object, such as {"title": "…", "abstract": "…"}'
_NO_RECORD = re.compile(rb"[ \t\x1a]*(?:$|//|#|```)")
_LIST_KEY = rb'"(?:articles|records|documents|docs|papers|results?|items|data|rows)"\s*:\s*'
_WRAPPER = re.compile(_LIST_KEY + rb"$")
_FIRST_KEY = re.compile(rb'(%b\[\s*\{)|"(?:title|abstract|text|content|sentences|meta)"\s*:' % _LIST_KEY, re.I)
# A collection may have a title too.
_TITLED_LIST = re.compile(
    rb'\s*\{(?:\s*"(?!abstract|text|content)\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*+"|[\w.-]+)\s*,)*+'
    rb'\s*"(?:articles|records|documents|papers)"\s*:\s*\[\s*\{'
)
_SPREAD_OBJECT = re.compile(rb'\s*\{[ \t]*[\r\n]|\s*\{[^\r\n]*[\r\n]+\s*"')


def recognizes(head: bytes) -> bool:
    return True


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    head = feed.peek(CHUNK)
    if re.match(rb'\s*\[\s*["\[]', head):
        raise MedgistError("unreadable", _NOT_AN_OBJECT)
    key = _FIRST_KEY.search(head)
    if (key and key[1]) or _TITLED_LIST.match(head):
        return cut_objects(feed, _WRAPPER, limits)
    if head.lstrip().startswith(b"[") or _SPREAD_OBJECT.match(head):
        return cut_objects(feed, None, limits)
    return (line for line in feed.lines(limits) if isinstance(line, MedgistError) or not _NO_RECORD.match(line))


def read(content: bytes, draft: Draft) -> None:
    record = parse_json(content, draft.limits)
    if not isinstance(record, dict):
        raise MedgistError("unreadable", _NOT_AN_OBJECT)
    read_record(record, draft)

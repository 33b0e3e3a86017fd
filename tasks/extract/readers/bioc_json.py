"""BioC JSON: a collection, a list of collections, or documents by themselves as PubTator gives them."""

import re
from collections.abc import Iterator
from typing import Any

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.bioc import Passage, read_passages
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.syntax.json import cut_objects, parse_json

_PASSAGES = re.compile(rb'(?<!\\)"passages"\s*:\s*\[\s*\{')
_WRAPPER = re.compile(rb'"(?:documents|PubTator3)"\s*:\s*')
_WRAPPER_ENDS = re.compile(_WRAPPER.pattern + b"$")


def recognizes(head: bytes) -> bool:
    return bool(_PASSAGES.search(head)) and (b'"infons"' in head or b'"offset"' in head)


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    return cut_objects(feed, _WRAPPER_ENDS if _WRAPPER.search(feed.peek(CHUNK)) else None, limits)


def read(content: bytes, draft: Draft) -> None:
    document = parse_json(content, draft.limits)
    read_passages(str(document.get("id") or ""), map(_passage, _objects(document, "passages")), draft)


def _passage(passage: dict[str, Any]) -> Passage:
    infons = passage.get("infons")
    texts = {key: str(value) for key, value in infons.items() if value} if isinstance(infons, dict) else {}
    return Passage(texts, _text(passage) or " ".join(map(_text, _objects(passage, "sentences"))))


def _text(holder: dict[str, Any]) -> str:
    return holder["text"] if isinstance(holder.get("text"), str) else ""


def _objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = holder.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []

"""The blocks of a page's main text."""

import re
from collections.abc import Iterator

from lxml import etree
from trafilatura import bare_extraction

from medgist.tasks.extract.prose.blocks import Block, is_ended
from medgist.tasks.extract.prose.cleaning import CITATION, clean
from medgist.tasks.extract.syntax.xml import Element
from medgist.tasks.extract.web.page import CITATION_STAND_IN

_BREAKS = frozenset(("p", "head", "list", "item", "quote", "table", "row", "cell", "div", "lb", "body"))


def main_text(page: Element, title: str) -> list[Block]:
    etree.strip_tags(page, "span")
    found = bare_extraction(page, fast=True, include_comments=False, include_tables=True, with_metadata=False)
    if found is None:
        return []
    return [block for block in _blocks(found.body) if clean(block.text) != title]


def _blocks(element: Element) -> Iterator[Block]:
    parts = [element.text or ""]
    for child in element:
        if child.tag in _BREAKS:
            yield from _block(element, parts)
            yield from _blocks(child)
            parts = [child.tail or ""]
        else:
            parts += [*child.itertext(), child.tail or ""]
    yield from _block(element, parts)


def _block(element: Element, parts: list[str]) -> Iterator[Block]:
    text = " ".join("".join(parts).split()).replace(CITATION_STAND_IN, CITATION)
    if not text or (next(element.iterancestors("table"), None) is not None and not (len(text) > 60 and is_ended(text))):
        return
    if element.tag == "head":
        yield Block(
            "heading",
            text,
            int(element.get("rend", "h2")[1:2] or 2) if re.fullmatch(r"h\d", element.get("rend", "")) else None,
        )
    else:
        yield Block("item" if element.tag == "item" else "paragraph", text)

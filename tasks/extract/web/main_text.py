"""The blocks of a page's main text."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree
from trafilatura import bare_extraction
from trafilatura.settings import Document

from medgist.tasks.extract.outline import CAPTION
from medgist.tasks.extract.prose.blocks import Block
from medgist.tasks.extract.prose.cleaning import CITATION
from medgist.tasks.extract.prose.headings import heading_class
from medgist.tasks.extract.prose.wordlist import words
from medgist.tasks.extract.syntax.xml import Element, plain_text
from medgist.tasks.extract.web.clutter import remove_clutter, remove_tables_and_teasers
from medgist.tasks.extract.web.page import CITATION_STAND_IN

# HTML's, then those of trafilatura's own vocabulary.
_BREAKS = words(
    """p div section article main header h1 h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote pre center hr br
    head list item quote lb"""
)
_SHORT = 600  # letters; on less, trafilatura gives the whole page as one paragraph
_PLUG = re.compile(
    r"(?:follow (?:us|him|her|them|@)|(?:read|see) (?:more|also|next):|related:|sign up (?:for|to) "
    r"|subscribe (?:to|now)|click here|share this|advertisement$|(?:©|copyright) ?(?:© ?)?\d{4})",
    re.I,
)


def main_text(page: Element, *, scholarly: bool) -> list[Block]:
    """A news story is found by trafilatura. A paper is all that its standard headings span, and its captions."""
    etree.strip_tags(page, "span")
    paper = _paper(page, scholarly)
    captions = list(_captions(page, labelled_only=paper is None))
    remove_tables_and_teasers(page)
    blocks: list[Block] = []
    if paper is None:
        found = bare_extraction(deepcopy(page), fast=True, include_comments=False, with_metadata=False)
        blocks = list(_blocks(found.body)) if isinstance(found, Document) else []
    if sum(len(block.text) for block in blocks) < _SHORT:
        holder = paper if paper is not None else _likely_holder(page)
        remove_clutter(holder)
        blocks = list(_blocks(holder)) or (blocks if len(blocks) > 1 else [])
    return [block for block in blocks if len(block.text) > 300 or not _PLUG.match(block.text)] + captions


def _paper(page: Element, scholarly: bool) -> Element | None:
    """The smallest element that holds all of a paper's standard sections."""
    classed = [
        (kind, heading) for heading in page.iter("h2", "h3", "h4") if (kind := heading_class(plain_text(heading)))
    ]
    kinds = {kind for kind, _ in classed}
    if not (len(kinds) >= 3 and (scholarly or "abstract" in kinds)) and not (scholarly and "abstract" in kinds):
        return None
    others = set(classed[-1][1].iterancestors())
    holders = (holder for holder in classed[0][1].iterancestors() if holder in others)
    holder = next((holder for holder in holders if len(plain_text(holder)) > 200), None)
    return None if holder is None else next(holder.iterancestors("article"), holder)


def _likely_holder(page: Element) -> Element:
    for tag in ("article", "main", "body"):
        if holders := list(page.iter(tag)):
            return max(holders[:50], key=lambda holder: len(plain_text(holder)))
    return page


def _captions(page: Element, labelled_only: bool) -> Iterator[Block]:
    """Takes the captions out of the page. A news photo's, which has no number, is no part of the story."""
    for caption in list(page.iter("figcaption", "caption")):
        figure = caption.getparent()
        whole = figure if figure.tag == "figure" and figure.find(".//table") is None and not labelled_only else caption
        text = " ".join(block.text for block in _blocks(whole))
        whole.clear(keep_tail=True)
        if CAPTION.match(text) or (text and not labelled_only):
            yield Block("caption", text)


def _blocks(element: Element) -> Iterator[Block]:
    parts = [element.text or ""]
    for child in element:
        if child.tag in ("br", "lb") and _goes_on(parts, child):
            parts.append(" ")
        elif child.tag in _BREAKS or child.tag == "figcaption" or next(child.iter(*_BREAKS), None) is not None:
            yield from _block(element, parts)
            yield from _blocks(child)
            parts = []
        else:
            parts += child.itertext()
        parts.append(child.tail or "")
    yield from _block(element, parts)


def _goes_on(parts: list[str], line_break: Element) -> bool:
    """Whether a line break falls within a sentence."""
    after = (line_break.tail or "").lstrip()
    return after[:1].islower() or (bool(after) and "".join(parts[-2:]).rstrip().endswith((",", " the", " of", " and")))


def _block(element: Element, parts: list[str]) -> Iterator[Block]:
    text = " ".join("".join(parts).split()).replace(CITATION_STAND_IN, CITATION)
    if not text:
        return
    if level := re.fullmatch(r"h([1-6])", element.get("rend", "h2") if element.tag == "head" else element.tag):
        yield Block("heading", text, int(level[1]))
    else:
        yield Block("item" if element.tag in ("item", "li") else "paragraph", text)

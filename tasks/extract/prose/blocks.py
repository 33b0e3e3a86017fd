"""A run of paragraphs into a draft, finding the title and the headings that nothing but their shape marks."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.outline import CAPTION, Outline
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.headings import NUMBERING, heading_class, is_apparatus

ITEM_NUMBER = re.compile(r"(?:(\d{1,2})[.)]|\((\d{1,2})\)|\(?[a-h]\))[ \t]+(?=\S)")
_ENDED = re.compile(r"""[.?!:。][\])"”’'*_]*(?: ?\[[\d, –-]+\]|[\d,–⁰¹²³⁴-⁹\ufdd0-]*)$""")
_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT)(?:$| ?[:.—])")
_MOST_FRONT_BLOCKS = 30


class Block(NamedTuple):
    kind: Literal["paragraph", "item", "heading", "title", "caption"]
    text: str
    level: int | None = None  # of a heading, where the format states it
    bold: bool = False


def add_blocks(draft: Draft, blocks: Iterable[Block], *, find_title: bool) -> None:
    outline = Outline(draft)
    listed = False  # whether the last block was an item of a list
    for number, (block, following) in enumerate(pairwise(chain(blocks, [None]))):
        assert block
        if number < _MOST_FRONT_BLOCKS and _ABSTRACT.match(block.text):
            draft.drop_byline()
        if block.kind == "title" or (number == 0 and _is_title(block, following, draft.title, find_title)):
            draft.title = draft.title or re.sub(r"(?i)^title: ", "", block.text)
        elif block.kind == "caption" and not CAPTION.match(block.text):
            draft.add_caption("", [block.text])
        elif block.kind == "heading" or _is_heading(block, following, listed):
            outline.heading(block.text, block.level or numbered_level(block.text))
            listed = False
        else:
            listed = block.kind == "item"
            item = ITEM_NUMBER.match(block.text)
            outline.paragraph(block.text[item.end() :] if item and block.kind == "item" else block.text)


def is_ended(text: str) -> bool:
    """Whether the text ends as a sentence does, a citation after the stop included."""
    return bool(_ENDED.search(text[-40:]))


def numbered_level(heading: str) -> int | None:
    number = re.match(r"\d{1,2}((?:\.\d{1,2})*)[.) ]", heading) if NUMBERING.match(heading) else None
    return number[1].count(".") + 1 if number else None


def _is_title(block: Block, following: Block | None, known: str, find_title: bool) -> bool:
    text = block.text
    if len(text) > 500 or (heading_class(text) and len(text.split()) < 4):
        return False
    if known or not find_title:
        return clean(text) == clean(known) and following is not None
    if block.kind == "heading" or text[:7].lower() == "title: ":
        return True
    unended = not is_ended(text) or text.endswith("?") or block.bold
    return (
        block.kind == "paragraph" and following is not None and len(text) < 300 and unended and not is_apparatus(text)
    )


def _is_heading(block: Block, following: Block | None, listed: bool) -> bool:
    """A short line that is no sentence, with text after it."""
    text = block.text
    if len(text) > 120 or not text or CAPTION.match(text):
        return False
    number = NUMBERING.match(text)
    bare = text[number.end() if number else 0 :]
    if len(bare.split()) <= (1 if bare.endswith(".") else 5) and (heading_class(text) or is_apparatus(text)):
        among_items = block.kind == "item" and (not number or (following is not None and following.kind == "item"))
        return ": " not in bare and (not among_items or is_apparatus(text))
    if following is None or (block.kind == "item" and (listed or not number or following.kind == "item")):
        return False
    if block.bold and not text.endswith("."):
        return True
    shaped = not bare[:1].islower() and len(bare.split()) <= 12 and not is_ended(bare) and bare[-1:] not in ",;"
    return shaped and (
        len(following.text) > 120 or is_ended(following.text) or following.kind == "item" or bool(number)
    )

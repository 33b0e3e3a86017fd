"""A web page's article: its title and identifiers, and its main text without menus, comments and advertisements."""

from medgist.shared.errors import MedgistError
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.prose.abstracts import add_abstract
from medgist.tasks.extract.prose.blocks import add_blocks
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.web.main_text import main_text
from medgist.tasks.extract.web.metadata import Metadata
from medgist.tasks.extract.web.page import parse_page


def read_page(content: bytes, draft: Draft) -> None:
    page = parse_page(content, draft.limits)
    metadata = Metadata(page)
    metadata.fill(draft)
    blocks = main_text(page, scholarly=metadata.is_scholarly)
    add_blocks(draft, (block for block in blocks if clean(block.text) != draft.title), find_title=not draft.title)
    if not draft.sentence_count:
        add_abstract(draft, metadata.abstract)
    if not draft.sentence_count or metadata.is_barrier(draft.sentence_count):
        cause = "the page holds no article text; it may need JavaScript or a login"
        raise MedgistError("empty", f"{cause}: open it in a browser and save it from there")

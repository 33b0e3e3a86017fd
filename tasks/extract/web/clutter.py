"""The parts of a page that are no part of its article."""

import re

from medgist.tasks.extract.syntax.xml import Element, plain_text

_CLUTTER_TAGS = ("nav", "aside", "footer", "dialog", "noscript", "label", "address", "time", "h1", "figure", "menu")
_CLUTTER_NAME = re.compile(
    r"(?:^|[\s_-])(?:cookies?|consent|banner|nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|comments?|related"
    r"|share|sharing|social|newsletter|promo|ads?|advert\w*|byline|authors?|affiliations?|contrib|ref-list|references"
    r"|bibliography|kwd|keywords|metrics|toolbar|tooltip|disp-formula|equation|dialog|modal|popup)(?:$|[\s_-])",
    re.I,
)
_TABLE_PARTS = ("table", "tbody", "tr", "td")
_LEAST_STORY = 200  # letters in a cell that make its table a page layout


def remove_tables_and_teasers(page: Element) -> None:
    """A table of data goes, one that lays the page out stays; so goes a paragraph or item that is only a link."""
    for table in reversed(list(page.iter("table"))):
        cells = table.iter("td")
        headed = next(table.iter("th", "thead", "caption"), None) is not None
        if headed or not any(len(plain_text(cell)) > _LEAST_STORY or cell.find(".//h1") is not None for cell in cells):
            table.clear(keep_tail=True)
        for part in list(table.iter(*_TABLE_PARTS)):
            part.tag = "div"
    for block in list(page.iter("p", "li")):
        linked = sum(len(plain_text(link)) for link in block.iterfind(".//a[@href]"))
        if linked and linked > 0.9 * len(text := plain_text(block)) and not text.endswith("."):
            block.clear(keep_tail=True)


def remove_clutter(holder: Element) -> None:
    """By tags and class names. An element with most of the text stays, whatever it is called."""
    most = len(plain_text(holder)) * 0.6
    for element in list(holder.iterdescendants()):
        names = " ".join(element.get(attribute, "") for attribute in ("class", "id", "role"))
        banner = element.tag == "header" and element.find("h2") is None
        named = element.tag not in ("a", "em", "i", "b", "strong") and _CLUTTER_NAME.search(names)
        if banner or element.tag in _CLUTTER_TAGS or (named and len(plain_text(element)) < most):
            element.clear(keep_tail=True)

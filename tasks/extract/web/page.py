"""A page as a tree, with its inline markup flattened and its hidden parts removed."""

import re

from lxml import etree, html

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.prose.cleaning import CITATION
from medgist.tasks.extract.prose.superscripts import superscript
from medgist.tasks.extract.refusals import check_node_count, check_sentence_ends, too_deep
from medgist.tasks.extract.syntax.encoding import decode
from medgist.tasks.extract.syntax.xml import Element, check_depth

# trafilatura drops unprintable characters, so the mark of a citation travels through it as this one.
CITATION_STAND_IN = "⸎"

_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]|&#(?:x0*1?[0-9a-fA-F]|0*[12]?\\d|0*3[01]);")
_WINDOWS_CONTROLS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_NEVER_TEXT = ("script", "style", "template", "svg", "button", "select", "textarea", "iframe", "annotation", "rt")
_HIDDEN = etree.XPath(
    "//body//*[self::p or self::span or self::a or self::small][@hidden or contains(translate(@style, ' ', ''),"
    " 'display:none') or contains(@class, 'sr-only') or contains(@class, 'visually-hidden')"
    " or contains(@class, 'screen-reader') or contains(@class, 'mw-editsection')]"
)
_NUMBERS = re.compile(r"\s*([\[(]?)\d{1,3}(?:\s*[,–-]\s*\d{1,3})*([\])]?)\s*")
_REFERENCE_LINK = re.compile(r"#.*?(?:ref|bib|cit|cr|r|b|fn|note)[\w.-]*?\d|^#$", re.I)
_BETWEEN_CITATIONS = " \n,;–—−‐-[]()" + CITATION_STAND_IN


def parse_page(content: bytes, limits: Limits) -> Element:
    check_node_count(content.count(b"<") * 3, limits)  # trafilatura keeps copies of the tree
    text = _CONTROLS.sub(" ", decode(content))
    if re.search("[\x80-\x9f]", text):
        text = text.translate(_WINDOWS_CONTROLS)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True)
    try:
        page = html.document_fromstring(text.encode(), parser)
    except etree.LxmlError:
        raise MedgistError("empty", "the page holds no text; save it again from a browser") from None
    if any("depth" in fault.message for fault in parser.error_log):
        raise too_deep(limits)
    etree.strip_elements(page, *_NEVER_TEXT, with_tail=False)
    # Old pages never close their font tags, which is no true nesting.
    etree.strip_tags(page, "font", "sub", "wbr", "nobr")
    check_depth(page, limits)
    check_sentence_ends(" ".join(page.itertext()).encode(), limits, slack=1.25)
    for hidden in _HIDDEN(page):
        hidden.drop_tree()
    _mark_citations(page)
    return page


def _mark_citations(page: Element) -> None:
    linked = 0
    for link in list(page.iter("a")):
        number = _NUMBERS.fullmatch(link.text_content()[:200])
        if number and _is_reference_link(link):
            linked += 1
            _replace(link, number[1] + CITATION_STAND_IN + number[2])
    for raised in reversed(list(page.iter("sup"))):
        text = raised.text_content()
        if CITATION_STAND_IN in text:
            _replace(raised, CITATION_STAND_IN)
        elif text.strip(_BETWEEN_CITATIONS) or not _text_before(raised).endswith(CITATION_STAND_IN):
            written = superscript(text, _text_before(raised), may_cite=linked < 5)
            _replace(raised, written.replace(CITATION, CITATION_STAND_IN))
        else:
            _replace(raised, text)


def _is_reference_link(link: Element) -> bool:
    """A numbered link is a citation, unless it is the number of a figure or a table."""
    before = _text_before(link).rstrip()
    if re.search(r"(?i)\b(?:fig(?:ure)?s?|tables?|box|eqs?|equations?|sections?|files?|appendix)\.?(?: ?\()?$", before):
        return False
    raised = link.getparent().tag == "sup" or link.find("sup") is not None
    target = link.get("href", "")[-100:]
    marked = "bibr" in link.get("class", "") or bool(_REFERENCE_LINK.search(target))
    return raised or marked or before.endswith("[") or _is_in_list(link, before)


def _is_in_list(link: Element, before: str) -> bool:
    """Whether the link is one of those in "(4, 7)"."""
    previous, after = link.getprevious(), (link.tail or "").strip()
    follows_citation = before in (",", ";") and previous is not None and previous.text == CITATION_STAND_IN
    return (before.endswith("(") or follows_citation) and (after in (",", ";") or after.startswith(")"))


def _text_before(element: Element) -> str:
    previous = element.getprevious()
    if previous is not None:
        return (previous.tail or previous.text_content())[-30:]
    parent = element.getparent()
    if parent is None:
        return ""
    return (parent.text or "")[-30:] or (_text_before(parent) if parent.tag in ("sup", "a", "span", "i", "em") else "")


def _replace(element: Element, text: str) -> None:
    """The element becomes a span, as moving its text into its neighbour's would copy that again and again."""
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text

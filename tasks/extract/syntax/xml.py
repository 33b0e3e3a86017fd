"""XML parsed safely. The parser never sees a DOCTYPE, so it can neither fetch nor expand anything."""

import re
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.refusals import check_node_count, cut_short, too_deep
from medgist.tasks.extract.syntax.encoding import decode
from medgist.tasks.extract.syntax.entities import resolve_entities
from medgist.tasks.extract.syntax.xml_stream import PROLOG

Element: TypeAlias = etree._Element

_ODD_AMPERSAND = re.compile(rb"&(?!amp;|lt;|gt;|quot;|apos;|#\d+;|#x[0-9a-fA-F]+;)")
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[0-9a-fA-F]|0*[12]?\d|0*3[01]|x[dD][89a-fA-F]\w\w);"
)
_BARE_LESS_THAN = re.compile(r"<(?=[\s\d=.])")
_DEFAULT_NAMESPACE = re.compile(rb"""\sxmlns\s*=\s*(?:"[^"]*"|'[^']*')""")
_ROOT_PREFIX = re.compile(rb"<([\w.-]+:)")


def parse_xml(content: bytes, limits: Limits) -> Element:
    """The root element. Its own namespace is removed, so that paths need none."""
    check_node_count(content.count(b"<") if len(content) > 1_000_000 else 0, limits)
    prolog = PROLOG.match(content)
    assert prolog
    # The prolog's lines stay, so that an error names the right one.
    lines = b"\n" * prolog[0].count(b"\n")
    body = _without_namespace(content[prolog.end() :])
    root, fault = (None, None) if _ODD_AMPERSAND.search(body) else _parse(lines + body, limits)
    if root is None or fault:
        text = resolve_entities(decode(prolog[0] + body)[len(decode(prolog[0])) :], decode(prolog[0]), limits)
        check_node_count(text.count("<"), limits)
        root, fault = _parse(lines + _BARE_LESS_THAN.sub("&lt;", _FORBIDDEN.sub(" ", text)).encode(), limits)
    if root is None or fault:
        raise _explained(fault, body)
    check_depth(root, limits)
    return root


def check_depth(root: Element, limits: Limits) -> None:
    level, left = [root], limits.max_depth
    # One XPath of many steps is far quicker than a walk, but libxml2 takes only so many.
    while level and left:
        steps = min(left, 250)
        level = [found for element in level for found in element.xpath("/".join("*" * steps))]
        left -= steps
    if level:
        raise too_deep(limits)


@lru_cache(maxsize=1024)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def plain_text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _without_namespace(body: bytes) -> bytes:
    if prefix := _ROOT_PREFIX.match(body):
        body = body.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    return _DEFAULT_NAMESPACE.sub(b"", body) if b"xmlns=" in body[: body.find(b">")] else body


def _parse(content: bytes, limits: Limits) -> tuple[Element | None, etree._LogEntry | None]:
    """The tree and its first fatal fault. A prefix that only a wrapper declared is no fault."""
    parser = etree.XMLParser(
        encoding="utf-8",
        recover=True,
        huge_tree=True,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        root = None
    fault = next(iter(parser.error_log.filter_from_fatals()), None)
    if fault and "depth" in fault.message:
        raise too_deep(limits)
    return root, fault


def _explained(fault: etree._LogEntry | None, body: bytes) -> MedgistError:
    name = re.match(rb"<([\w.-]+)", body)
    if fault is None or (name and b"</" + name[1] not in body[-200:]):
        return cut_short("XML")
    cause = f"the XML is damaged at line {fault.line} ({fault.message.strip():.100})"
    return MedgistError("unreadable", f"{cause}; mend it or download it again")

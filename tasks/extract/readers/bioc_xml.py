"""BioC XML: a collection of documents."""

from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.bioc import Passage, read_passages
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.syntax.xml import Element, parse_xml
from medgist.tasks.extract.syntax.xml_stream import cut_elements, root_name


def recognizes(head: bytes) -> bool:
    return root_name(head) in ("collection", "document") and (b"<passage" in head or b"BioC" in head)


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    return cut_elements(feed, b"document", limits)


def read(content: bytes, draft: Draft) -> None:
    root = parse_xml(content, draft.limits)
    read_passages((root.findtext("id") or "").strip(), map(_passage, root.iterchildren("passage")), draft)


def _passage(element: Element) -> Passage:
    infons = {infon.get("key", ""): infon.text or "" for infon in element.iterchildren("infon")}
    sentences = (text.text or "" for text in element.iterfind("sentence/text"))
    return Passage(infons, element.findtext("text") or " ".join(sentences))

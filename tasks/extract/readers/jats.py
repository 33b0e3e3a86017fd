"""JATS and the older NLM DTDs, alone or in an article set, an efetch reply or an OAI-PMH list."""

import re
from collections.abc import Iterator
from itertools import islice

from medgist.shared.article import Notice, SectionClass
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft, Path
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.inline import append_inline, inline_text
from medgist.tasks.extract.prose.abstracts import abstract_path, add_abstract
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.headings import heading_class, is_apparatus, section_class
from medgist.tasks.extract.prose.wordlist import words
from medgist.tasks.extract.references import cut_references
from medgist.tasks.extract.syntax.xml import Element, parse_xml, plain_text
from medgist.tasks.extract.syntax.xml_stream import cut_elements, root_name

_ARTICLE = re.compile(rb"<(?:\w+:)?(?:front|article-meta|processing-meta|book-part-meta)[\s>]")
_ID_TYPES = {"pmid": "pmid", "pubmed": "pmid", "pmc": "pmcid", "pmcid": "pmcid", "pmc-uid": "pmcid", "doi": "doi"}
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_BLURB = re.compile(r"toc|teaser|graphical|precis|short|web-summary|editor|standfirst|video|synopsis", re.I)
_LAY = re.compile(r"summary|plain|lay|digest|highlight|key|significance|author", re.I)
_FLOATS = words("fig table-wrap fig-group table-wrap-group")
_CONTAINERS = words(
    """list list-item disp-quote boxed-text statement def-list def-item def speech verse-group app-group floats-group
    floats-wrap"""
)
_DROPPED_TYPES = words(
    """supplementary-material data-availability coi-statement additional-information datasets funding-information
    abbreviations ack author-contributions conflict associated-data"""
)
_MESH = re.compile(r"mesh|medical subject|decs|descriptor", re.I)
_MOST_KEYWORDS, _LONGEST_KEYWORD = 50, 300
_STRAY_DOI = re.compile(r"\s*(?:DOI:|https?://(?:dx\.)?doi\.org/)\s*\S*\s*", re.I)
_NO_BODY = Notice(
    "no-body", "The file has no body text, as when a publisher withholds it; only the front matter was read."
)


def recognizes(head: bytes) -> bool:
    root = root_name(head)
    if root == "article":
        return bool(_ARTICLE.search(head) or re.search(rb"<body[\s>]|//NLM//|article-type=", head))
    return root != "html" and bool(_ARTICLE.search(head) and re.search(rb"<(?:\w+:)?(?:article|book-part)[\s>]", head))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    chapters = root_name(feed.peek(8192)).startswith("book")
    return cut_elements(feed, b"book-part" if chapters else b"article", limits)


def read(content: bytes, draft: Draft) -> None:
    without_references, draft.cited_titles = cut_references(content)
    root = parse_xml(without_references, draft.limits)
    walker = _Walker(draft, may_cite=b'"bibr"' not in content)
    for front in root.xpath("front/article-meta | book-part-meta")[:1]:
        _read_front(front, draft)
        _read_abstracts(front, walker)
    draft.journal = plain_text(root.find("front/journal-meta//journal-title"))
    in_front = draft.sentence_count
    for body in root.iterchildren("body"):
        walker.blocks(body, "untitled", ())
    if draft.sentence_count == in_front:
        draft.warnings.append(_NO_BODY)
    for part in root.xpath("back/sec | back/app-group/app | back/app"):
        if part.tag == "app" or heading_class(plain_text(part.find("title"))):
            walker.section(part, "other", ())
    for floats in root.xpath("floats-group | floats-wrap | back/fig | back/table-wrap | back/sec[fig or table-wrap]"):
        walker.floats(floats)


def _read_front(front: Element, draft: Draft) -> None:
    for identifier in front.iterchildren("article-id", "book-part-id"):
        draft.identify(_ID_TYPES.get(identifier.get("pub-id-type", ""), ""), identifier.text or "")
    titles = [clean(inline_text(title)) for title in front.xpath("title-group/*[self::article-title or self::title]")]
    subtitle = clean(inline_text(front.find("title-group/subtitle")))
    draft.title = titles[0] if titles else ""
    if subtitle:
        draft.title += f" {subtitle}" if draft.title.endswith((":", "?", ".", "!")) else f": {subtitle}"
    dates = [date for date in front.iterchildren("pub-date") if "release" not in date.get("pub-type", "")]
    written = [normal_date(" ".join(date.findtext(part) or "" for part in ("year", "month", "day"))) for date in dates]
    draft.date = max(filter(None, written), key=len, default=None)
    keywords = (
        keyword for group in front.iterchildren("kwd-group") if not _is_mesh(group) for keyword in group.iter("kwd")
    )
    draft.keywords = tuple(plain_text(keyword)[:_LONGEST_KEYWORD] for keyword in islice(keywords, _MOST_KEYWORDS))


def _is_mesh(group: Element) -> bool:
    """Indexing that came with the article must not pass for evidence."""
    labels = [plain_text(label) for label in group.iterchildren("title", "label")]
    return bool(_MESH.search(" ".join(labels + [value for each in group.iter() for value in each.values()])))


def _read_abstracts(front: Element, walker: "_Walker") -> None:
    """The scientific abstract has the class `abstract`, a lay summary or highlights `other`; a blurb is dropped."""

    def rank(abstract: Element) -> tuple[bool, bool, bool, bool]:
        kind = f"{abstract.get('abstract-type', '')} {abstract.findtext('title') or ''}"
        foreign = not abstract.get(_LANGUAGE, "en" if abstract.tag == "abstract" else "").lower().startswith("en")
        typed = bool(abstract.get("abstract-type"))
        return foreign, bool(_BLURB.search(kind)), typed and bool(_LAY.search(kind)), abstract.tag != "abstract"

    abstracts = sorted(front.iterchildren("abstract", "trans-abstract"), key=rank)
    for abstract in abstracts:
        foreign, blurb, _, translated = rank(abstract)
        if not walker.draft.has("abstract"):
            walker.blocks(abstract, "abstract", abstract_path())
        elif not (foreign or blurb or translated):
            walker.blocks(abstract, "other", (clean(inline_text(abstract.find("title"))) or "Summary",))


class _Walker:
    def __init__(self, draft: Draft, may_cite: bool) -> None:
        self.draft = draft
        self._may_cite = may_cite
        self._captioned: set[Element] = set()

    def section(self, element: Element, parent: SectionClass, path: Path) -> None:
        heading = clean(inline_text(element.find("title"))).rstrip(": ")
        declared = element.get("sec-type", "").lower()
        if parent == "abstract":
            if not heading.lower().startswith(("electronic supp", "supplementary", "keywords", "graphical")):
                self.blocks(element, parent, abstract_path(heading) if heading else path)
            return
        kind = section_class(heading, parent)
        if kind == "abstract" and self.draft.has("abstract"):
            kind = "other"
        if is_apparatus(heading, parent) or (declared in _DROPPED_TYPES and not heading_class(heading)):
            return
        if kind in ("other", "untitled"):
            kind = heading_class(re.sub(r"[|-]", " ", declared)) or kind
        self.blocks(element, kind, (*path, heading) if heading else path)

    def blocks(self, parent: Element, kind: SectionClass, path: Path) -> None:
        for element in parent:
            self._block(element, kind, path)

    def floats(self, element: Element) -> None:
        """The captions in and under the element, and the text of its boxes."""
        for holder in element.iter(*_FLOATS):
            caption = holder.find("caption")
            if caption is not None and holder not in self._captioned:
                self._captioned.add(holder)
                texts = (inline_text(part, may_cite=self._may_cite) for part in caption)
                label = plain_text(holder.find("label"))
                self.draft.add_caption(label, (text for text in texts if not _STRAY_DOI.fullmatch(text)))
        for box in element.iterchildren("boxed-text"):
            self.blocks(box, "other", (plain_text(box.find("caption/title")) or "Box",))

    def _block(self, element: Element, kind: SectionClass, path: Path) -> None:
        if element.tag in ("p", "verse-line"):
            self._paragraph(element, kind, path)
        elif element.tag == "sec":
            self.section(element, kind, path)
        elif element.tag in _FLOATS:
            self.floats(element)
        elif element.tag == "boxed-text" and element.find("sec") is not None:
            self.blocks(element, "other" if kind != "abstract" else kind, path)
        elif element.tag in _CONTAINERS:
            self.blocks(element, kind, path)

    def _paragraph(self, element: Element, kind: SectionClass, path: Path) -> None:
        """A list or quotation inside a paragraph ends it; a figure or table does not."""
        parts = [element.text or ""]
        for child in element:
            if child.tag in _FLOATS:
                self.floats(child)
                parts.append(" " + (child.tail or ""))
            elif child.tag in _CONTAINERS:
                self._add("".join(parts), kind, path)
                self._block(child, kind, path)
                parts = [child.tail or ""]
            else:
                append_inline(child, parts, self._may_cite)
        self._add("".join(parts), kind, path)

    def _add(self, text: str, kind: SectionClass, path: Path) -> None:
        if _STRAY_DOI.fullmatch(text):
            return
        if kind == "abstract":
            add_abstract(self.draft, text.replace("\n", " "), path[1] if len(path) > 1 else "")
        else:
            self.draft.add(kind, path, text.lstrip("•▪◦●■ \n"))

"""PubMed XML: efetch replies, and the baseline and update files, with book articles."""

import re
from collections.abc import Iterator

from medgist.shared.article import KnownHeading, Labels
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import CHUNK, Feed
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.inline import inline_text
from medgist.tasks.extract.prose.abstracts import add_abstract, citation_title
from medgist.tasks.extract.readers import Withdrawn
from medgist.tasks.extract.syntax.xml import Element, parse_xml, plain_text
from medgist.tasks.extract.syntax.xml_stream import cut_elements, root_name

_RECORDS = b"PubmedArticle|PubmedBookArticle|DeleteCitation|DeleteDocument"
_BARE_RECORDS = b"MedlineCitation|BookDocument|DeleteCitation"  # the files that NLM leased until 2016
_RECORD = re.compile(rb"<(?:\w+:)?(Pubmed(?:Book)?Article|MedlineCitation|BookDocument)[\s>]")
_DELETION = re.compile(rb"</(?:\w+:)?Delete\w+\s*>")
_PMID = re.compile(rb"PMID\b[^<>]*>\s*(\d+)")
_ID_TYPES = {"pubmed": "pmid", "pmc": "pmcid", "doi": "doi"}


def recognizes(head: bytes) -> bool:
    root = root_name(head)
    may_wrap = root.lower() not in ("html", "article")
    return root.startswith(("Pubmed", "MedlineCitation")) or (may_wrap and bool(_RECORD.search(head)))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | Withdrawn | MedgistError]:
    first = _RECORD.search(feed.peek(CHUNK))
    for piece in cut_elements(feed, _BARE_RECORDS if first and b"Pubmed" not in first[1] else _RECORDS, limits):
        if isinstance(piece, bytes) and _DELETION.search(piece[-40:]):
            yield Withdrawn(_PMID.findall(piece))
        else:
            yield piece


def read(content: bytes, draft: Draft) -> None:
    if pmid := _PMID.search(content):
        draft.identify("pmid", pmid[1].decode())  # before parsing, so that an error carries it
    root = parse_xml(content, draft.limits)
    citation = next(root.iter("MedlineCitation", "BookDocument"), root)
    article = next(citation.iterchildren("Article"), citation)
    for identifier in [*root.iterfind("*/ArticleIdList/ArticleId"), *article.iterchildren("ELocationID")]:
        draft.identify(
            _ID_TYPES.get(identifier.get("IdType") or identifier.get("EIdType", ""), ""), identifier.text or ""
        )
    titles = (
        citation_title(inline_text(article.find(path)))
        for path in ("ArticleTitle", "VernacularTitle", "Book/BookTitle")
    )
    draft.title = next(filter(None, titles), "")
    draft.journal = plain_text(article.find("Journal/Title")) or plain_text(article.find("Book/BookTitle"))
    for date in article.iter("PubDate"):
        draft.date = normal_date(" ".join(part.text or "" for part in date))
    others = sorted(citation.iterchildren("OtherAbstract"), key=lambda other: other.get("Language", "eng") != "eng")
    for abstract in [*article.iterchildren("Abstract"), *others]:
        if not draft.sentence_count:
            for part in abstract.iterchildren("AbstractText"):
                add_abstract(draft, inline_text(part).replace("\n", " "), part.get("Label", ""))
    draft.labels = Labels(mesh=tuple(map(_heading, citation.iterfind("MeshHeadingList/MeshHeading[DescriptorName]"))))


def _heading(element: Element) -> KnownHeading:
    descriptor = element.find("DescriptorName")
    major = any(part.get("MajorTopicYN") == "Y" for part in element)
    return KnownHeading(descriptor.get("UI", ""), descriptor.text or "", major)

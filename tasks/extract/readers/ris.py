"""RIS, as reference managers and bibliographic databases export it."""

import re
from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.prose.abstracts import add_abstract, citation_title
from medgist.tasks.extract.prose.fragments import without_tags
from medgist.tasks.extract.refusals import cut_short
from medgist.tasks.extract.syntax.tagged import cut_records, first, parse_tags

_TYPE = re.compile(rb"TY {1,2}- ")
_OPENING = re.compile(rb"(?:^|[\r\n])TY {1,2}- +[A-Za-z]")
_END = re.compile(rb"\nER {1,2}-")
_PUBMED_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/(\d+)")


def recognizes(head: bytes) -> bool:
    return bool(_OPENING.search(head, 0, 1000))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    for record in cut_records(feed, lambda line: bool(_TYPE.match(line)), limits):
        if isinstance(record, MedgistError):
            yield record
        else:
            end = _END.search(record)
            yield record[: end.end()] if end else cut_short("RIS record, which has no ER line,")


def read(content: bytes, draft: Draft) -> None:
    tags = parse_tags(content, draft.limits)
    # An accession number is a PMID only in a record from PubMed; ID is a number within one person's library.
    if re.search("pubmed|medline|nlm", " ".join(tags["DB"] + tags["DP"]), re.I):
        draft.identify("pmid", first(tags, "AN"))
    for link in _PUBMED_LINK.finditer(" ".join(tags["UR"] + tags["L2"])):
        draft.identify("pmid", link[1])
    draft.identify("pmid", first(tags, "PM", "PMID"))
    if first(tags, "C2").startswith("PMC"):
        draft.identify("pmcid", first(tags, "C2"))
    draft.identify("doi", first(tags, "DO", "DI", "M3"))
    if not draft.ids:
        draft.name(first(tags, "ID", "AN"))
    draft.title = citation_title(without_tags(first(tags, "TI", "T1", "CT", "BT")))
    draft.journal = first(tags, "JF", "T2", "JO", "JA", "J2")
    draft.date = max((normal_date(first(tags, name)) or "" for name in ("DA", "PY", "Y1")), key=len) or None
    draft.url = first(tags, "UR")
    for abstract in tags["AB"] or tags["N2"]:
        add_abstract(draft, without_tags(abstract))

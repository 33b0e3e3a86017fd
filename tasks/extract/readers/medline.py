"""MEDLINE text: PubMed's .nbib export, and MTI's batch files of UI, TI and AB lines."""

import re
from collections.abc import Iterator

from medgist.shared.article import Labels
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.mesh_labels import known_heading
from medgist.tasks.extract.prose.abstracts import add_abstract, citation_title
from medgist.tasks.extract.prose.fragments import without_tags
from medgist.tasks.extract.syntax.tagged import cut_records, first, parse_tags

_KEY_TAG = re.compile(rb"(PMID|UI|TI|AB) {0,3}-(?: |$)")
_OPENING = re.compile(rb"(?:^|[\r\n])(?:PMID- |UI {1,2}- |TI  - )")
_TEXT_TAG = re.compile(rb"[\r\n](?:(?:TI|AB) {1,2}|OWN |BTI |STAT)- ")
_IDENTIFIERS = frozenset((b"PMID", b"UI"))


def recognizes(head: bytes) -> bool:
    return bool(_OPENING.search(head, 0, 1000) and _TEXT_TAG.search(b"\n" + head))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    seen: set[bytes] = set()
    after_blank = False

    def begins(line: bytes) -> bool:
        """A key tag that comes again begins a record, as does an identifier after a blank line."""
        nonlocal after_blank
        tag = _KEY_TAG.match(line)
        new = bool(tag and (not seen or (after_blank and tag[1] in _IDENTIFIERS) or tag[1] in seen - {b"AB"}))
        after_blank = not line.strip()
        if new:
            seen.clear()
        if tag:
            seen.add(tag[1])
        return new

    return cut_records(feed, begins, limits)


def read(content: bytes, draft: Draft) -> None:
    tags = parse_tags(content, draft.limits)
    draft.identify("pmid", first(tags, "PMID"))
    draft.identify("pmcid", first(tags, "PMC"))
    for identifier in tags["AID"] + tags["LID"]:
        if identifier.endswith("[doi]"):
            draft.identify("doi", identifier)
    if "pmid" not in draft.ids:
        draft.name(first(tags, "UI", "PMID"))
    draft.title = citation_title(without_tags(first(tags, "TI", "BTI"))) or first(tags, "TT")
    draft.journal = first(tags, "JT", "TA", "BTI")
    draft.date = normal_date(first(tags, "DP"))
    for abstract in tags["AB"] or tags["OAB"][:1]:
        add_abstract(draft, without_tags(abstract))
    draft.labels = Labels(mesh=tuple(known_heading(heading, starred=True) for heading in tags["MH"]))

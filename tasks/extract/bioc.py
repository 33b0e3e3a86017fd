"""BioC passages into a draft, whichever syntax they came in."""

from collections.abc import Iterable
from typing import NamedTuple

from medgist.shared.article import SectionClass
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.outline import Outline
from medgist.tasks.extract.prose.abstracts import add_abstract
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.headings import is_apparatus, section_class
from medgist.tasks.extract.prose.wordlist import words

# The values of `section_type` in NCBI's BioC edition of PMC.
_CLASSES: dict[str, SectionClass] = {
    "INTRO": "introduction",
    "METHODS": "methods",
    "RESULTS": "results",
    "DISCUSS": "discussion",
    "CONCL": "conclusions",
    "CASE": "case",
    "APPENDIX": "other",
}
_DROPPED_SECTIONS = words("REF ACK_FUND AUTH_CONT COMP_INT ABBR SUPPL REVIEW_INFO KEYWORD")
_DROPPED_TYPES = words("table table_footnote table_foot footnote footnote_title ref reference references formula")
_IDS = {"article-id_pmid": "pmid", "article-id_pmc": "pmcid", "article-id_doi": "doi", "doi": "doi"}


class Passage(NamedTuple):
    infons: dict[str, str]
    text: str


def read_passages(id: str, passages: Iterable[Passage], draft: Draft) -> None:
    outline = Outline(draft)  # for passages that state no section type
    headings: list[str] = []
    label = last_section = ""
    for infons, text in passages:
        _read_infons(infons, draft)
        type, section = infons.get("type", "").lower(), infons.get("section_type", "").upper()
        level = int(type[-1]) if type.endswith(tuple("123456789")) and "title" in type else 1
        if section in _DROPPED_SECTIONS or type in _DROPPED_TYPES:
            continue
        if section in _CLASSES and section != last_section:
            headings, last_section = headings[: level - 1] if "title" in type else [], section
        if type in ("title", "front", "t") and not draft.title and not draft.sentence_count:
            draft.title = text
        elif "caption" in type or section in ("FIG", "TABLE"):
            draft.add_caption("", [text])
        elif type.startswith("abstract_title"):
            label = text
        elif type in ("abstract", "a") or section == "ABSTRACT":
            add_abstract(draft, text, label)
        elif section not in _CLASSES:
            outline.heading(text, level) if "title" in type or "heading" in type else outline.paragraph(text)
        elif "title" in type:
            headings = [*headings[: level - 1], clean(text)]
        elif not any(map(is_apparatus, headings)):
            both = headings and section_class(headings[0], None) == "results-discussion"
            draft.add("results-discussion" if both else _CLASSES[section], tuple(headings), text)
    if not draft.ids.keys() & {"pmid", "pmcid"} and id.lower() != "unknown":
        draft.name(id)


def _read_infons(infons: dict[str, str], draft: Draft) -> None:
    if infons.get("section_type", "").upper() == "REF" or infons.get("type") == "ref":
        return
    for key in _IDS.keys() & infons:
        draft.identify(_IDS[key], infons[key])
    draft.date = draft.date or normal_date(infons.get("year", ""))
    draft.journal = draft.journal or infons.get("journal", "").partition(";")[0]

"""What a heading says about its section."""

import re
from functools import lru_cache

from medgist.shared.article import SectionClass

NUMBERING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*[.)]?|[IVX]{1,4}[.)]|[A-H][.)])\s*[|:]?\s+")

# The first that fits wins.
_CLASSES: dict[SectionClass, str] = {
    "abstract": r"^(?:structured )?abstract$",
    "results-discussion": r"^(?:\w+ )?(?:results?|findings)\b.{0,20}\bdiscussions?\b",
    "case": r"^(?:the |clinical |(?:report|presentation|description) of (?:\w+ )?)?cases?(?: \d.*|$"
    r"| (?:reports?|presentations?|descriptions?|histor\w+|records?|series|summary|details|vignette|stud(?:y|ies))\b)"
    r"|^(?:patient|clinical) (?:presentation|report|history)$",
    "introduction": r"^(?:general )?(?:intro|introduction|backgr?ound|rationale|motivation)\b"
    r"|^(?:aims?|objectives?|purpose|context)(?: of (?:the|this) \w+)?$",
    "methods": r"^(?:(?:materials?|patients?|subjects?|participants|data|study|design|research|experimental|online|star"
    r"|population|models?|theory|animals|and|detailed|general|statistical|computational)\W+)*method(?:s|ology)?\b"
    r"|^experimental(?: (?:procedures?|sections?|design|details|part|set-?up))?$|^materials?$|^models?$"
    r"|^(?:study|research) design\b|^statistical analys[ie]s$|^implementation$|^(?:patients|subjects) and materials?$",
    "results": r"^(?:main |experimental |experiments and |analysis and )?results?\b|^(?:key |main )?findings$",
    "discussion": r"^(?:general )?discussions?\b|^(?:comment|interpretation)$|^(?:strengths and |study )?limitations\b",
    "conclusions": r"^(?:\w+ and |general |main )?conclu(?:sions?|ding)\b|^(?:final|closing) (?:remarks|considerations)"
    r"|^summary(?: and \w+(?: \w+)?)?$|^(?:outlook|(?:future )?perspectives?|future directions)$",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _CLASSES.items()}
_STATEMENTS = (
    r"funding(?: (?:information|sources?|statement|support))?|financial (?:support|disclosures?)",
    r"funding and .*(?:acknowledg|disclos|interest|support|sponsor|grant|declar|contribut|information|ethic).*",
    r"sources? of (?:funding|support)|grant (?:support|information)|contributors",
    r"(?:credit )?author(?:s'?|'s|ship)? (?:contributions?|disclosures?)(?: statement)?",
    r"(?:\w+ of )?(?:potential )?(?:competing|conflicts? of|conflicting|duality of) (?:financial )?interests?"
    r"(?: statement| disclosures?)?",
    r"declarations?(?: of interests?)?|disclosures?(?: statement)?|disclaimer",
    r"(?:data|code)(?: and \w+)? (?:availability|accessibility|sharing)(?: statement)?",
    r"availability (?:of (?:supporting )?(?:data|materials?)(?: and \w+)?|and requirements)",
    r"consent for publication|ethics approval and consent to participate",
    r"(?:institutional review board|informed consent) statement",
)
_LISTS_AND_NOTES = (
    r"references?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited|further reading",
    r"(?:foot|end)notes|acknowledge?ments?(?: and .*)?|(?:table of )?contents|(?:how to )?cite(?: this \w+)?",
    r"author(?:s'?|'s)? (?:information|details)|contributor information|authors?|(?:author )?affiliations?",
    r"correspondence|orcid(?: ids?)?|publisher's note|open access|copyright|rights and permissions",
    r"(?:list of )?abbreviations(?: used| and acronyms)?|key ?words?(?: \(\d+\))?|mesh terms|publication types",
    r"(?:electronic |online |appendix\W+(?:\w\W+)?)?(?:supplementa(?:ry|l)|supporting)"
    r" (?:materials?|information|data|files?|figures?|tables?)(?: available)?",
    r"additional (?:files?|information|data files?)|reporting summary|about this article|article info",
    r"(?:similar|related) (?:articles|stories|content)|cited by|external links",
    r"(?:provenance and |open )?peer review(?: (?:history|files?|information|reports?|status|process file))?",
    r"pre-publication history",
    r"reviewers?'?s? (?:comments|reports?)(?: .*)?|decision letter|author response",
)
_STATEMENT = re.compile("|".join(_STATEMENTS))
_LIST_OR_NOTE = re.compile("|".join(_LISTS_AND_NOTES))


@lru_cache(maxsize=4096)
def heading_class(heading: str) -> SectionClass | None:
    words = _words(heading)
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(words)), None)


@lru_cache(maxsize=4096)
def is_apparatus(heading: str, parent: SectionClass | None = None) -> bool:
    """Whether the section is about the article rather than part of it: references, thanks, funding and the like."""
    if parent == "results" and len(heading.split()) == 1:
        return False  # there, "Disclosure" or "Funding" is what was studied
    return is_statement(heading) or bool(_LIST_OR_NOTE.fullmatch(_words(heading)))


def is_statement(heading: str) -> bool:
    """Whether the section is a declaration: of funding, interests, contributions, consent or the data's whereabouts."""
    return bool(_STATEMENT.fullmatch(_words(heading)))


def section_class(heading: str, parent: SectionClass | None) -> SectionClass:
    """A subsection has its parent's class, unless that says nothing or the subsection concludes a discussion."""
    own = heading_class(heading) if heading else None
    if parent in (None, "other", "untitled"):
        return own or ("other" if heading else parent or "untitled")
    assert parent
    concludes = own == "conclusions" and parent in ("discussion", "results-discussion")
    return "conclusions" if concludes else parent


def _words(heading: str) -> str:
    heading = heading[:200]
    number = NUMBERING.match(heading)
    return heading[number.end() if number else 0 :].lower().replace("&", "and").replace("’", "'").strip(" .:")

"""What PubMed saves as "Abstract (text)": numbered citations in paragraphs, each ending with its PMID."""

import re
from collections.abc import Iterator

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.prose.abstracts import add_abstract, citation_title
from medgist.tasks.extract.syntax.encoding import decode
from medgist.tasks.extract.syntax.tagged import cut_records

_OPENING = re.compile(rb"\s*\d{1,5}\. [^\r\n]{0,200}?[. ](?:\r?\n)?(?:19|20)\d\d\b")
_LAST_LINE = re.compile(rb"(?:^|[\r\n])PMID: \d+(?: +\[[^\r\n]*)?\s*?(?:[\r\n]|$)")
_NUMBER = re.compile(rb"\d{1,5}\. ")
_IDENTIFIER = re.compile(r"^(DOI|PMCID|PMID): (\S+)", re.M)
_NOTE = re.compile(
    r"RETRACTED ARTICLE|\[Article in |Author information:|Collaborators:|In: |©|Copyright|\(c\) |Publisher:"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Expression of concern) (?:in|on|of|for|from)\b"
)


def recognizes(head: bytes) -> bool:
    return bool(_OPENING.match(head) and _LAST_LINE.search(head))


def cut(feed: Feed, limits: Limits) -> Iterator[bytes | MedgistError]:
    ended = True

    def begins(line: bytes) -> bool:
        nonlocal ended
        new = ended and bool(_NUMBER.match(line))
        ended = (ended and not new) or bool(_LAST_LINE.match(line))
        return new

    return cut_records(feed, begins, limits)


def read(content: bytes, draft: Draft) -> None:
    text = decode(content)
    for kind, value in _IDENTIFIER.findall(text):
        draft.identify(kind.lower(), value)
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\s*\n", _IDENTIFIER.split(text)[0]))
    source, *rest = (paragraph for paragraph in paragraphs if paragraph and not _NOTE.match(paragraph))
    draft.journal = source.partition(". ")[2].partition(". ")[0]
    draft.date = normal_date(source.partition(". ")[2])
    draft.title = citation_title(rest[0]) if rest else ""
    for paragraph in rest[2:]:  # the authors follow the title
        add_abstract(draft, paragraph)

"""What a page says about itself: Highwire (`citation_…`), Dublin Core and Open Graph tags, and its headline."""

import re
import unicodedata

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.identifiers import normal_date
from medgist.tasks.extract.prose.cleaning import clean
from medgist.tasks.extract.prose.fragments import without_tags
from medgist.tasks.extract.syntax.xml import Element, plain_text

_SITE_NAME = re.compile(r" +(?:[|•·»]|::) +| [–—-] (?=(?:\S+ ){0,3}\S+$)")
_BARRIER = re.compile(
    r"\W*(?:(?:error )?[45]\d\d(?: -)?(?: error| forbidden| not found| bad gateway| service \w+ ?\w*)?"
    r"|(?:page )?not found|access denied|just a moment|attention required|are you a robot"
    r"|checking your browser.*|too many requests)\W*",
    re.I,
)


class Metadata:
    def __init__(self, page: Element) -> None:
        self._tags: dict[str, str] = {}
        for tag in page.iter("meta"):
            if content := (tag.get("content") or "").strip():
                self._tags.setdefault((tag.get("name") or tag.get("property") or "").lower(), content)
        self._headlines = [text for headline in page.iter("h1") if (text := clean(plain_text(headline)))]
        self._window_title = clean(plain_text(page.find(".//title")))
        self._address = next(iter(page.xpath("//link[@rel='canonical']/@href")), "")

    @property
    def abstract(self) -> str:
        return without_tags(self._first("citation_abstract", "dcterms.abstract"))

    @property
    def is_scholarly(self) -> bool:
        return "citation_title" in self._tags

    def fill(self, draft: Draft) -> None:
        draft.title = self._title()
        draft.identify("pmid", self._first("citation_pmid"))
        draft.identify("doi", self._first("citation_doi", "prism.doi", "dc.identifier"))
        draft.journal = self._first("citation_journal_title", "prism.publicationname", "og:site_name")
        dates = ("citation_publication_date", "citation_date", "article:published_time", "dc.date", "date")
        draft.date = normal_date(self._first(*dates).replace("T", " ", 1))
        address = str(self._address or self._first("og:url"))
        draft.url = address if address.startswith(("http://", "https://")) else ""

    def is_barrier(self, sentences: int) -> bool:
        """Whether an error page or a robot check was saved in place of the article."""
        return sentences < 10 and bool(_BARRIER.fullmatch(self._title()))

    def _title(self) -> str:
        """The headline that the page's stated title repeats; a site often has its own name in an `h1` too."""
        stated = [clean(without_tags(self._first(name))) for name in ("citation_title", "og:title", "dc.title")]
        stated = [title for title in (*stated, self._window_title) if title]
        for title in stated:
            repeated = [line for line in self._headlines if _letters(line) in _letters(title)]
            if repeated and len(best := max(repeated, key=len)) >= len(_without_site(title)) / 2:
                return best
        if self._first("citation_title", "og:title") or not self._headlines:
            return _without_site(stated[0]) if stated else ""
        longest = max(self._headlines[:3], key=len)
        return longest if not stated or len(longest.split()) > 2 else _without_site(stated[0])

    def _first(self, *names: str) -> str:
        return next((self._tags[name] for name in names if name in self._tags), "")


def _without_site(title: str) -> str:
    return max(_SITE_NAME.split(title[:2000]), key=len)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text[:2000]).lower()))

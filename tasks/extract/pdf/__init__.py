"""A PDF's article. Glyphs become runs, runs lines, lines paragraphs, and paragraphs get their roles."""

import re

from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.pdf.furniture import without_furniture
from medgist.tasks.extract.pdf.glyphs import read_runs
from medgist.tasks.extract.pdf.lines import lines_of
from medgist.tasks.extract.pdf.paragraphs import Body, paragraphs_of
from medgist.tasks.extract.pdf.roles import find_title, with_roles
from medgist.tasks.extract.pdf.story import tell
from medgist.tasks.extract.prose.spelling import Speller

_OWN_DOI = re.compile(r"(?i)(?:doi:? ?|doi\.org/)(10\.\d{4,9}/\S*\d\w*)")


def read_pdf(content: bytes, draft: Draft) -> None:
    stated_title, runs = read_runs(content, draft.limits)
    pages = [lines_of(page) for page in runs]
    # A first page may cite other DOIs, so one is taken only if it is alone or the commonest of the first pages.
    dois = [found for page in pages[:3] for line in page for found in _OWN_DOI.findall(line.text)]
    first_page = [found for line in pages[0] for found in _OWN_DOI.findall(line.text)]
    if first_page and (len(set(first_page)) == 1 or max(map(dois.count, first_page)) > 1):
        draft.identify("doi", max(first_page, key=dois.count))
    pages = without_furniture(pages)
    body = Body.of(pages)
    speller = Speller(line.text for page in pages for line in page)
    paragraphs = [paragraph for number, page in enumerate(pages) for paragraph in paragraphs_of(page, number, body)]
    title = find_title(paragraphs, stated_title, body)
    draft.title = speller.joined(line.text for paragraph in title for line in paragraph.lines)
    tell(with_roles([paragraph for paragraph in paragraphs if paragraph not in title], body), body, speller, draft)

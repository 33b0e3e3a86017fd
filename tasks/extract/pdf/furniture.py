"""Cover sheets, running heads, footers and page numbers."""

import re
from collections import Counter

from medgist.tasks.extract.pdf.lines import Line

_EDGE = 30  # points from a page's first or last baseline
_COVER = re.compile(
    r"This is a PDF file of an|Elsevier has created a COVID-19 resource|Full Terms & Conditions of access"
    r"|Your use of the JSTOR archive|author profiles for this publication"
)
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,5}(?: ?(?:of|/) ?\d{1,4})?\W*", re.I)


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops what comes again, numbers aside, at the same height near the top or the bottom of other pages."""
    if len(pages) > 1 and _COVER.search(" ".join(line.text for line in pages[0])):
        pages = pages[1:]
    edges = [_edge_lines(page) for page in pages]
    counts = Counter(key for lines in edges for key in {key for line in lines for key in _keys(line)})
    least = 2 if len(pages) < 8 else 3
    dropped = {
        line
        for lines in edges
        for line in lines
        if counts[_keys(line)[0]] >= least or _PAGE_NUMBER.fullmatch(line.text)
    }
    kept = [[line for line in page if line not in dropped] for page in pages]
    return kept if any(kept) else pages


def _edge_lines(page: list[Line]) -> list[Line]:
    heights = [line.baseline for line in page]
    top, bottom = min(heights, default=0), max(heights, default=0)
    return [line for line in page if line.baseline < top + _EDGE or line.baseline > bottom - _EDGE]


def _keys(line: Line) -> list[tuple[str, int]]:
    """The line's own key, then those of the heights just beside it."""
    letters = "".join(filter(str.isalpha, line.text))
    return [(letters, round(line.baseline / 3) + step) for step in (0, -1, 1)]

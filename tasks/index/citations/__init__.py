"""Related citations: the indexed citations that are nearest to a text by pmra, with their headings."""

from medgist.tasks.index.citations.identity import Identity
from medgist.tasks.index.citations.pmra import count_terms
from medgist.tasks.index.citations.search import CitationIndex, Neighbours

__all__ = ["CitationIndex", "Identity", "Neighbours", "count_terms"]

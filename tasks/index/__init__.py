"""MeSH indexing: divide an article, send each sub-document down the paths, and merge what they suggest."""

from medgist.tasks.index.division import divide
from medgist.tasks.index.merging import merge
from medgist.tasks.index.paths import index_section
from medgist.tasks.index.records import Candidates, SectionEvidence, SubDocument

__all__ = ["Candidates", "SectionEvidence", "SubDocument", "divide", "index_section", "merge"]

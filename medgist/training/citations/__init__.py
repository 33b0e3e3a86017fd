"""Fetching PubMed and building the related-citations index."""

from medgist.training.citations.build import BuildCounts, build_index
from medgist.training.citations.records import Citation, Deletion, citation_of

__all__ = ["BuildCounts", "Citation", "Deletion", "build_index", "citation_of"]

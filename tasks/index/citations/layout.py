"""The citation index on disk."""

from dataclasses import dataclass

from medgist.shared.arrays import Array
from medgist.shared.store import StoreFormat

FORMAT = StoreFormat("citation-index", 1, "medgist citations build")


@dataclass(frozen=True)
class Tables:
    """One memory-mapped file each. The items of entry i lie from `…_starts[i]` up to `…_starts[i + 1]`."""

    # For each citation.
    pmids: Array
    titles: Array
    lengths: Array
    term_starts: Array
    term_keys: Array  # rising within a citation
    term_counts: Array
    heading_starts: Array
    heading_codes: Array
    heading_major: Array
    # For each term.
    keys: Array  # rising
    frequencies: Array  # the citations that hold it, counted before the postings are capped
    posting_starts: Array
    posting_citations: Array  # by falling impact within a term
    posting_impacts: Array  # eliteness in 255ths


DTYPES = {
    "pmids": "<i8",
    "titles": "<i8",
    "lengths": "<u4",
    "term_starts": "<i8",
    "term_keys": "<u4",
    "term_counts": "u1",
    "heading_starts": "<i8",
    "heading_codes": "<u4",
    "heading_major": "?",
    "keys": "<u4",
    "frequencies": "<u4",
    "posting_starts": "<i8",
    "posting_citations": "<u4",
    "posting_impacts": "u1",
}

"""Building the index in bounded memory, in three passes over scratch files beside it.

1. Log the records in batches, and find the last record of each work.
2. Write the citations that survive, and deal their postings into buckets by term.
3. Sort each bucket, and keep each term's best postings.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from medgist.shared import codec
from medgist.shared.arrays import Array
from medgist.shared.errors import MedgistError
from medgist.shared.store import writing_store
from medgist.tasks.index.citations.layout import DTYPES, FORMAT
from medgist.tasks.index.citations.pmra import eliteness
from medgist.training.citations.records import Citation, Deletion
from medgist.training.citations.spill import Buckets, GrowingArray

# A query never reads further down one term's postings.
POSTINGS_KEPT = 100_000
# These two bound the memory: the records, and the postings, in hand at once.
BATCH = 10_000
PIECE = 1_000_000

WORK = np.dtype([("work", "<i8"), ("place", "<i8")])
# `order` is the term's key and then 255 - impact, so that one sort gives the order of the index.
POSTING = np.dtype([("order", "<u8"), ("citation", "<u4")])
WORK_BUCKETS = 251


@dataclass
class BuildCounts:
    citations: int = 0  # in the index
    superseded: int = 0  # by a later revision or a deletion
    unindexed: int = 0  # left out for lack of a known heading or of words


def build_index(
    records: Iterable[Citation | Deletion],
    folder: Path,
    *,
    details: Mapping[str, object] | None = None,
    report: Callable[[str], None] = lambda step: None,
) -> BuildCounts:
    """Write the index. An earlier one in `folder` stays until the new one is whole."""
    manifest = dict(details or {})
    with writing_store(folder, FORMAT, manifest) as draft, tempfile.TemporaryDirectory(dir=draft.parent) as scratch:
        build = _Build(draft, Path(scratch))
        build.log(records)
        report("Applying revisions and deletions")
        build.write_citations()
        if not build.counts.citations:
            found = f"{build.counts.unindexed} without MeSH headings, {build.counts.superseded} deleted or replaced"
            remedy = "give PubMed XML, MEDLINE text, or JSON records with `mesh`"
            raise MedgistError("bad-request", f"no citation to index ({found}); {remedy}")
        report("Sorting the postings")
        build.write_postings()
        manifest.update(asdict(build.counts))
    return build.counts


class _Build:
    def __init__(self, draft: Path, scratch: Path) -> None:
        self.counts = BuildCounts()
        self._scratch = scratch
        self._tables = {name: GrowingArray(draft / f"{name}.npy", dtype) for name, dtype in DTYPES.items()}
        for name in ("term_starts", "heading_starts", "posting_starts"):
            self._tables[name].append(np.zeros(1))
        self._works = Buckets(scratch / "works", WORK)
        self._postings = Buckets(scratch / "postings", POSTING)
        self._batches: list[Path] = []
        self._logged = 0
        self._terms_logged = 0

    def log(self, records: Iterable[Citation | Deletion]) -> None:
        stream = iter(records)
        while batch := list(islice(stream, BATCH)):
            works = np.array([(record.work, place) for place, record in enumerate(batch, self._logged)], WORK)
            self._works.add(works, works["work"] % WORK_BUCKETS)
            citations = [record if isinstance(record, Citation) else None for record in batch]
            self._batches.append(self._scratch / f"batch-{len(self._batches)}")
            self._batches[-1].write_bytes(codec.encode(citations))
            self._logged += len(batch)
            self._terms_logged += sum(len(citation.keys) for citation in citations if citation)

    def write_citations(self) -> None:
        for batch in self._survivors():
            if batch:
                self._write_batch(batch)

    def write_postings(self) -> None:
        for pieces in self._postings.drain(PIECE):
            kept = np.empty(0, POSTING)
            dropped = np.empty(0, np.int64)  # for each term of `kept`
            keys = np.empty(0, np.uint64)
            for piece in pieces:
                kept = np.concatenate([kept, piece])
                kept = kept[np.argsort(kept["order"], kind="stable")]
                earlier_keys, earlier_dropped = keys, dropped
                keys, starts, sizes = np.unique(kept["order"] >> 8, return_index=True, return_counts=True)
                kept = kept[np.arange(len(kept)) - np.repeat(starts, sizes) < POSTINGS_KEPT]
                dropped = np.maximum(sizes - POSTINGS_KEPT, 0)
                sizes = sizes - dropped
                dropped[np.searchsorted(keys, earlier_keys)] += earlier_dropped
            self._append(
                keys=keys,
                frequencies=sizes + dropped,
                posting_starts=self._tables["posting_citations"].length + np.cumsum(sizes),
                posting_citations=kept["citation"],
                posting_impacts=255 - (kept["order"] & 255),
            )

    def _survivors(self) -> Iterator[list[Citation]]:
        is_last = np.zeros(self._logged, bool)
        for pieces in self._works.drain(PIECE):
            works = np.concatenate(list(pieces))[::-1]
            is_last[works["place"][np.unique(works["work"], return_index=True)[1]]] = True
        for number, path in enumerate(self._batches):
            logged = codec.decode(path.read_bytes(), list[Citation | None])
            path.unlink()
            flags = is_last[number * BATCH : (number + 1) * BATCH].tolist()
            latest = [citation for citation, last in zip(logged, flags, strict=True) if citation and last]
            usable = [citation for citation in latest if len(citation.codes) and len(citation.keys)]
            self.counts.superseded += sum(citation is not None for citation in logged) - len(latest)
            self.counts.unindexed += len(latest) - len(usable)
            yield usable

    def _write_batch(self, batch: list[Citation]) -> None:
        sizes = np.array([len(citation.keys) for citation in batch])
        keys = np.concatenate([citation.keys for citation in batch])
        counts = np.concatenate([citation.counts for citation in batch])
        owners = np.repeat(np.arange(len(batch)), sizes)
        lengths = np.bincount(owners, counts)
        self._append(
            pmids=np.array([max(citation.work, 0) for citation in batch]),
            titles=np.array([citation.title for citation in batch]),
            lengths=lengths,
            term_starts=self._tables["term_keys"].length + np.cumsum(sizes),
            term_keys=keys,
            term_counts=counts,
            heading_starts=self._tables["heading_codes"].length + np.cumsum([len(each.codes) for each in batch]),
            heading_codes=np.concatenate([citation.codes for citation in batch]),
            heading_major=np.concatenate([citation.major for citation in batch]),
        )
        impacts = np.maximum(np.rint(255 * eliteness(counts, lengths[owners])), 1).astype(np.uint64)
        postings = np.empty(len(keys), POSTING)
        postings["order"] = keys.astype(np.uint64) << 8 | (255 - impacts)
        postings["citation"] = owners + self.counts.citations
        # Keys are hashes, so equal ranges of them hold about equally many postings.
        bucket_count = min(self._terms_logged // PIECE + 1, 1 << 16)
        self._postings.add(postings, keys.astype(np.uint64) * bucket_count >> 32)
        self.counts.citations += len(batch)

    def _append(self, **arrays: Array) -> None:
        for name, values in arrays.items():
            self._tables[name].append(values)

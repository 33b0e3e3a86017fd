"""The related-citations index at the size of the training citations and at multiples of it. Writes docs/citations.md.

python -m benchmarks.citations [--times 10 40] [--data FOLDER]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.harness import DATA, ROOT, hardware, markdown_table, write_between_markers
from medgist.shared import codec
from medgist.shared.arrays import Array
from medgist.shared.settings import Limits, ModelSettings
from medgist.tasks.index.citations import CitationIndex, Identity
from medgist.tasks.index.citations.pmra import eliteness, idf
from medgist.tasks.index.citations.search import LONGEST_QUERY, NEIGHBOURS, POSTINGS_READ
from medgist.tasks.resources import Resources
from medgist.training.citations import Citation, build_index
from medgist.training.citations.reading import read_records

MEDLINE = 30_000_000
REPLACED_SHARE = 0.3
CHECKED_QUERIES = 100
CHUNK = 20_000


@dataclass(frozen=True)
class Figures:
    citations: int
    build_seconds: float
    peak_megabytes: float
    megabytes: float
    query_seconds: float
    postings_read: int
    recall: float


def grown(real: list[Citation], times: int) -> Iterator[Citation]:
    """The real citations, then altered copies: the vocabulary grows, and common words stay as common as they are.

    In a copy, each word that only one citation has is a new one, and some of the others are drawn from the corpus.
    """
    yield from real
    random = np.random.default_rng(0)
    corpus = np.concatenate([citation.keys for citation in real])
    distinct, frequencies = np.unique(corpus, return_counts=True)
    is_rare = np.isin(corpus, distinct[frequencies == 1])
    starts = np.cumsum([0, *(len(citation.keys) for citation in real)])
    for copy in range(1, times):
        keys = np.where(is_rare, corpus ^ random.integers(2**32, dtype=np.uint32), corpus)
        keys = np.where(random.random(len(keys), np.float32) < REPLACED_SHARE, random.permutation(keys), keys)
        for citation, (start, end) in zip(real, pairwise(starts), strict=True):
            own, places = np.unique(keys[start:end], return_index=True)
            work = citation.work + copy * 10**9
            yield Citation(work, work, own, citation.counts[places], citation.codes, citation.major)


def timed_build(real: Path, times: int, folder: Path) -> tuple[float, float]:
    """CPU seconds, with the making of the copies, and the process's peak of memory in megabytes."""
    citations = codec.decode(real.read_bytes(), list[Citation])
    start = time.process_time()
    build_index(grown(citations, times), folder)
    unit = 1 if sys.platform == "darwin" else 1024
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def lowest_true_similarities(folder: Path, queries: list[Citation]) -> Array:
    """For each query, the similarity of its last true neighbour, by scoring every citation."""
    tables = {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}
    size = len(tables["pmids"])
    keys = np.intersect1d(np.concatenate([query.keys for query in queries]), tables["keys"])
    weights = np.zeros((len(keys) + 1, len(queries)))  # the last row stands for all other terms
    for column, query in enumerate(queries):
        _, rows, own = np.intersect1d(keys, query.keys, return_indices=True)
        weights[rows, column] = eliteness(query.counts[own], min(query.counts.sum(), LONGEST_QUERY))
    weights[:-1] *= idf(tables["frequencies"][np.searchsorted(tables["keys"], keys)], size)[:, None]
    best = np.zeros((NEIGHBOURS, len(queries)))
    for first in range(0, size, CHUNK):
        starts = tables["term_starts"][first : first + CHUNK + 1]
        theirs, counts = (tables[name][starts[0] : starts[-1]] for name in ("term_keys", "term_counts"))
        rows = np.searchsorted(keys, theirs)
        rows[np.append(keys, 0)[rows] != theirs] = len(keys)
        elite = eliteness(counts, np.repeat(tables["lengths"][first : first + CHUNK], np.diff(starts)))
        similarities = csr_array((elite, rows, starts - starts[0]), (len(starts) - 1, len(weights))) @ weights
        best = np.partition(np.vstack([best, similarities]), -NEIGHBOURS, axis=0)[-NEIGHBOURS:]
    return best.min(axis=0)


def measure(real: Path, times: int, queries: list[Citation], folder: Path) -> Figures:
    # A process of its own, whose peak of memory is this build's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        build_seconds, peak = pool.submit(timed_build, real, times, folder).result()
    index = CitationIndex.open(folder)
    start = time.process_time()
    found = [index.nearest(each.keys, each.counts, Identity(each.work, each.title, each.keys)) for each in queries]
    query_seconds = (time.process_time() - start) / len(queries)
    lowest = lowest_true_similarities(folder, queries[:CHECKED_QUERIES])
    hits = [(near.similarities >= least * (1 - 1e-9)).sum() for near, least in zip(found, lowest, strict=False)]
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    recall = float(np.mean(hits)) / NEIGHBOURS
    return Figures(len(index), build_seconds, peak, megabytes, query_seconds, index.postings_read, recall)


def report(figures: list[Figures], read_seconds: float) -> str:
    """`read_seconds` is for one citation. The projection scales the largest index."""
    rows = [
        [
            f"{each.citations:,}",
            f"{read_seconds * each.citations:,.0f} s" + ("" if each is figures[0] else " (scaled)"),
            f"{each.build_seconds:.0f} s",
            f"{each.peak_megabytes:.0f} MB",
            f"{each.megabytes:,.0f} MB",
            f"{1000 * each.query_seconds:.1f} ms",
            f"{each.recall:.1%}",
        ]
        for each in figures
    ]
    largest = figures[-1]
    scale = MEDLINE / largest.citations
    rows.append(
        [
            f"{MEDLINE:,} (projected)",
            f"{read_seconds * MEDLINE / 3600:.1f} h",
            f"{largest.build_seconds * scale / 60:.0f} min",
            "",
            f"{largest.megabytes * scale / 1000:.0f} GB at most",
            f"{1000 * largest.query_seconds * POSTINGS_READ[1] / largest.postings_read:.0f} ms",
            "",
        ]
    )
    header = ["Citations", "Reading", "Building", "Peak memory", "Size", "A query", "True neighbours found"]
    return f"{markdown_table(header, rows)}\n\nCPU time on one core. Measured on {hardware()}."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.citations", description=__doc__)
    parser.add_argument("--times", type=int, nargs="+", default=[10, 40], help="the multiples to build")
    parser.add_argument("--data", type=Path, default=DATA)
    arguments = parser.parse_args()
    resources = Resources(ModelSettings(), Limits())

    def read(pattern: str) -> list[Citation]:
        records = read_records(sorted(arguments.data.glob(pattern)), resources)
        return [record for record in records if isinstance(record, Citation)]

    start = time.process_time()
    if not (citations := read("medline/citations-*.jsonl.gz")):
        parser.error(f"{arguments.data} holds no medline/citations-*.jsonl.gz; name the corpora's folder with --data")
    read_seconds = (time.process_time() - start) / len(citations)
    queries = read("medline/dev.jsonl.gz")
    with tempfile.TemporaryDirectory() as scratch:
        real = Path(scratch, "citations")
        real.write_bytes(codec.encode(citations))
        figures = [measure(real, times, queries, Path(scratch, "index")) for times in sorted({1, *arguments.times})]
    print(text := report(figures, read_seconds))
    write_between_markers(ROOT / "docs/citations.md", "bench", text)


if __name__ == "__main__":
    main()

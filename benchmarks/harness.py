"""What the benchmarks share: the corpora, running a tool, and a row of the table.

Nothing here imports numpy or the models: pages that this process shared with a worker would flatter the worker's PSS.
"""

import gzip
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared/data"
MEDGIST = str(Path(sys.executable).with_name("medgist"))
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")

Record = dict[str, Any]


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    theirs: str
    result: str
    target: str = ""
    holds: bool = True


@dataclass(frozen=True)
class Timed:
    seconds: float  # of CPU, for one article
    answers: list[Any]


@dataclass(frozen=True)
class Corpora:
    data: Path
    scratch: Path
    sample: int | None = None  # so many articles of each corpus; None for all

    def read(self, name: str) -> list[Record]:
        with gzip.open(self.data / f"{name}.jsonl.gz") as lines:
            records = [json.loads(line) for line in lines]
        return records[:: max(len(records) // self.sample, 1)][: self.sample] if self.sample else records

    @cached_property
    def full_texts(self) -> list[Record]:
        return self.read("fulltext/dev")

    @cached_property
    def warm_up(self) -> list[Record]:
        """A training article, and so none of those that are timed."""
        return self.first_of("fulltext/train-00")

    def first_of(self, name: str) -> list[Record]:
        with gzip.open(self.data / f"{name}.jsonl.gz") as lines:
            return [json.loads(next(lines))]

    @cached_property
    def xml_files(self) -> list[Path]:
        folder = self.scratch / "articles"
        folder.mkdir()
        paths = [folder / f"{number:04}.xml" for number in range(len(self.full_texts))]
        for path, record in zip(paths, self.full_texts, strict=True):
            path.write_text(record["content"], encoding="utf-8")
        return paths

    @cached_property
    def by_size(self) -> list[Path]:
        return sorted(self.xml_files, key=lambda path: path.stat().st_size)


def clean_environment() -> None:
    """For every process started from here: default settings, one thread, and bytecode cached as in any installation."""
    for name in [name for name in os.environ if name.startswith(("MEDGIST_", "PYTHONDONTWRITEBYTECODE"))]:
        del os.environ[name]
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))


def output_of(command: Sequence[object], given: str = "", cores: int | None = None, **variables: str) -> str:
    """Run a command to its end, on the first so many cores where the system can pin it."""

    def pin() -> None:
        if cores and hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    words = list(map(str, command))
    done = subprocess.run(
        words,
        input=given,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=os.environ | variables,
        preexec_fn=pin,
    )
    if done.returncode:
        raise RuntimeError(f"`{' '.join(words)[:200]}` ended with status {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


def wall_seconds(command: Sequence[object], cores: int | None = None) -> float:
    start = time.perf_counter()
    output_of(command, cores=cores)
    return time.perf_counter() - start


def run_tool(command: Sequence[object], timed: list[Any], warm_up: list[Any], **variables: str) -> Timed:
    """Time a tool that calls `timing.time_tool`, in a fresh process on one core."""
    output = output_of(command, json.dumps({"warm_up": warm_up, "timed": timed}), cores=1, **variables)
    answer = json.loads(output.rstrip().rpartition("\n")[2])
    return Timed(answer["seconds"] / len(timed), answer["answers"])


def hardware() -> str:
    cpu = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        names = (line.partition(":")[2] for line in info.read_text().splitlines() if line.startswith("model name"))
        cpu = next(names, cpu).strip()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return f"{os.cpu_count()} cores of {cpu}, {memory:.0f} GB, {platform.system()}, Python {platform.python_version()}"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))


def write_between_markers(page: Path, name: str, text: str) -> None:
    start, end = f"<!-- {name}: start -->", f"<!-- {name}: end -->"
    before, found, rest = page.read_text(encoding="utf-8").partition(start)
    if not found or end not in rest:
        raise RuntimeError(f"{page} lacks the lines {start} and {end}; put them where the table belongs")
    page.write_text(f"{before}{start}\n{text}\n{rest[rest.index(end) :]}", encoding="utf-8")

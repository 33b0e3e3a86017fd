"""Measure the reading of inputs: `python -m benchmarks.inputs`. The status is 1 if a figure falls short.

Each measurement runs in a process of its own, so that its peak memory is its own. Times are CPU times.
"""

import argparse
import gzip
import io
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract import extract, unpack

ROOT = Path(__file__).resolve().parents[1]
SENTENCE = b"Aspirin was given to the patients. "
MOST_SECONDS, MOST_MEGABYTES = 2, 500


class Reading(NamedTuple):
    articles: int
    errors: list[str]  # their codes
    seconds: float
    megabytes: float


class Row(NamedTuple):
    work: str
    figure: str
    holds: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="the public corpora")
    parser.add_argument("--read", type=Path, help="read this one file, and print what that took")
    parser.add_argument("--message", action="store_true", help="with --read: hold the limits of a queue message")
    arguments = parser.parse_args()
    if arguments.read:
        print(json.dumps(read(arguments.read, arguments.message)))
        return
    if not arguments.data.is_dir():
        parser.error(f"the public corpora are not in {arguments.data}; name their folder with --data")
    print("| Work | Result |\n|---|---|")
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "input")
        for part in (corpora, streaming, growth, refusals):
            for row in part(arguments.data, scratch):
                print(f"| {row.work} | {row.figure}{'' if row.holds else ' (SHORT)'} |", flush=True)
                holds &= row.holds
    sys.exit(not holds)


def read(path: Path, message: bool) -> Reading:
    limits, articles, errors = Limits(), 0, []
    start = time.process_time()
    with path.open("rb") as stream:
        for item in unpack(stream, path.name, limits, message=message):
            try:
                if isinstance(item, MedgistError):
                    raise item
                articles += 1
                if not (message and articles > 1):  # the dispatcher only counts a batch; the workers parse it
                    extract(item, limits)
            except MedgistError as error:
                errors.append(error.code)
    return Reading(articles, errors, time.process_time() - start, peak_megabytes())


def peak_megabytes() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, getrusage would count the memory of the parent before the exec.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def measure(path: Path, *flags: str) -> Reading:
    command = [sys.executable, "-m", "benchmarks.inputs", "--read", str(path), *flags]
    return Reading(*json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout))


def corpora(data: Path, _scratch: Path) -> Iterator[Row]:
    for corpus in ("fulltext", "research"):
        readings = [measure(path) for path in sorted(data.glob(f"{corpus}/*.jsonl.gz"))]
        count, errors = sum(one.articles for one in readings), sum(len(one.errors) for one in readings)
        each = 1000 * sum(one.seconds for one in readings) / count
        yield Row(f"`{corpus}`: {count:,} JATS articles", f"{each:.1f} ms each, {errors} errors", not errors)


def streaming(data: Path, scratch: Path) -> Iterator[Row]:
    """The real records of a PubMed update file, repeated."""
    source = gzip.decompress((data / "formats/pubmed-update.xml.gz").read_bytes())
    records = re.findall(rb"<PubmedArticle>.*?</PubmedArticle>", source, re.S)
    peaks = []
    for count in (3_000, 30_000):
        with gzip.open(scratch, "wb", compresslevel=1) as file:
            file.write(b"<PubmedArticleSet>")
            file.writelines(records[number % len(records)] for number in range(count))
            file.write(b"</PubmedArticleSet>")
        reading = measure(scratch)
        peaks.append(reading.megabytes)
        holds = (reading.articles, reading.errors) == (count, []) and peaks[-1] < 1.2 * peaks[0]
        yield Row(f"{count:,} PubMed citations, gzipped", f"{reading.seconds:.1f} s, {peaks[-1]:.0f} MB", holds)


def growth(data: Path, _scratch: Path) -> Iterator[Row]:
    """The body of the median article, repeated."""
    with gzip.open(data / "fulltext/dev.jsonl.gz") as lines:
        articles = sorted((json.loads(line)["content"].encode() for line in lines), key=len)
    median = articles[len(articles) // 2]
    body = median.partition(b"<body>")[2].partition(b"</body>")[0]
    usual = least_time(jats(body))
    for factor in (2, 5, 10):
        ratio = least_time(jats(body * factor)) / usual
        yield Row(f"An article {factor} times as long", f"{ratio:.1f} times the time", ratio <= 1.2 * factor)


def least_time(content: bytes) -> float:
    limits, times = Limits(), []
    for _ in range(20):
        start = time.process_time()
        for item in unpack(io.BytesIO(content), "article", limits):
            assert not isinstance(item, MedgistError)
            extract(item, limits)
        times.append(time.process_time() - start)
    return min(times)


def jats(body: bytes, doctype: bytes = b"") -> bytes:
    return doctype + b"<article><front><article-meta/></front><body>" + body + b"</body></article>"


def zipped(name: str, content: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def gzipped(content: bytes, times: int) -> bytes:
    file = io.BytesIO()
    with gzip.open(file, "wb", compresslevel=1) as packed:
        packed.writelines([content] * times)
    return file.getvalue()


ENTITIES = b"".join(b'<!ENTITY e%d "%b">' % (level + 1, b"&e%d;" % level * 10) for level in range(12))
OVERSIZED: dict[str, Callable[[], bytes]] = {
    "60 MB of text": lambda: SENTENCE * 1_700_000,
    "49 MB of text in one paragraph": lambda: SENTENCE * 1_400_000,
    "49 MB of text in a JSON record": lambda: b'{"text": "%b"}' % (SENTENCE * 1_400_000),
    "49 MB of text in a web page": lambda: b"<html><body><p>" + SENTENCE * 1_400_000,
    "20,001 sentences of JATS": lambda: jats(b"<p>%b</p>" % SENTENCE * 20_001),
    "4 million JATS paragraphs": lambda: jats(b"<p>No.</p>" * 4_000_000),
    "XML nested 100,000 deep": lambda: jats(b"<sec>" * 100_000 + b"</sec>" * 100_000),
    "JSON nested 100,000 deep": lambda: b'{"meta":' * 100_000 + b"1" + b"}" * 100_000,
    "Entities that expand to 3 TB": lambda: jats(b"&e12;", b'<!DOCTYPE article [<!ENTITY e0 "tea">%b]>' % ENTITIES),
    "A Word file that unpacks to 100 MB": lambda: zipped("word/document.xml", SENTENCE * 2_900_000),
    "A message that unpacks to 2 GB of spaces": lambda: gzip.compress(b" " * 50_000_000) * 40,
    "A message that unpacks to 1.2 GB of records": lambda: gzipped(b'{"text": "%b"}\n' % (SENTENCE * 3_000), 11_500),
    "A message of 150,000 articles": lambda: b'{"text": "Tea."}\n' * 150_000,
}


def refusals(_data: Path, scratch: Path) -> Iterator[Row]:
    for name, make in OVERSIZED.items():
        scratch.write_bytes(make())
        reading = measure(scratch, "--message")
        holds = (
            reading.errors == ["too-large"] and reading.seconds < MOST_SECONDS and reading.megabytes < MOST_MEGABYTES
        )
        yield Row(name, f"refused in {reading.seconds:.2f} s, {reading.megabytes:.0f} MB", holds)


if __name__ == "__main__":
    main()

"""An article of ten times the usual length: ten different articles of middling size, joined into one.

Run as a module, it is the tool that reports the memory which each article takes.
"""

import sys
from collections.abc import Iterator
from statistics import mean

from lxml import etree

from benchmarks.harness import Corpora, Row, run_tool
from benchmarks.timing import time_tool

JOINED = 10
GROUPS = 5
MOST_TIMES = 12


def rows(corpora: Corpora) -> Iterator[Row]:
    groups = min(GROUPS, len(corpora.by_size) // JOINED)
    first = (len(corpora.by_size) - groups * JOINED) // 2
    usual = [path.read_text(encoding="utf-8") for path in corpora.by_size[first : first + groups * JOINED]]
    long = [_joined(usual[group::groups]) for group in range(groups)]
    warm_up = [record["content"] for record in corpora.warm_up]
    seconds, megabytes = [], []
    for texts in (usual, long):
        seconds.append(run_tool([sys.executable, "-m", "benchmarks.ours", "process"], texts, warm_up).seconds)
        megabytes.append(mean(run_tool([sys.executable, "-m", __name__], texts, warm_up).answers) / 1e6)
    time, memory = seconds[1] / seconds[0], megabytes[1] / megabytes[0]
    yield Row(
        "An article of ten times the usual length",
        f"{1000 * seconds[1]:.0f} ms, {megabytes[1]:.1f} MB",
        f"A usual one: {1000 * seconds[0]:.1f} ms, {megabytes[0]:.1f} MB",
        f"{time:.1f} × the time, {memory:.1f} × the memory",
        f"{MOST_TIMES} × or less",
        max(time, memory) <= MOST_TIMES,
    )


def _joined(texts: list[str]) -> str:
    """Each part of the others goes into the same part of the first: abstract, body, references and figures."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    whole, *others = (etree.fromstring(text.encode(), parser) for text in texts)
    for other in others:
        for path in ("front/article-meta/abstract", "body", "back", "floats-group"):
            if (part := other.find(path)) is None:
                continue
            if (home := whole.find(path)) is None:
                whole.append(part)
            else:
                home.extend(list(part))
    return etree.tostring(whole.getroottree(), encoding="unicode")


def main() -> None:
    import tracemalloc

    from benchmarks.ours import answer, request_for

    request = request_for("process")

    def peak_bytes(text: str) -> int:
        tracemalloc.start()
        answer([text], request)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    time_tool(lambda texts: list(map(peak_bytes, texts)))


if __name__ == "__main__":
    main()

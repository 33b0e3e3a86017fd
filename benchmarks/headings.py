"""Headings of abstracts beside Annif's."""

import json
import sys
from collections.abc import Iterator
from statistics import mean

from benchmarks.harness import Corpora, Record, Row, Timed, run_tool
from benchmarks.peers import setup

SPEEDUP = 4
TURNS = 3  # each tool's best counts: a turn lasts only seconds, and a shared host can slow it by half


def rows(corpora: Corpora) -> Iterator[Row]:
    records = corpora.read("medline/dev")
    timed, warm_up = abstracts(records), abstracts(corpora.first_of("medline/citations-02"))
    turns = [(time_annif(corpora, timed, warm_up), _time_ours(timed, warm_up)) for _ in range(TURNS)]
    annif, ours = (min(times, key=lambda each: each.seconds) for times in zip(*turns, strict=True))
    our_f1 = micro_f1(listed(ours.answers, recommended=True), records)
    speedup = annif.seconds / ours.seconds
    yield Row(
        "Headings of an abstract, one core",
        _figures(ours.seconds, f2(listed(ours.answers), records), our_f1),
        "Annif: " + annif_figures(annif, records),
        f"{speedup:.1f} × as fast",
        f"{SPEEDUP} × or more",
        speedup >= SPEEDUP,
    )


def abstracts(records: list[Record]) -> list[Record]:
    return [{name: record[name] for name in ("id", "title", "abstract")} for record in records]


def _time_ours(timed: list[Record], warm_up: list[Record]) -> Timed:
    command = [sys.executable, "-m", "benchmarks.ours", "index"]
    return run_tool(command, [*map(json.dumps, timed)], [*map(json.dumps, warm_up)])


def time_annif(corpora: Corpora, timed: list[Record], warm_up: list[Record]) -> Timed:
    setup.prepare_annif(corpora.data)
    return run_tool([setup.python_of("annif"), "-m", "benchmarks.peers.ensemble"], timed, warm_up, **setup.VARIABLES)


def annif_figures(annif: Timed, records: list[Record]) -> str:
    # Annif does not cut its list, so for each measure it gets the threshold that is best on these very articles.
    cuts = [[[ui for ui, score in answer if score >= cut / 100] for answer in annif.answers] for cut in range(100)]
    return _figures(annif.seconds, *(max(measure(cut, records) for cut in cuts) for measure in (f2, micro_f1)))


def listed(results: list[str], recommended: bool = False) -> list[list[str]]:
    headings = (json.loads(result)["headings"] for result in results)
    return [[each["ui"] for each in found if each["recommended"] or not recommended] for found in headings]


def f2(answers: list[list[str]], records: list[Record]) -> float:
    return mean(5 * hits / (given + 4 * wanted) for hits, given, wanted in _overlaps(answers, records))


def micro_f1(answers: list[list[str]], records: list[Record]) -> float:
    hits, given, wanted = map(sum, zip(*_overlaps(answers, records), strict=True))
    return 2 * hits / (given + wanted)


def _overlaps(answers: list[list[str]], records: list[Record]) -> Iterator[tuple[int, int, int]]:
    for answer, record in zip(answers, records, strict=True):
        true = {heading["ui"] for heading in record["mesh"]}
        yield len(true.intersection(answer)), len(answer), len(true)


def _figures(seconds: float, f2: float, micro_f1: float) -> str:
    return f"{1000 * seconds:.1f} ms; F2 {f2:.3f}, micro-F1 {micro_f1:.3f}"

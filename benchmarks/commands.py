"""Whole commands by the wall clock: starting, a second process, and the queue."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from benchmarks.harness import MEDGIST, Corpora, Row, wall_seconds

HELP_TIMES = 1.5
FIRST_SUMMARY_TIMES = 8
SECOND_PROCESS_SPEEDUP = 1.6
QUEUE_SHARE = 0.6


def start_rows(corpora: Corpora) -> Iterator[Row]:
    usual = corpora.by_size[len(corpora.by_size) // 2]
    commands = {
        "numpy": [sys.executable, "-c", "import numpy"],
        "help": [MEDGIST, "--help"],
        "summary": [MEDGIST, "summarize", usual],
    }
    _median_seconds(commands, turns=1)  # writes the bytecode, as an installer does
    seconds = _median_seconds(commands, turns=15)
    for name, work, most in [
        ("help", "`medgist --help`", HELP_TIMES),
        ("summary", "A first summary of a full text, from a cold start", FIRST_SUMMARY_TIMES),
    ]:
        times = seconds[name] / seconds["numpy"]
        ours, theirs = f"{1000 * seconds[name]:.0f} ms", f"`import numpy`: {1000 * seconds['numpy']:.0f} ms"
        yield Row(work, ours, theirs, f"{times:.1f} × the time", f"{most} × or less", times <= most)


def process_rows(corpora: Corpora) -> Iterator[Row]:
    commands = {str(jobs): _command("process", "--jobs", jobs, *corpora.xml_files) for jobs in (1, 2)}
    rates = {name: len(corpora.xml_files) / seconds for name, seconds in _median_seconds(commands).items()}
    speedup = rates["2"] / rates["1"]
    yield Row(
        "Two processes against one, start-up included",
        f"`--jobs 2`: {rates['2']:.0f} full texts a second",
        f"`--jobs 1`: {rates['1']:.0f} a second",
        f"{speedup:.2f} × as fast",
        f"{SECOND_PROCESS_SPEEDUP} × or more",
        speedup >= SECOND_PROCESS_SPEEDUP,
    )


def queue_rows(corpora: Corpora) -> Iterator[Row]:
    """Start-up is the time of the same command on two of the articles, one for each process."""
    files = corpora.xml_files
    verbs = {"run": ("run", "--workers", 2), "process": ("process", "--jobs", 2)}
    commands = {name: _command(*verb, *files) for name, verb in verbs.items()}
    commands |= {f"{name} start": _command(*verb, *corpora.by_size[:2]) for name, verb in verbs.items()}
    seconds = _median_seconds(commands)
    rates = {name: (len(files) - 2) / (seconds[name] - seconds[f"{name} start"]) for name in verbs}
    share = rates["run"] / rates["process"]
    yield Row(
        "Through Celery and Redis, start-up aside",
        f"`run --workers 2`: {rates['run']:.0f} full texts a second, after {seconds['run start']:.1f} s",
        f"`process --jobs 2`: {rates['process']:.0f} a second",
        f"{share:.0%} of the rate",
        f"{QUEUE_SHARE:.0%} or more",
        share >= QUEUE_SHARE,
    )


def _command(*arguments: object) -> list[object]:
    return [MEDGIST, *arguments, "--format", "jsonl"]


def _median_seconds(commands: Mapping[str, Sequence[object]], turns: int = 3) -> dict[str, float]:
    """The commands take turns on two cores, so that a busy moment does not fall on one alone."""
    taken = [{name: wall_seconds(command, cores=2) for name, command in commands.items()} for _ in range(turns)]
    return {name: median(turn[name] for turn in taken) for name in commands}

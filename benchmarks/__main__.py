"""Measure medgist beside its peers. A whole run writes docs/performance.md. The status is 1 if a row falls short."""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.harness import (
    DATA,
    ROOT,
    Corpora,
    Row,
    clean_environment,
    hardware,
    markdown_table,
    write_between_markers,
)

# In the order of the table.
PARTS = {
    "summaries": "summaries:rows",
    "abstracts": "headings:rows",
    "queue": "commands:queue_rows",
    "processes": "commands:process_rows",
    "length": "length:rows",
    "start": "commands:start_rows",
    "memory": "worker_memory:rows",
    "redis": "capacity:rows",
}
SMALLEST_SAMPLE = 10


def main() -> None:
    arguments = _arguments()
    clean_environment()
    names = [name for name in PARTS if name in arguments.parts or not arguments.parts]
    with tempfile.TemporaryDirectory() as scratch:
        corpora = Corpora(arguments.data.resolve(), Path(scratch), arguments.sample)
        # Memory first, before this process has loaded a library whose pages a worker would share with it.
        found = {name: _measure(name, corpora) for name in sorted(names, key=lambda name: name != "memory")}
    rows = [row for name in names for row in found[name]]
    report = _report(rows)
    print(report)
    if not arguments.parts and not arguments.sample:
        write_between_markers(ROOT / "docs/performance.md", "bench", report)
    if short := [row.work for row in rows if not row.holds]:
        sys.exit("Short of the target: " + "; ".join(short))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"these alone: {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, default=DATA, help="the corpora (default: ../shared/data)")
    parser.add_argument("--sample", type=int, metavar="N", help="N articles of each corpus, for a quick look")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"unknown part {unknown[0]!r}; the parts are {', '.join(PARTS)}")
    if arguments.sample is not None and arguments.sample < SMALLEST_SAMPLE:
        parser.error(f"--sample must be at least {SMALLEST_SAMPLE}")
    if not (arguments.data / "fulltext/dev.jsonl.gz").exists():
        parser.error(f"{arguments.data} holds no fulltext/dev.jsonl.gz; name the corpora's folder with --data")
    return arguments


def _measure(name: str, corpora: Corpora) -> list[Row]:
    start = time.monotonic()
    try:
        rows = list(resolve_name(f"benchmarks.{PARTS[name]}")(corpora))
    except Exception:  # the other parts are still worth having
        traceback.print_exc()
        rows = [Row(name, "", "", "failed to run", "to run", holds=False)]
    print(f"{name} ({time.monotonic() - start:.0f} s): {'; '.join(row.result for row in rows)}", file=sys.stderr)
    return rows


def _report(rows: list[Row]) -> str:
    targets = [
        [row.work, row.ours, row.theirs, row.result, row.target, "yes" if row.holds else "**no**"]
        for row in rows
        if row.target
    ]
    figures = [[row.work, row.result, row.ours] for row in rows if not row.target]
    tables = [
        markdown_table(["Work", "medgist", "Beside", "Result", "Target", "Holds"], targets) if targets else "",
        markdown_table(["Capacity", "Result", "From"], figures) if figures else "",
    ]
    return "\n\n".join([*filter(None, tables), f"Measured on {hardware()}."])


if __name__ == "__main__":
    main()

"""`medgist citations`: fetch PubMed, and build the index of related citations."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from medgist.cli.common import paths_argument, progress
from medgist.cli.local import jobs_flag
from medgist.output.text import harmless
from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits, ModelSettings

PUBMED_URL = "https://ftp.ncbi.nlm.nih.gov/pubmed/"
FOLDERS = {"baseline": "baseline", "updates": "updatefiles"}
FAILURES_IN_A_ROW = 3  # then the fault is the server's or the network's, and not one file's


@click.group()
def citations() -> None:
    """Download PubMed and build the related-citations index."""


@citations.command(epilog="PubMed is courtesy of the U.S. National Library of Medicine.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to fill.")
@click.option("--only", type=click.Choice(list(FOLDERS)), help="The yearly baseline alone, or the daily updates.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the newest N files, for a smaller index.")
@click.option("--base-url", default=PUBMED_URL, show_default=True, help="NLM's server, or a mirror of it.")
@click.option("--retry-wait", type=click.IntRange(0), default=15, show_default=True, help="Seconds between attempts.")
def download(out: Path, only: str | None, last: int | None, base_url: str, retry_wait: int) -> None:
    """Fetch PubMed's baseline and update files, and check their checksums.

    Run it again to resume, or to fetch the updates issued since.
    """
    from medgist.training.citations.download import Mirror, outdated_files

    mirror = Mirror(base_url, retry_wait)
    files = mirror.list_files([FOLDERS[only]] if only else FOLDERS.values())
    names = list(files)[-last:] if last else list(files)
    fetched = present = failures_in_a_row = 0
    with _writing_to(out), progress("Files", len(names)) as advance:
        out.mkdir(parents=True, exist_ok=True)
        for name in names:
            try:
                fetched += mirror.fetch(files[name], out / name)
                present += 1
                failures_in_a_row = 0
            except MedgistError as error:
                _say(f"medgist: {error}")
                failures_in_a_row += 1
                if failures_in_a_row == FAILURES_IN_A_ROW:
                    break
            advance()
    _say(f"{out} holds {present:,} of {len(names):,} files; {fetched:,} fetched now.")
    if outdated := outdated_files(out, files):
        _say(f"Delete the files of an earlier year before you build: {outdated[0]} to {outdated[-1]}.")
    sys.exit(0 if present == len(names) else 1)


@citations.command(epilog="A PATH is a file, a folder (read in the order of its names), an archive, or -.")
@paths_argument
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The index's folder.")
@jobs_flag
def build(paths: tuple[str, ...], out: Path, jobs: int) -> None:
    """Build the index from citations that carry MeSH headings. MEDGIST_CITATIONS then names it.

    Give the files in order of issue: a later record replaces an earlier one of its PMID, and a deletion removes it.
    """
    from medgist.tasks.resources import Resources
    from medgist.training.citations import build_index
    from medgist.training.citations.reading import read_records

    resources = Resources(ModelSettings.load(), Limits.load())
    details = {"mesh": resources.vocabulary.edition, "sources": [Path(path).name for path in paths]}
    unread = 0

    def records() -> Iterator[Any]:
        nonlocal unread
        with progress("Citations") as advance:
            for record in read_records(paths, resources, jobs):
                if isinstance(record, MedgistError):
                    unread += 1
                    _say(f"medgist: left out: {record}")
                else:
                    yield record
                advance()

    with _writing_to(out):
        counts = build_index(records(), out, details=details, report=_say)
    left_out = f"{counts.superseded:,} revised or deleted, {counts.unindexed:,} without headings, {unread:,} unreadable"
    _say(f"Citations indexed: {counts.citations:,}. Left out: {left_out}.")
    _say(f"To use the index, set MEDGIST_CITATIONS={out.resolve()}")
    sys.exit(1 if unread else 0)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "check the folder's permissions and the free space"
        raise MedgistError("bad-request", f"cannot write {folder}: {error.strerror or error}; {remedy}") from error


def _say(message: str) -> None:
    click.echo(harmless(message), err=True)

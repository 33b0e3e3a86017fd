"""The commands that submit jobs to a running system, and ask after them."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import click
import msgspec

from medgist.cli.common import (
    format_flag,
    listing_format_flag,
    option_flags,
    options_for,
    paths_argument,
    write_outcomes,
)
from medgist.cli.overview import job_line, system_lines
from medgist.client import Client
from medgist.output.text import harmless
from medgist.shared.errors import MedgistError
from medgist.shared.jsontext import json_object
from medgist.shared.options import Options
from medgist.shared.settings import Limits
from medgist.workers.ledger import Ledger, QueueFull, RedisUnavailable, check_id
from medgist.workers.ledger.records import JobStatus
from medgist.workers.outcomes import Outcome
from medgist.workers.settings import QueueSettings

ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)
timeout_flag = click.option(
    "--timeout", type=click.FloatRange(0), metavar="SECONDS", help="With --wait, the longest wait for each job."
)


@click.command(epilog="A PATH is a file, a folder, an archive, or - for standard input. Each file is one job.")
@paths_argument
@click.option("--id", help="The job's id, for a single file. The same id, content and options are the same job.")
@click.option("--meta", metavar="JSON", help="An object that passes to each result unread.")
@click.option("--wait", is_flag=True, help="Wait, and print the results instead of the ids.")
@timeout_flag
@format_flag
@option_flags(Options)
def submit(
    paths: tuple[str, ...],
    id: str | None,
    meta: str | None,
    wait: bool,
    timeout: float | None,
    format: str,
    options: Options,
) -> None:
    """Put articles on the queue at MEDGIST_REDIS_URL, and print the jobs' ids."""
    if id is not None:
        check_id(id)
        if len(paths) > 1 or os.path.isdir(paths[0]):
            raise click.UsageError("--id names one job, so give one file with it")
    fields = {"id": id, "meta": json_object("--meta", meta), **options_for(format, options).changed()}
    client = Client()
    jobs = _submitted(client, paths, fields)
    if wait:
        sys.exit(_print_results(client, list(jobs), timeout, format))
    sys.exit(_print_ids(jobs, format))


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@listing_format_flag
def status(ids: tuple[str, ...], format: str) -> None:
    """Show the state of the system at MEDGIST_REDIS_URL, or of some jobs."""
    if ids:
        sys.exit(_report(Client().status, ids, format))
    snapshot = Ledger(QueueSettings.load().redis_url).statistics.snapshot()
    click.echo(msgspec.json.encode(snapshot) if format != "text" else "\n".join(system_lines(snapshot)))


@click.command()
@ids_argument
@click.option("--wait", is_flag=True, help="Wait for jobs that have not ended.")
@timeout_flag
@format_flag
def result(ids: tuple[str, ...], wait: bool, timeout: float | None, format: str) -> None:
    """Print the results of jobs. A batch gives those of its articles, in input order."""
    sys.exit(_print_results(Client(), ids, timeout if wait or timeout else 0, format))


@click.command()
@ids_argument
@listing_format_flag
def cancel(ids: tuple[str, ...], format: str) -> None:
    """Cancel jobs, or what is left of batches. A job that has ended stays as it is."""
    sys.exit(_report(Client().cancel, ids, format))


def _submitted(client: Client, paths: Iterable[str], fields: dict[str, Any]) -> Iterator[str | MedgistError]:
    """Each file's job, or why it was refused. Trouble with Redis, or a wrong option, stops them all."""
    from medgist.sources import contents_of

    for file in contents_of(paths, Limits.load()):
        if isinstance(file, MedgistError):
            yield file
            continue
        content, name = file
        try:
            yield client.submit(content, name=name, **fields)
        except MedgistError as error:
            if isinstance(error, RedisUnavailable | QueueFull) or error.code == "bad-request":
                raise
            yield MedgistError(error.code, error.message, name)


def _print_ids(jobs: Iterable[str | MedgistError], format: str) -> int:
    """Gives the exit status. What was accepted is printed even if Redis then goes away."""
    refused, for_array = False, []
    try:
        for job in jobs:
            if isinstance(job, MedgistError):
                refused = True
                _complain(job)
            elif format == "json":
                for_array.append({"id": job})
            else:
                click.echo(msgspec.json.encode({"id": job}) if format == "jsonl" else job)
    finally:
        if format == "json":
            click.echo(msgspec.json.format(msgspec.json.encode(for_array)))
    return int(refused)


def _print_results(client: Client, jobs: Iterable[str | MedgistError], timeout: float | None, format: str) -> int:
    """Gives the exit status. A job that has not ended is named on standard error alone, lest it pass for failed."""
    pending = []

    def outcomes_of(job: str) -> Iterator[Outcome]:
        try:
            yield from client.results(job, timeout)
        except TimeoutError as still:
            pending.append(job)
            _complain(MedgistError("timeout", f"{still}; wait for it with `medgist result --wait`"))
        except RedisUnavailable:
            raise
        except MedgistError as error:
            yield error

    outcomes = (each for job in jobs for each in ([job] if isinstance(job, MedgistError) else outcomes_of(job)))
    return write_outcomes(outcomes, format) or int(bool(pending))


def _report(ask: Callable[[str], JobStatus], ids: Iterable[str], format: str) -> int:
    """Print the state of each job. The exit status is 1 if one is unknown."""
    unknown, found = False, []
    for id in ids:
        try:
            found.append(ask(id))
        except RedisUnavailable:
            raise
        except MedgistError as error:
            unknown = True
            _complain(error)
    if format == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(found)))
    else:
        for job in found:
            click.echo(job_line(job) if format == "text" else msgspec.json.encode(job))
    return int(unknown)


def _complain(error: MedgistError) -> None:
    click.echo(f"medgist: {harmless(error.message)}", err=True)

"""`medgist dead`."""

import sys
from collections.abc import Callable, Collection

import click
import msgspec

from medgist.cli.common import listing_format_flag
from medgist.output.text import harmless
from medgist.workers.ledger import Ledger
from medgist.workers.ledger.dead import DeadJobs
from medgist.workers.settings import QueueSettings

limit_flag = click.option("--limit", type=click.IntRange(1), help="List only this many, the latest.")
ids_argument = click.argument("ids", metavar="[ID]...", nargs=-1)
all_flag = click.option("--all", "everything", is_flag=True, help="Every dead job.")


@click.group(invoke_without_command=True)
@listing_format_flag
@limit_flag
@click.pass_context
def dead(context: click.Context, format: str, limit: int | None) -> None:
    """List, retry and purge the jobs that failed. Alone, it lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_jobs, format=format, limit=limit)


@dead.command("list")
@listing_format_flag
@limit_flag
def list_jobs(format: str, limit: int | None) -> None:
    """List the failed jobs with their reasons, the latest first."""
    jobs = list(_dead_jobs().newest(limit))
    if format == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(jobs)))
        return
    for job in jobs:
        line = harmless(f"{job.failed:%Y-%m-%d %H:%M:%S}  {job.id}  {job.code}  {job.message}")
        click.echo(line if format == "text" else msgspec.json.encode(job))
    if not jobs:
        click.echo("No job is dead.", err=True)


@dead.command()
@ids_argument
@all_flag
def retry(ids: tuple[str, ...], everything: bool) -> None:
    """Put failed jobs back on the queue, under their ids."""
    _act(DeadJobs.retry, "Retried", ids, everything)


@dead.command()
@ids_argument
@all_flag
def purge(ids: tuple[str, ...], everything: bool) -> None:
    """Delete the content of failed jobs. Their errors stay until they expire."""
    _act(DeadJobs.purge, "Purged", ids, everything)


def _act(
    action: Callable[[DeadJobs, Collection[str] | None], list[str]], verb: str, ids: tuple[str, ...], everything: bool
) -> None:
    if bool(ids) == everything:
        raise click.UsageError("give either the jobs' ids or --all")
    done = set(action(_dead_jobs(), None if everything else ids))
    click.echo(f"{verb} {len(done):,} job{'' if len(done) == 1 else 's'}.")
    missing = [id for id in ids if id not in done]
    for id in missing:
        click.echo(f"medgist: {harmless(id)} is not a dead job; `medgist dead` lists them", err=True)
    sys.exit(int(bool(missing)))


def _dead_jobs() -> DeadJobs:
    return Ledger(QueueSettings.load().redis_url).dead

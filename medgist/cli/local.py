"""The commands that work on files without a queue."""

import sys
from typing import Any

import click

from medgist.cli.common import (
    counted,
    format_flag,
    model_flags,
    option_flags,
    options_for,
    paths_argument,
    progress,
    write_outcomes,
)
from medgist.shared.options import ArticleOptions, IndexOptions, Options, SummaryOptions
from medgist.shared.settings import Limits, ModelSettings

_PATHS = "A PATH is a file, a folder, an archive, or - for standard input."

jobs_flag = click.option("--jobs", type=click.IntRange(1), default=1, help="The number of processes.")


@click.command(epilog=_PATHS)
@paths_argument
@click.option("--format", type=click.Choice(["text", "json", "jsonl"]), default="text", show_default=True)
@jobs_flag
def extract(**arguments: Any) -> None:
    """Show each article's sections, sentences and MeSH concepts."""
    options = Options(include_article=True)
    _run(options=options, settings=ModelSettings.load(), summary=False, headings=False, **arguments)


@click.command(epilog=_PATHS)
@paths_argument
@format_flag
@option_flags(SummaryOptions, ArticleOptions)
@model_flags
@jobs_flag
def summarize(**arguments: Any) -> None:
    """Give each article an extractive summary."""
    if arguments["format"] == "mti":
        raise click.UsageError("--format mti lists headings; use it with `medgist index`")
    _run(summary=True, headings=False, **arguments)


@click.command(epilog=f"The options of the summary count only with --index-text summary. {_PATHS}")
@paths_argument
@format_flag
@option_flags(IndexOptions, Options)
@model_flags
@jobs_flag
def index(**arguments: Any) -> None:
    """Give each article ranked MeSH headings, with the evidence for each."""
    _run(summary=False, headings=True, **arguments)


@click.command(epilog=_PATHS)
@paths_argument
@format_flag
@option_flags(Options)
@model_flags
@jobs_flag
def process(**arguments: Any) -> None:
    """Give each article a summary and MeSH headings, without Redis."""
    _run(summary=True, headings=True, **arguments)


def _run(
    paths: tuple[str, ...], format: str, options: Options, settings: ModelSettings, jobs: int, **wanted: bool
) -> None:
    from medgist.runner import process_documents
    from medgist.sources import documents_of
    from medgist.tasks.pipeline import Request
    from medgist.tasks.resources import Resources

    request = Request(options_for(format, options), Resources(settings, Limits.load()), **wanted)
    request.prepare()
    outcomes = process_documents(documents_of(paths, request.resources.limits), request, jobs)
    with progress("Articles") as advance:
        status = write_outcomes(counted(outcomes, advance), format)
    sys.exit(status)

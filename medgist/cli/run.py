"""`medgist run`."""

import signal
import sys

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
from medgist.shared.options import Options
from medgist.shared.settings import Limits, ModelSettings
from medgist.workers.private_queue import PrivateQueue


@click.command(epilog="A PATH is a file, a folder, an archive, or - for standard input.")
@paths_argument
@format_flag
@option_flags(Options)
@model_flags
@click.option("--workers", type=click.IntRange(1), help="Working processes; by default one for each CPU.")
def run(paths: tuple[str, ...], format: str, options: Options, settings: ModelSettings, workers: int | None) -> None:
    """Give each article a summary and MeSH headings, through a private Redis and Celery.

    It starts both and stops both. The results are those of `medgist process`, with `job` added.
    """
    options = Options.parse(options_for(format, options).changed(), queued=True)
    limits = Limits.load()
    if options.has_filters:
        _check_filters(options, settings, limits)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would inherit "ignore"
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with PrivateQueue(workers, settings, limits) as queue:
        from medgist.sources import documents_of  # loads while the worker does

        queue.wait_for_worker()
        outcomes = queue.process(documents_of(paths, limits), options)
        with progress("Articles") as advance:
            status = write_outcomes(counted(outcomes, advance), format)
    sys.exit(status)


def _check_filters(options: Options, settings: ModelSettings, limits: Limits) -> None:
    """Only the vocabulary can tell a wrong one, so this alone loads it outside the workers."""
    from medgist.tasks.postprocess.filters import filter_of
    from medgist.tasks.resources import Resources

    filter_of(options, Resources(settings, limits).indexer)

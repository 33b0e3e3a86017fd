"""`medgist worker`."""

import click

from medgist.cli.common import model_flags
from medgist.shared.settings import ModelSettings
from medgist.workers.settings import QueueSettings


@click.command()
@click.option("--concurrency", type=click.IntRange(1), help="Working processes; by default one for each CPU.")
@model_flags
def worker(concurrency: int | None, settings: ModelSettings) -> None:
    """Work on the queue at MEDGIST_REDIS_URL.

    SIGTERM or Ctrl-C drains the worker, within MEDGIST_DRAIN_SECONDS; a second one stops it at once. No job is lost
    either way.
    """
    from medgist.workers.worker import run_worker

    run_worker(QueueSettings.load(concurrency=concurrency), settings)

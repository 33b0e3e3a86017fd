"""`medgist worker`."""

import os
import signal
from typing import Any

import click

from medgist.cli import THREAD_VARIABLES
from medgist.cli.common import model_flags
from medgist.shared.settings import Limits, ModelSettings
from medgist.workers.logs import configure_logging
from medgist.workers.settings import QueueSettings


class _WorkerCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        """Set the process up before numpy loads, which reading `--model` already makes it do."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: os._exit(0))  # while it loads, there is nothing to drain
        for variable in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[variable]  # another program's, which would override our configuration
        # Whatever the host asks for: a worker forks, and each child has one CPU, on which BLAS's threads would spin.
        os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
        return super().invoke(ctx)


@click.command(cls=_WorkerCommand)
@click.option("--concurrency", type=click.IntRange(1), help="Working processes; by default one for each CPU.")
@model_flags
def worker(concurrency: int | None, settings: ModelSettings) -> None:
    """Work on the queue at MEDGIST_REDIS_URL.

    SIGTERM or Ctrl-C drains the worker, within MEDGIST_DRAIN_SECONDS; a second one stops it at once. No job is lost
    either way.
    """
    queue_settings = QueueSettings.load(concurrency=concurrency)
    configure_logging(queue_settings)

    from medgist.tasks.resources import Resources
    from medgist.workers.worker import Worker

    Worker(queue_settings, Resources(settings, Limits.load())).run()

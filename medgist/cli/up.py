"""`medgist up`."""

import os
import shlex
import signal
from contextlib import suppress
from pathlib import Path

import click

from medgist.cli.common import model_flags
from medgist.cli.serve import host_flag, port_flag
from medgist.shared.settings import ModelSettings
from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.logs import configure_logging
from medgist.workers.settings import QueueSettings


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "medgist"


@click.command()
@host_flag
@port_flag
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=_default_data_dir,
    help="Where jobs, results and corrections are kept.  [default: ~/.local/share/medgist]",
)
@click.option("--workers", type=click.IntRange(min=1), help="Working processes.  [default: one for each CPU]")
@model_flags
def up(host: str | None, port: int | None, data_dir: Path, workers: int | None, settings: ModelSettings) -> None:
    """A durable Redis of its own, workers, the gateway and the web page, until interrupted.

    What dies is started again, and the next start finds the jobs and results in the data folder.
    """
    from medgist.workers.supervisor import Supervisor

    gateway, queue = GatewaySettings.load(host=host, port=port), QueueSettings.load(concurrency=workers)
    configure_logging(queue)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Supervisor(data_dir, gateway, queue, settings) as system:
        system.start()
        click.echo(f"medgist is up at {system.address}")
        click.echo(
            f"Its data is in {data_dir}. Ctrl-C stops it. To use it from another terminal:\n"
            f'  export MEDGIST_REDIS_URL="$(cat {shlex.quote(str(system.url_file))})"',
            err=True,
        )
        system.keep_alive()

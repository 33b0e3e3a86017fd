"""The `medgist` command. A command's module is imported only when it is called, so that `--help` is quick."""

import errno
import os
import sys
from pkgutil import resolve_name
from typing import Any

import click

from medgist.shared.errors import MedgistError
from medgist.shared.version import __version__

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

# For each part of the help, each command's home and what it does.
Commands = dict[str, dict[str, tuple[str, str]]]

COMMANDS: Commands = {
    "Work on files": {
        "process": ("local:process", "Summary and MeSH headings, without Redis."),
        "summarize": ("local:summarize", "The summary alone."),
        "index": ("local:index", "The MeSH headings alone."),
        "extract": ("local:extract", "Sections, sentences and concepts."),
        "run": ("run:run", "As process, through a private Redis and Celery workers."),
    },
    "Run a system": {
        "up": ("up:up", "Redis, workers, gateway and web page, until interrupted."),
        "worker": ("worker:worker", "One worker."),
        "serve": ("serve:serve", "The HTTP gateway and web page."),
        "doctor": ("doctor:doctor", "Check Redis, the workers and the models."),
    },
    "Use a running system": {
        "submit": ("jobs:submit", "Put articles on the queue."),
        "status": ("jobs:status", "The state of the system, or of a job."),
        "result": ("jobs:result", "A job's result."),
        "export": ("export:export", "Results as JSON Lines, as they end."),
        "cancel": ("jobs:cancel", "Cancel jobs."),
        "dead": ("dead:dead", "List, retry and purge failed jobs."),
    },
    "Fit it to your data": {
        "train": ("learning:train", "Learn a summarizer or an indexer from a corpus."),
        "evaluate": ("learning:evaluate", "Score summaries or headings on a corpus."),
        "tune": ("learning:tune", "Search for the settings that suit a corpus."),
        "vocab": ("vocab:vocab", "Compile another year's MeSH, or add synonyms."),
        "citations": ("citations:citations", "Download PubMed and build the related-citations index."),
    },
}


class LazyGroup(click.Group):
    def __init__(self, name: str, table: Commands, **settings: Any) -> None:
        super().__init__(name, context_settings={"help_option_names": ["-h", "--help"]}, **settings)
        self.table = table
        self.homes = {name: home for part in table.values() for name, (home, _) in part.items()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.homes)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"medgist.cli.{self.homes[cmd_name]}") if cmd_name in self.homes else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, part in self.table.items():
            with formatter.section(title):
                formatter.write_dl([(name, text) for name, (_, text) in part.items()])


def main() -> None:
    # The matrices are small, so threads only cost time; and results must not depend on their number.
    for variable in THREAD_VARIABLES:
        os.environ.setdefault(variable, "1")
    group = LazyGroup("medgist", COMMANDS, help="Extractive summaries and MeSH headings for biomedical articles.")
    try:
        click.version_option(__version__, prog_name="medgist")(group)(prog_name="medgist")
    except MedgistError as error:
        print(f"medgist: {error}", file=sys.stderr)
        sys.exit(2 if error.code == "bad-request" else 1)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
            raise
        print(f"medgist: {error}; check the free space and the permissions", file=sys.stderr)
        os._exit(1)  # Python would try to write the same output again as it exits

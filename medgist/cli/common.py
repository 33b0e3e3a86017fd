"""What the commands share: flags made from the options, progress, and writing results."""

import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from medgist.output import WRITERS, writer_for
from medgist.output.text import harmless
from medgist.shared.errors import MedgistError
from medgist.shared.fields import FieldSpec, specs_of
from medgist.shared.options import Options
from medgist.shared.result import Result
from medgist.shared.settings import ModelSettings

Command = Callable[..., Any]
Item = TypeVar("Item")
_QUIET_SECONDS = 1.0  # shorter work shows no progress bar

paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True))
listing_format_flag = click.option(
    "--format", type=click.Choice(["text", "json", "jsonl"]), default="text", show_default=True
)
format_flag = click.option("--format", type=click.Choice(list(WRITERS)), default="text", show_default=True)


def option_flags(*option_classes: type) -> Callable[[Command], Command]:
    """Give a command a flag for each field of these classes, and pass it their values as `options`."""
    specs = {name: spec for each in option_classes for name, spec in specs_of(each).items()}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**arguments: Any) -> Any:
            options = Options.parse({name: arguments.pop(name) for name in specs})
            return command(options=options, **arguments)

        for spec in reversed(specs.values()):
            _flag(spec)(with_options)
        return with_options

    return decorate


def _flag(spec: FieldSpec) -> Callable[[Command], Command]:
    name = spec.name.replace("_", "-")
    if spec.kind is bool:
        forms = f"--{name}/--no-{name}" if spec.default else f"--{name}"
        return click.option(forms, is_flag=True, default=spec.default, help=spec.help)
    if spec.kind is tuple:
        return click.option(f"--{name}", multiple=True, help=f"{spec.help} May be repeated.")
    kind = click.Choice(spec.choices) if spec.choices else spec.kind
    return click.option(f"--{name}", type=kind, default=spec.default, show_default=True, help=spec.help)


def model_flags(command: Command) -> Command:
    """Give a command `--model`, and pass it the model settings as `settings`."""

    @wraps(command)
    def with_settings(model: tuple[Path, ...], **arguments: Any) -> Any:
        return command(settings=ModelSettings.load().with_models(model), **arguments)

    text = "A summarizer or an indexer that `medgist train` wrote; repeat it to give both."
    return click.option("--model", multiple=True, type=click.Path(path_type=Path), help=text)(with_settings)


def options_for(format: str, options: Options) -> Options:
    """HTML shows the whole article."""
    return replace(options, include_article=True) if format == "html" else options


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Give `advance(count=1)`. Long work gets a bar on standard error, if that is a terminal."""
    show_after = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
    done = 0
    bar = None

    def advance(count: int = 1) -> None:
        nonlocal done, bar
        done += count
        if bar is None and time.monotonic() > show_after:
            bar = stack.enter_context(_progress_bar())
            bar.add_task(description, total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield advance


def counted(items: Iterable[Item], advance: Callable[[], None]) -> Iterator[Item]:
    for item in items:
        advance()
        yield item


def _progress_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    # Results bound for the same terminal are printed above the bar; those bound elsewhere must stay there.
    console = Console(stderr=True, soft_wrap=True)
    return Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())


class _StandardOutput(io.TextIOBase):
    """Whatever `sys.stdout` is at the moment: a progress bar replaces it while it shows."""

    def write(self, text: str) -> int:
        return sys.stdout.write(text)

    def flush(self) -> None:
        sys.stdout.flush()

    def isatty(self) -> bool:
        return sys.stdout.isatty()


def write_outcomes(outcomes: Iterable[Result | MedgistError], format: str) -> int:
    """Write all to standard output, and the errors' messages to standard error too. Gives the exit status."""
    status = 0

    def reported() -> Iterator[Result | MedgistError]:
        nonlocal status
        for outcome in outcomes:
            if isinstance(outcome, MedgistError):
                status = 1
                print(f"medgist: {harmless(outcome.message)}", file=sys.stderr)
            yield outcome
            sys.stdout.flush()

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    out: Any = _StandardOutput()
    writer_for(format)(reported(), out)
    sys.stdout.flush()
    return status

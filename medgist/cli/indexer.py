"""`medgist train indexer`, `medgist evaluate headings` and `medgist tune headings`."""

import json
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from medgist.cli.common import model_flags, option_flags, progress
from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.options import IndexOptions, Options, SummaryOptions
from medgist.shared.settings import Limits, ModelSettings

if TYPE_CHECKING:
    from medgist.tasks.resources import Resources

SEARCHES = ("k", "ratio", "reduction", "threshold")
_CORPUS = "A CORPUS is articles with MeSH headings, in any readable format: PubMed XML, MEDLINE text, JSON with `mesh`."

corpus_argument = click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True))
report_format_flag = click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
partitions_flag = click.option(
    "--partitions",
    type=click.IntRange(2),
    default=4,
    show_default=True,
    help="The parts to deal the corpus into.",
)


@click.command(epilog=_CORPUS)
@corpus_argument
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's folder, for --model.")
@click.option(
    "--from-scratch/--adapt",
    default=None,
    help="Learn everything anew, or adapt the current indexer. By default the size of the corpus decides.",
)
@model_flags
def train(corpus: tuple[str, ...], out: Path, from_scratch: bool | None, settings: ModelSettings) -> None:
    """Learn an indexer from articles with MeSH headings."""
    from medgist.training.indexer import train_indexer

    resources = _resources(settings)
    mode = [] if from_scratch is None else ["--from-scratch" if from_scratch else "--adapt"]
    command = shlex.join(["medgist", "train", "indexer", *(Path(path).name for path in corpus), *mode])
    train_indexer(
        _articles(corpus, resources),
        out,
        resources,
        from_scratch=from_scratch,
        command=command,
        report=lambda line: click.echo(line, err=True),
    )


@click.command(epilog=_CORPUS)
@corpus_argument
@click.option(
    "--against",
    multiple=True,
    metavar="OPTION=VALUE",
    help="Count wins and losses against the same options with this one changed, such as index-text=abstract. "
    "May be repeated to change several; an empty value is the default.",
)
@partitions_flag
@report_format_flag
@option_flags(IndexOptions, SummaryOptions)
@model_flags
def evaluate(
    corpus: tuple[str, ...],
    against: tuple[str, ...],
    partitions: int,
    format: str,
    options: Options,
    settings: ModelSettings,
) -> None:
    """Score the headings against those that the articles carry: precision, recall, F2 and micro-F1."""
    from medgist.evaluation.headings.evaluate import evaluate_headings
    from medgist.evaluation.headings.text import evaluation_lines

    other = _changed(options, against) if against else None
    resources = _resources(settings)
    evaluation = evaluate_headings(_articles(corpus, resources), options, resources, other, partitions)
    click.echo(
        json.dumps(asdict(evaluation), indent=1) if format == "json" else "\n".join(evaluation_lines(evaluation))
    )


@click.command(epilog=_CORPUS)
@corpus_argument
@click.option(
    "--search",
    "searches",
    multiple=True,
    type=click.Choice([*SEARCHES, "all"]),
    default=("k", "threshold"),
    show_default=True,
    help="The sentences to index, the summary's compression ratio, LSA's reduction ratio, or the threshold. "
    "May be repeated.",
)
@click.option("--plot", type=click.File("w", lazy=True), metavar="FILE.svg", help="Also draw the searches.")
@partitions_flag
@report_format_flag
@option_flags(IndexOptions, SummaryOptions)
@model_flags
def tune(
    corpus: tuple[str, ...],
    searches: tuple[str, ...],
    plot: TextIO | None,
    partitions: int,
    format: str,
    options: Options,
    settings: ModelSettings,
) -> None:
    """Search for the indexing options that suit a corpus. The options that you give hold in every trial."""
    from medgist.evaluation.headings.plot import plot_tunings
    from medgist.evaluation.headings.text import tuning_lines
    from medgist.evaluation.headings.tune import tune_headings
    from medgist.training.corpus import read_corpus

    resources = _resources(settings)
    names = [name for name in SEARCHES if name in searches or "all" in searches]
    with progress("Articles indexed") as advance:
        tunings = tune_headings(read_corpus(corpus, resources.limits), names, options, resources, partitions, advance)
    if format == "json":
        click.echo(json.dumps([asdict(tuning) for tuning in tunings], indent=1))
    else:
        click.echo("\n\n".join("\n".join(tuning_lines(tuning)) for tuning in tunings))
    if plot:
        plot.write(plot_tunings(tunings))


def _resources(settings: ModelSettings) -> "Resources":
    from medgist.tasks.resources import Resources

    return Resources(settings, Limits.load())


def _articles(corpus: Iterable[str], resources: "Resources") -> Iterator[Article]:
    from medgist.training.corpus import read_corpus

    with progress("Articles") as advance:
        for article in read_corpus(corpus, resources.limits):
            yield article
            advance()


def _changed(options: Options, assignments: Iterable[str]) -> Options:
    given = options.changed()
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            example = "such as index-text=abstract"
            raise MedgistError("bad-request", f"--against takes OPTION=VALUE, {example}, not {assignment!r:.80}")
        given[name.lstrip("-").replace("-", "_")] = value or None
    return Options.parse(given)

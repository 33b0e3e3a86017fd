"""`medgist train summarizer`, `medgist evaluate summaries` and `medgist tune summaries`."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from medgist.cli.common import model_flags, option_flags, progress
from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options, SummaryOptions
from medgist.shared.settings import Limits, ModelSettings
from medgist.shared.store import check_target
from medgist.tasks.rank import RANKERS
from medgist.tasks.rank.model import FORMAT
from medgist.tasks.resources import Resources

if TYPE_CHECKING:
    from medgist.evaluation.summaries.comparison import Report
    from medgist.training.summarizer.examples import Example

_CORPUS = (
    "A CORPUS is articles in any readable format, each with `extracts` (lists of sentence positions) or `references` "
    "(summaries as text). In an article with neither, the abstract is the reference for the body."
)
_PAPER_FOLDS = 3

_corpus_argument = click.argument("corpus", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True))
_format_flag = click.option("--format", type=click.Choice(["text", "json", "html"]), default="text", show_default=True)
_first_reference_flag = click.option(
    "--first-reference", is_flag=True, help="Score against each article's first extract or reference alone."
)


@click.command(epilog=_CORPUS)
@_corpus_argument
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's folder, for --model.")
@click.option("--bag-size", type=click.IntRange(1, 100), help="Bagging: per cent of the sentences. Tuned by default.")
@model_flags
def train(corpus: tuple[str, ...], out: Path, bag_size: int | None, settings: ModelSettings) -> None:
    """Learn bagging and the default ranker. For a genre that the corpus lacks, the current ranker is kept."""
    from medgist.training.summarizer import fit_summarizer

    check_target(out, FORMAT)
    resources = Resources(settings, Limits.load())
    examples = _examples(corpus, resources)
    model, details = fit_summarizer(
        examples, lambda: resources.summarizer, bag_size=bag_size, report=lambda step: _tell(f"training {step}")
    )
    # The file's folder tells news/train from research/train, and says nothing about this machine.
    data = ["/".join(Path(path).parts[-2:]) for path in corpus]
    flags = ["--bag-size", str(bag_size)] if bag_size else []
    command = shlex.join(["medgist", "train", "summarizer", *data, *flags])
    model.save(out, {"training_data": data, "command": command, "mesh": resources.vocabulary.edition, **details})
    learned = " and ".join(f"{count} {genre}" for genre, count in details["articles"].items())
    _tell(
        f"learned from {learned} articles, bag size {details['bag_size']}%; use it with --model {shlex.quote(str(out))}"
    )


@click.command(epilog=_CORPUS)
@_corpus_argument
@click.option(
    "--against",
    multiple=True,
    type=click.Choice(list(RANKERS)),
    help="A method to compare with --method; may be repeated. With neither flag, all are compared.",
)
@click.option("--folds", type=click.IntRange(2), help="Cross-validate: train anew for each of so many folds.")
@click.option("--paper", is_flag=True, help="The bagging paper's protocol: three folds; 15%, 20%, 100 and 150 words.")
@_first_reference_flag
@_format_flag
@option_flags(SummaryOptions)
@model_flags
def evaluate(
    corpus: tuple[str, ...],
    against: tuple[str, ...],
    folds: int | None,
    paper: bool,
    first_reference: bool,
    format: str,
    options: Options,
    settings: ModelSettings,
) -> None:
    """Compare methods by precision, recall and ROUGE-1, -2 and -SU4, with bootstrap intervals."""
    from medgist.evaluation.summaries.comparison import Report, compare, trials_of
    from medgist.evaluation.summaries.conditions import given_condition, paper_conditions

    if paper and (options.sentences, options.ratio, options.words) != (None, None, None):
        raise MedgistError("bad-request", "--paper sets the lengths itself; leave out --sentences, --ratio and --words")
    names = list(RANKERS) if options.method == "auto" and not against else [options.ranker, *against]
    methods = {name: replace(options, method=name) for name in names}  # type: ignore[arg-type]
    conditions = paper_conditions(options, first_reference) if paper else [given_condition(options, first_reference)]
    folds = folds or (_PAPER_FOLDS if paper else None)
    resources = Resources(settings, Limits.load())
    examples = _examples(corpus, resources)
    trials = trials_of(examples, resources.summarizer, folds, learn="learned" in methods)
    with progress("Scoring", len(examples) * len(methods)) as advance:
        tables = compare(trials, methods, conditions, advance)
    _write(Report(len(examples), folds, tables, []), format)


@click.command(epilog=_CORPUS)
@_corpus_argument
@click.option("--folds", type=click.IntRange(2), default=_PAPER_FOLDS, show_default=True, help="Of cross-validation.")
@_first_reference_flag
@_format_flag
@option_flags(SummaryOptions)
@model_flags
def tune(
    corpus: tuple[str, ...], folds: int, first_reference: bool, format: str, options: Options, settings: ModelSettings
) -> None:
    """Search for the bag size, the redundancy threshold of --method, and the reduction ratio of LSA+TRM."""
    from medgist.evaluation.summaries.conditions import given_condition
    from medgist.evaluation.summaries.tuning import tune_summaries

    resources = Resources(settings, Limits.load())
    examples = _examples(corpus, resources)
    with progress("Tuning") as advance:
        report = tune_summaries(
            examples, resources.summarizer, given_condition(options, first_reference), folds, advance
        )
    _write(report, format)


def _examples(corpus: tuple[str, ...], resources: Resources) -> list["Example"]:
    from medgist.training.corpus import read_corpus
    from medgist.training.summarizer.examples import examples_of

    def counted(advance: Callable[[], None]) -> Iterator[Article]:
        for article in read_corpus(corpus, resources.limits):
            advance()
            yield article

    with progress("Reading") as advance:
        return examples_of(counted(advance), resources.vocabulary, _tell)


def _write(report: "Report", format: str) -> None:
    from medgist.evaluation.summaries.reports import REPORTS

    click.echo(REPORTS[format](report).encode(), nl=False)


def _tell(line: str) -> None:
    click.echo(f"medgist: {line}", err=True)

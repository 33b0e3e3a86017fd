"""Score several settings on the same articles, with a given model or by cross-validation."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from medgist.evaluation.bootstrap import Estimate, bootstrap
from medgist.evaluation.summaries.conditions import Condition
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.tasks.rank import Ranking, rank, rank_journal
from medgist.tasks.rank.model import SummarizerModel
from medgist.training.summarizer import fit_summarizer
from medgist.training.summarizer.examples import Example

CONFIDENCE = 0.95

# Articles to score, with the model to score them with.
Trial = tuple[Sequence[Example], SummarizerModel]


@dataclass(frozen=True)
class Table:
    title: str
    rows: dict[str, dict[str, Estimate]]  # by setting, then by measure

    @property
    def measures(self) -> list[str]:
        return list(next(iter(self.rows.values())))

    def best(self, measure: str) -> str:
        """Of equals, the first."""
        return max(self.rows, key=lambda name: self.rows[name][measure].value)


@dataclass(frozen=True)
class Report:
    articles: int
    folds: int | None  # None if the model was taken as it is
    tables: list[Table]
    advice: list[str]
    confidence: float = CONFIDENCE


def trials_of(
    examples: Sequence[Example], model: SummarizerModel, folds: int | None, *, learn: bool
) -> Iterator[Trial]:
    """Each fold with a model that was trained on the others. `learn` says whether the learned ranker is needed."""
    if folds is None:
        yield examples, model
        return
    if folds > len(examples):
        raise MedgistError(
            "bad-request", f"{folds} folds need as many articles, and there are {len(examples)}; use fewer"
        )
    for fold in range(folds):
        others = [example for number, example in enumerate(examples) if number % folds != fold]
        yield examples[fold::folds], fit_summarizer(others, lambda: model, learn=learn)[0]


def compare(
    trials: Iterator[Trial],
    methods: Mapping[str, Options],
    conditions: Sequence[Condition],
    advance: Callable[[], None],
) -> list[Table]:
    """A table for each condition, with a row for each method. `advance` is called once an article and method."""
    found: list[dict[str, list[dict[str, float]]]] = [defaultdict(list) for _ in conditions]
    for examples, model in trials:
        for name, options in methods.items():
            for example, ranking in zip(examples, _rankings(examples, options, model), strict=True):
                for rows, condition in zip(found, conditions, strict=True):
                    rows[name].append(condition.measure(example, ranking, model))
                advance()
    return [
        Table(condition.title, {name: _estimates(articles) for name, articles in rows.items()})
        for rows, condition in zip(found, conditions, strict=True)
    ]


def _rankings(examples: Sequence[Example], options: Options, model: SummarizerModel) -> Iterator[Ranking]:
    if options.level == "journal" and options.ranker == "lsa-trm":
        return iter(rank_journal([(each.article, each.vectors) for each in examples], options, model))
    return (
        rank(
            each.article,
            each.vectors,
            replace(options, genre=each.genre) if options.genre == "auto" else options,
            model,
        )
        for each in examples
    )


def _estimates(articles: list[dict[str, float]]) -> dict[str, Estimate]:
    return {name: bootstrap(np.array([each[name] for each in articles]), confidence=CONFIDENCE) for name in articles[0]}

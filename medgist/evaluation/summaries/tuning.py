"""The settings that the papers tune: the bag size, the redundancy threshold and the reduction ratio."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from medgist.evaluation.bootstrap import bootstrap
from medgist.evaluation.summaries.comparison import CONFIDENCE, Report, Table, compare, trials_of
from medgist.evaluation.summaries.conditions import Condition
from medgist.shared.options import Options
from medgist.tasks.rank.model import SummarizerModel
from medgist.training.summarizer.bagging import BAG_SIZES, bagging_data, cross_validated_precision
from medgist.training.summarizer.examples import Example

THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0)
REDUCTIONS = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def tune_summaries(
    examples: Sequence[Example], model: SummarizerModel, condition: Condition, folds: int, advance: Callable[[], None]
) -> Report:
    """Search each setting in turn, by cross-validation. The threshold is that of the condition's method."""
    options = condition.options
    measure = "precision" if all(example.article.labels.extracts for example in examples) else "rouge-1"
    thresholds = _thresholds(examples, model, condition, folds, advance)
    ratios: dict[str, Options] = {
        str(each): replace(options, method="lsa-trm", lsa_reduction=each) for each in REDUCTIONS
    }
    (reductions,) = compare(iter([(examples, model)]), ratios, [condition], advance)
    bags = _bag_sizes(examples, folds)
    tables = [bags, thresholds, Table(f"Reduction ratio of lsa-trm: {condition.title}", reductions.rows)]
    advice = [
        f"medgist train summarizer --bag-size {bags.best('precision')}",
        f"medgist summarize --method {options.ranker} --redundancy {thresholds.best(measure)}",
        f"medgist summarize --method lsa-trm --lsa-reduction {reductions.best(measure)}",
    ]
    return Report(len(examples), folds, tables, advice)


def _thresholds(
    examples: Sequence[Example], model: SummarizerModel, condition: Condition, folds: int, advance: Callable[[], None]
) -> Table:
    method = condition.options.ranker
    conditions = [replace(condition, options=replace(condition.options, redundancy=each)) for each in THRESHOLDS]
    trials = trials_of(examples, model, folds, learn=method == "learned")
    tables = compare(trials, {method: condition.options}, conditions, advance)
    rows = {str(threshold): table.rows[method] for threshold, table in zip(THRESHOLDS, tables, strict=True)}
    return Table(f"Redundancy threshold of {method}: {condition.title}", rows)


def _bag_sizes(examples: Sequence[Example], folds: int) -> Table:
    _, articles = bagging_data(examples)
    rows = {
        str(size): {"precision": bootstrap(cross_validated_precision(articles, size, folds), confidence=CONFIDENCE)}
        for size in BAG_SIZES
    }
    return Table("Bag size of bagging, in per cent: the mean of 15% and 20% of the sentences", rows)

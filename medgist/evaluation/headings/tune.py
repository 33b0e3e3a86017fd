"""The best k, compression ratio and reduction ratio by the paper's search, and the best threshold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from medgist.evaluation.headings.evaluate import PARTITIONS, partition_numbers
from medgist.evaluation.headings.scoring import Case, Cases, Overlap, f_measure
from medgist.evaluation.headings.search import climb
from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.errors import MedgistError
from medgist.shared.options import Options
from medgist.tasks.resources import Resources

# The paper's summaries: LSA+TRM over the concepts of the section model.
SUMMARIES = {"index_text": "summary", "method": "lsa-trm", "lsa_terms": "concepts", "summary_text": "sections"}
K_START_SHARE = 0.2


@dataclass(frozen=True)
class Axis:
    """An option whose values are whole numbers of steps."""

    option: str
    steps_in_one: int
    setting: dict[str, Any]  # the other options under which the paper searched it
    span: Callable[[Array], tuple[int, int, int]]  # from the articles' lengths: the start, the least and the most

    def value(self, steps: int) -> float:
        return steps if self.steps_in_one == 1 else steps / self.steps_in_one


AXES = {
    "k": Axis(
        "index_sentences",
        1,
        {"index_text": "sections"},
        lambda lengths: (round(K_START_SHARE * lengths.mean()), 1, max(int(lengths.max()), 1)),
    ),
    "ratio": Axis("ratio", 20, SUMMARIES | {"min_sentences": 50}, lambda lengths: (4, 1, 20)),
    "reduction": Axis("lsa_reduction", 10, SUMMARIES | {"sentences": 93}, lambda lengths: (5, 4, 10)),
}
THRESHOLDS = np.arange(1, 100) / 100


@dataclass(frozen=True)
class Round:
    articles: int
    best: float
    trials: list[tuple[float, float]]  # each value and its figure, by rising value


@dataclass(frozen=True)
class Tuning:
    search: str
    measure: str
    best: float
    figure: float
    held_out: float  # with each partition scored at the value that is best on the others
    options: dict[str, Any]  # those that give `figure`
    rounds: list[Round]  # one more partition in each


def tune_headings(
    articles: Iterable[Article],
    searches: Iterable[str],
    options: Options,
    resources: Resources,
    partitions: int = PARTITIONS,
    advance: Callable[[], None] = lambda: None,
) -> list[Tuning]:
    """`advance` is called for each article that is indexed."""
    cases = list(Cases(articles, resources))
    if len(cases) < partitions:
        shortage = f"{partitions} partitions need as many indexed articles, and the corpus has {len(cases)}"
        raise MedgistError("bad-request", f"{shortage}; give more articles, or fewer --partitions")
    tuner = _Tuner(cases, partition_numbers(len(cases), partitions), options, resources, advance)
    return [tuner.search(name) if name in AXES else tuner.threshold() for name in searches]


@dataclass(frozen=True)
class _Tuner:
    cases: Sequence[Case]
    partitions: Array  # each case's
    options: Options
    resources: Resources
    advance: Callable[[], None]

    def search(self, name: str) -> Tuning:
        axis = AXES[name]
        known: dict[tuple[int, int], float] = {}
        tried: dict[int, float] = {}

        def f2(steps: int, members: Array) -> Array:
            options = self._options(axis.setting, {axis.option: axis.value(steps)})
            numbers = np.flatnonzero(members).tolist()
            for number in numbers:
                if (steps, number) not in known:
                    known[steps, number] = self._f2(self.cases[number], options)
            return np.array([known[steps, number] for number in numbers])

        def trial(members: Array, steps: int) -> float:
            tried[steps] = float(f2(steps, members).mean())
            return tried[steps]

        best, least, most = axis.span(np.array([len(case.article.sentences) for case in self.cases]))
        rounds = []
        for last in np.unique(self.partitions):
            members = self.partitions <= last
            tried.clear()
            best = climb(partial(trial, members), best, least, most)
            trials = [(axis.value(steps), tried[steps]) for steps in sorted(tried)]
            rounds.append(Round(int(members.sum()), axis.value(best), trials))
        table = np.array([f2(steps, members) for steps in sorted(tried)])
        options = self._options(axis.setting, {axis.option: axis.value(best)})
        held_out = self._held_out(table, lambda rows: rows.mean())
        return Tuning(name, "F2", axis.value(best), tried[best], held_out, options.changed(), rounds)

    def threshold(self) -> Tuning:
        """The score from which the listed headings have the best micro-F1."""
        options = self._options({}, {"threshold": 0.0})
        table = np.stack([self._overlaps_by_threshold(case, options) for case in self.cases], axis=1)
        figures = [_micro_f1(rows) for rows in table]
        best = float(THRESHOLDS[np.argmax(figures)])
        only = Round(len(self.cases), best, list(zip(THRESHOLDS.tolist(), figures, strict=True)))
        chosen = self._options({}, {"threshold": best}).changed()
        return Tuning("threshold", "micro-F1", best, max(figures), self._held_out(table, _micro_f1), chosen, [only])

    def _options(self, setting: dict[str, Any], varied: dict[str, Any]) -> Options:
        """The user's options win over the paper's setting, and the searched value over both."""
        given = self.options.changed()
        if "ratio" in varied:
            given.pop("sentences", None)
        elif "ratio" in given:
            setting = {name: value for name, value in setting.items() if name != "sentences"}
        return Options.parse(setting | given | varied)

    def _f2(self, case: Case, options: Options) -> float:
        self.advance()
        listed = (heading.ui for heading in case.headings(options, self.resources))
        return float(f_measure(np.array(Overlap.of(listed, case.true)), beta=2))

    def _overlaps_by_threshold(self, case: Case, options: Options) -> Array:
        self.advance()
        headings = case.headings(options, self.resources)
        kept = np.array([heading.score for heading in headings]) >= THRESHOLDS[:, None]
        right = np.array([heading.ui in case.true for heading in headings], bool)
        return np.column_stack([kept[:, right].sum(axis=1), kept.sum(axis=1), np.full(len(kept), len(case.true))])

    def _held_out(self, table: Array, measure: Callable[[Array], float]) -> float:
        """`table` has a row for each value, and a column for each case."""
        parts = [self.partitions == number for number in np.unique(self.partitions)]
        chosen = [table[np.argmax([measure(rows[~part]) for rows in table])][part] for part in parts]
        return float(measure(np.concatenate(chosen)))


def _micro_f1(overlaps: Array) -> float:
    return float(f_measure(overlaps.sum(axis=0), beta=1))

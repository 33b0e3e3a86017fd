"""The figures of one setting on a corpus, and its wins and losses against a second."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from medgist.evaluation.bootstrap import Estimate, bootstrap
from medgist.evaluation.headings.scoring import Case, Cases, Overlap, f_measure
from medgist.shared.arrays import Array
from medgist.shared.article import Article
from medgist.shared.options import Options
from medgist.shared.result import Heading
from medgist.tasks.resources import Resources

# The paper's.
CONFIDENCE = 0.9
PARTITIONS = 4
LENGTH_BANDS = ((0, 49), (50, 99), (100, 199), (200, 399), (400, None))  # in sentences

# What is compared with the truth, for each article and setting.
LISTED, RECOMMENDED, MAJOR = range(3)

estimate = partial(bootstrap, confidence=CONFIDENCE)


@dataclass(frozen=True)
class Figures:
    """Means over articles, but for the micro-F1, which pools their headings."""

    articles: int
    headings_per_article: float
    precision: Estimate
    recall: Estimate
    f2: Estimate
    micro_f1: Estimate

    @classmethod
    def of(cls, overlaps: Array) -> Self:
        hits, given, wanted = overlaps.T
        return cls(
            articles=len(overlaps),
            headings_per_article=float(given.mean()),
            precision=estimate(hits / np.maximum(given, 1)),
            recall=estimate(hits / wanted),
            f2=estimate(f_measure(overlaps, beta=2)),
            micro_f1=estimate(overlaps, partial(f_measure, beta=1)),
        )


@dataclass(frozen=True)
class Comparison:
    """By each article's F2. A win is an article where the first setting beats the other."""

    other_f2: float
    difference: Estimate
    wins: int
    losses: int
    ties: int

    @classmethod
    def of(cls, overlaps: Array, others: Array) -> Self:
        other = f_measure(others, beta=2)
        gains = f_measure(overlaps, beta=2) - other
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        return cls(float(other.mean()), estimate(gains), wins, losses, len(gains) - wins - losses)


@dataclass(frozen=True)
class Evaluation:
    options: dict[str, Any]
    versions: dict[str, str]
    confidence: float
    unindexed: int  # articles left out because they carry no headings
    listed: Figures
    recommended: Figures
    major: Figures | None  # those marked major against the true major ones, where the corpus marks any
    groups: dict[str, Figures]  # `listed` by structure, length and partition
    against: dict[str, Any] | None
    comparisons: dict[str, Comparison]  # for "all" and each group


def evaluate_headings(
    articles: Iterable[Article],
    options: Options,
    resources: Resources,
    against: Options | None = None,
    partitions: int = PARTITIONS,
) -> Evaluation:
    cases = Cases(articles, resources)
    settings = [options] if against is None else [options, against]
    rows, standard, lengths = [], [], []
    for case in cases:
        rows.append([_overlaps(case, case.headings(setting, resources)) for setting in settings])
        standard.append(case.is_standard)
        lengths.append(len(case.article.sentences))
    overlaps = np.array(rows)  # article, setting, what is compared, count
    listed, major = overlaps[:, 0, LISTED], overlaps[:, 0, MAJOR]
    major = major[major[:, -1] > 0]
    groups = _groups(np.array(standard), np.array(lengths), partitions)
    compared = {"all": np.ones(len(rows), bool), **groups} if against else {}
    return Evaluation(
        options=options.changed(),
        versions=resources.versions,
        confidence=CONFIDENCE,
        unindexed=cases.unindexed,
        listed=Figures.of(listed),
        recommended=Figures.of(overlaps[:, 0, RECOMMENDED]),
        major=Figures.of(major) if len(major) else None,
        groups={name: Figures.of(listed[members]) for name, members in groups.items()},
        against=against.changed() if against else None,
        comparisons={name: Comparison.of(listed[some], overlaps[some, 1, LISTED]) for name, some in compared.items()},
    )


def partition_numbers(articles: int, partitions: int) -> Array:
    """Dealt like cards, so that a corpus sorted by date or topic still gives like partitions."""
    return np.arange(articles) % partitions


def _overlaps(case: Case, headings: Sequence[Heading]) -> tuple[Overlap, Overlap, Overlap]:
    return (
        Overlap.of((heading.ui for heading in headings), case.true),
        Overlap.of((heading.ui for heading in headings if heading.recommended), case.true),
        Overlap.of((heading.ui for heading in headings if heading.major), case.major),
    )


def _groups(standard: Array, lengths: Array, partitions: int) -> dict[str, Array]:
    groups = {"standard": standard, "non-standard": ~standard}
    for least, most in LENGTH_BANDS:
        name = f"{least}-{most} sentences" if most else f"{least}+ sentences"
        groups[name] = (lengths >= least) & (lengths <= (most or lengths.max()))
    numbers = partition_numbers(len(lengths), partitions)
    groups.update({f"partition {number + 1}": numbers == number for number in range(partitions)})
    return {name: members for name, members in groups.items() if members.any() and not members.all()}

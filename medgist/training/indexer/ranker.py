"""Fit the two passes of the ranker, and the cuts on its scores."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from medgist.shared.arrays import Array
from medgist.tasks.index.merging.features import BODY_FEATURES
from medgist.tasks.index.merging.learned import FirstPass, first_pass
from medgist.tasks.index.network import Network, sigmoid
from medgist.tasks.index.tables import Ranker
from medgist.training.indexer.cases import Case
from medgist.training.indexer.descent import Rows, Schedule, fit_network
from medgist.training.indexer.examples import UNKNOWN

# Tuned on held-out training articles.
SCOUT = Schedule(widths=(32, 16), epochs=1, rate=0.01, decay=0.0)
FIRST = Schedule(widths=(160, 64), epochs=10, rate=0.004, decay=0.1)
SECOND = Schedule(widths=(96, 32), epochs=5, rate=0.003, decay=0.2)
MAJOR_WEIGHT = 0.5
MOST_LISTED = 25


def fit_ranker(cases: Sequence[Case]) -> Ranker:
    group_count = int(cases[0].indexer.tables.habits.groups.max()) + 1
    return fit_second(cases, fit_first(cases, group_count), group_count)


def fit_first(cases: Sequence[Case], group_count: int) -> Network:
    sizes = [len(case.described.sheet) for case in cases]
    width = cases[0].described.features.shape[1] + BODY_FEATURES * (len(cases[0].found) == 1)
    features = np.zeros((sum(sizes), width), np.float32)
    for case, end in zip(cases, np.cumsum(sizes), strict=True):
        count, present = case.described.features.shape
        features[end - count : end, :present] = case.described.features
    groups = np.concatenate([case.described.groups for case in cases])
    given = np.concatenate([case.given for case in cases])
    targets, weights = given[:, None].astype(np.float32), np.repeat([case.weight for case in cases], sizes)[:, None]
    chances = np.where(given, 1, 0.15).astype(np.float32)
    rows = Rows(features, groups, targets, weights.astype(np.float32), np.zeros_like(targets), chances)
    # A small network finds the easy negatives, which are most of the rows. The real one sees only some of them.
    scout = fit_network(rows, group_count, SCOUT)
    scores = np.concatenate([scout.layers(case.described.features, case.described.groups)[-1][:, 0] for case in cases])
    chances[:] = np.where(given, 1, np.clip(sigmoid(scores) * 12, 0.04, 1))
    return fit_network(rows, group_count, FIRST)


def fit_second(cases: Sequence[Case], first: Network, group_count: int) -> Ranker:
    cited = [first_pass(case.described, case.found, first, case.indexer) for case in cases]
    plain = [first_pass(case.described, without_citations(case), first, case.indexer) for case in cases]
    rows = _second_rows(cases, plain)
    second = fit_network(rows, group_count, SECOND)
    scores = sigmoid(second.layers(rows.features, rows.groups)[-1][:, 0] + rows.offsets[:, 0])
    ends = np.cumsum([len(each.places) for each in plain])[:-1]
    cuts = best_cuts(
        np.split(scores, ends), np.split(rows.targets[:, 0], ends), [len(case.example.headings) for case in cases]
    )
    return Ranker(first, second, fit_network(_second_rows(cases, cited), group_count, SECOND), cuts)


def without_citations(case: Case) -> tuple:
    return tuple(
        structs.replace(part, paths={name: found for name, found in part.paths.items() if name != "citations"})
        for part in case.found
    )


def _second_rows(cases: Sequence[Case], passes: Sequence[FirstPass]) -> Rows:
    pairs = list(zip(cases, passes, strict=True))
    given = np.concatenate([case.given[each.places] for case, each in pairs])
    major = np.concatenate([case.major[each.places] for case, each in pairs])
    weights = np.concatenate([np.full(len(each.places), case.weight) for case, each in pairs])
    log_odds = np.concatenate([each.log_odds[each.places] for each in passes])
    return Rows(
        np.concatenate([each.features for each in passes]),
        np.concatenate([case.described.groups[each.places] for case, each in pairs]),
        np.stack([given, major == 1], axis=1).astype(np.float32),
        np.stack([weights, weights * (major != UNKNOWN) * MAJOR_WEIGHT], axis=1).astype(np.float32),
        np.stack([log_odds, np.zeros_like(log_odds)], axis=1),
        np.where(given, 1, np.clip(sigmoid(log_odds) * 12, 0.2, 1)).astype(np.float32),
    )


def best_cuts(scores: Sequence[Array], hits: Sequence[Array], wanted: Sequence[int]) -> Array:
    """The least score for the best micro-F1, and that for the best mean F2. Each article has its arrays and count."""
    cuts = np.arange(0.02, 0.9, 0.01)
    listed, correct = np.zeros((2, len(wanted), len(cuts)))
    for article, (each, is_hit) in enumerate(zip(scores, hits, strict=True)):
        best = (-each).argsort(kind="stable")[:MOST_LISTED]
        passes = each[best] >= cuts[:, None]
        listed[article], correct[article] = passes.sum(axis=1), passes @ is_hit[best].astype(np.float64)
    counts = np.array(wanted)[:, None]
    f1 = correct.sum(axis=0) / (listed + counts).sum(axis=0)
    f2 = (correct / (listed + 4 * counts)).mean(axis=0)
    return np.round([cuts[f1.argmax()], min(cuts[f1.argmax()], cuts[f2.argmax()])], 2)

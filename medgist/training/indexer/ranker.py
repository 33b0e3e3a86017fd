"""Fit the ranker's networks, and the cuts on its scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from medgist.shared.arrays import Array
from medgist.tasks.index.merging.learned import FirstPass, body_inputs, first_pass
from medgist.tasks.index.network import Network, sigmoid
from medgist.tasks.index.tables import Ranker
from medgist.training.indexer.cases import Case
from medgist.training.indexer.descent import Rows, Schedule, fit_network
from medgist.training.indexer.examples import UNKNOWN

# Tuned on held-out training articles.
SCOUT = Schedule(widths=(32, 16), epochs=1, rate=0.01, decay=0.0)
FIRST = Schedule(widths=(160, 64), epochs=10, rate=0.004, decay=0.1)
BODY = Schedule(widths=(96, 32), epochs=10, rate=0.005, decay=3.0)
SECOND = Schedule(widths=(96, 32), epochs=5, rate=0.003, decay=0.2)
MAJOR_WEIGHT = 0.5
MOST_LISTED = 25


def fit_ranker(cases: Sequence[Case]) -> Ranker:
    group_count = int(cases[0].indexer.tables.habits.groups.max()) + 1
    first = fit_first([case for case in cases if case.described.body_features is None], group_count)
    body = fit_body([case for case in cases if case.described.body_features is not None], first, group_count)
    return fit_second(cases, first, body, group_count)


def fit_first(cases: Sequence[Case], group_count: int) -> Network:
    features = [case.described.features for case in cases]
    rows = _rows(cases, features, [np.zeros(len(each), np.float32) for each in features])
    given = rows.targets[:, 0] > 0
    # A small network finds the easy negatives, which are most of the rows. The real one sees only some of them.
    scout = fit_network(replace(rows, chances=np.where(given, 1, 0.15).astype(np.float32)), group_count, SCOUT)
    log_odds = np.concatenate([_log_odds(scout, case) for case in cases])
    return fit_network(replace(rows, chances=_chances(given, log_odds, 0.04)), group_count, FIRST)


def fit_body(cases: Sequence[Case], first: Network, group_count: int) -> Network:
    """Full texts are too scarce to learn everything from, so they teach only a correction to the first network."""
    if not cases:
        return Network.untrained()
    log_odds = [_log_odds(first, case) for case in cases]
    features = [body_inputs(case.described, each) for case, each in zip(cases, log_odds, strict=True)]
    return fit_network(_rows(cases, features, log_odds), group_count, BODY)


def _log_odds(network: Network, case: Case) -> Array:
    return network.layers(case.described.features, case.described.groups)[-1][:, 0]


def _rows(cases: Sequence[Case], features: Sequence[Array], log_odds: Sequence[Array]) -> Rows:
    given, offsets = np.concatenate([case.given for case in cases]), np.concatenate(log_odds)
    weights = np.repeat([case.weight for case in cases], [len(each) for each in features])
    return Rows(
        np.concatenate([np.ascontiguousarray(each) for each in features]),  # batches are taken by row
        np.concatenate([case.described.groups for case in cases]),
        given[:, None].astype(np.float32),
        weights[:, None].astype(np.float32),
        offsets[:, None],
        _chances(given, offsets, 0.15),
    )


def _chances(given: Array, log_odds: Array, least: float) -> Array:
    return np.where(given, 1, np.clip(sigmoid(log_odds) * 12, least, 1)).astype(np.float32)


def fit_second(cases: Sequence[Case], first: Network, body: Network, group_count: int) -> Ranker:
    cited = [first_pass(case.described, case.found, first, body, case.indexer) for case in cases]
    plain = [first_pass(case.described, without_citations(case), first, body, case.indexer) for case in cases]
    rows = _second_rows(cases, plain)
    second = fit_network(rows, group_count, SECOND)
    scores = sigmoid(second.layers(rows.features, rows.groups)[-1][:, 0] + rows.offsets[:, 0])
    ends = np.cumsum([len(each.places) for each in plain])[:-1]
    cuts = best_cuts(
        np.split(scores, ends), np.split(rows.targets[:, 0], ends), [len(case.example.headings) for case in cases]
    )
    return Ranker(first, body, second, fit_network(_second_rows(cases, cited), group_count, SECOND), cuts)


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
        _chances(given, log_odds, 0.2),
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

"""The learned ranker's second pass: boosted trees that also see how the first pass scored the other sentences."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.rank.forest import Forest
from medgist.tasks.rank.learned.features import Features, Named, emphasis, mean_cosines
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.vectorize.counts import share, sum_by

_FIRST_PASS = "first pass"
_STANDING = "standing in the article"
_RIVALS = 12  # the best sentences of the first pass, which all others are compared with


def second_pass_inputs(reading: Reading, features: Features, wording: Array, scores: Array) -> Features:
    """The `scores` of the first pass, the part of them that is `wording`, its features, and what follows from them.

    Trained models depend on their order and meaning.
    """
    first = Features.of([(_FIRST_PASS, scores), (_FIRST_PASS, scores - scores.mean()), ("wording", wording)])
    return first.beside(features, Features.of(_standing(reading, scores), _rivalry(reading, scores)))


def second_pass_effects(trees: Forest, inputs: Features, first_effects: Features) -> Features:
    """Each feature's share in the trees' score.

    What the trees take from the first pass goes to that pass's own features, as far as it follows a straight line.
    """
    effects = trees.effects(inputs.values)[:, :, 0]
    is_first = np.array(inputs.names) == _FIRST_PASS
    taken, first = effects[:, is_first].sum(axis=1), first_effects.values.sum(axis=1)
    slope = share(taken @ (first - first.mean()), len(first) * first.var())
    return Features(first_effects.names, slope * first_effects.values).beside(
        Features(tuple(name for name in inputs.names if name != _FIRST_PASS), effects[:, ~is_first]),
        Features.of([(_STANDING, taken - slope * first)]),
    )


def _standing(reading: Reading, scores: Array) -> Named:
    padded = np.concatenate(([0, 0], scores, [0, 0]))
    best_so_far = np.maximum.accumulate(padded[1:-3])
    sections = reading.layout.sections
    paragraphs = np.cumsum(reading.layout.in_paragraph.before == 0)
    yield _STANDING, 1 - np.searchsorted(np.sort(scores), scores) / len(scores)
    for column in (padded[:-4], padded[1:-3], padded[3:-1], padded[4:], best_so_far, scores - best_so_far):
        yield "strength of its neighbours", column
    for groups in (sections, paragraphs):
        yield "strength of its neighbours", sum_by(groups, scores, 0)[groups] / np.bincount(groups)[groups]


def _rivalry(reading: Reading, scores: Array) -> Named:
    units = reading.units
    rivals = np.argsort(-scores, kind="stable")[:_RIVALS]
    cosines = np.array([units.times(units.row(rival + 1))[1:] for rival in rivals])
    cosines[np.arange(len(rivals)), rivals] = 0
    stronger = cosines * (scores[rivals, None] > scores)
    earlier = cosines * (rivals[:, None] < np.arange(len(scores)))
    for column in (stronger.max(axis=0), stronger.sum(axis=0), earlier.max(axis=0)):
        yield "overlap with stronger sentences", column
    yield "likeness to strong sentences", cosines.max(axis=0)
    yield "likeness to strong sentences", cosines.mean(axis=0)
    yield "likeness to strong sentences", mean_cosines(reading, emphasis(scores))

"""The learned ranker's second pass: a network that also sees how the first pass scored the other sentences."""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.features import Features, Named, emphasis, mean_cosines
from medgist.tasks.rank.learned.network import Network, probability
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.vectorize.counts import sum_by

_FIRST_PASS = "first pass"
_RIVALS = 12  # the best sentences of the first pass, which all others are compared with


def second_pass_inputs(reading: Reading, features: Features, wording: Array, scores: Array) -> Features:
    """The `scores` of the first pass, the part of them that is `wording`, its features, and what follows from them.

    Trained models depend on their order and meaning.
    """
    first = Features.of([(_FIRST_PASS, scores), (_FIRST_PASS, scores - scores.mean()), ("wording", wording)])
    return first.beside(features, Features.of(_standing(reading, scores), _rivalry(reading, scores)))


def second_pass_effects(network: Network, inputs: Features, first_effects: Features) -> Features:
    """Each feature's share in the network's probability. What it takes from the first pass goes to that pass's own."""
    odds = network.predict(inputs.values)[:, 0]
    midway = probability((odds + network.predict(network.means[None])[0, 0]) / 2)
    slopes = network.slopes(inputs.values) * (midway * (1 - midway))[:, None]
    is_first = np.array(inputs.names) == _FIRST_PASS
    indirect = first_effects.values * (slopes * network.scales)[:, is_first].sum(axis=1, keepdims=True)
    direct = (slopes * network.standardized(inputs.values))[:, ~is_first]
    names = tuple(name for name in inputs.names if name != _FIRST_PASS)
    return Features(first_effects.names, indirect).beside(Features(names, direct))


def _standing(reading: Reading, scores: Array) -> Named:
    padded = np.concatenate(([0, 0], scores, [0, 0]))
    best_so_far = np.maximum.accumulate(padded[1:-3])
    sections = reading.layout.sections
    paragraphs = np.cumsum(reading.layout.in_paragraph.before == 0)
    yield "standing in the article", 1 - np.searchsorted(np.sort(scores), scores) / len(scores)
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

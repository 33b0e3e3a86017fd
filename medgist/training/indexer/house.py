"""Adapt a trained indexer to a corpus that is too small to train on.

Each heading's log odds get a correction, b + w·topic + m·[the article names it], fitted by logistic regression with the
indexer's own log odds as the offset. A Gaussian prior keeps the correction near 0 unless the corpus contradicts the
indexer again and again, so a few dozen articles can teach a habit without unteaching anything else.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from medgist.shared.arrays import Array
from medgist.shared.options import Options
from medgist.tasks.index.merging import house
from medgist.tasks.index.merging.learned import judge
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.network import sigmoid
from medgist.tasks.index.tables import HouseStyle
from medgist.training.indexer.cases import case_of
from medgist.training.indexer.examples import Example

# Standard deviations of the priors, tuned on training sources that the ranker never saw.
CONSTANT_SPREAD, TOPIC_SPREAD, MENTION_SPREAD = 0.5, 0.9, 0.6
# A heading that the corpus often has and the indexer seldom suggests may be corrected much further.
SURPRISE_SPREAD = 0.5
MOST_HEADINGS = 6000
STEPS = 30
CHECKED_SHARE = 5  # one article in this many is held out at first, to report what adapting gains


@dataclass(frozen=True)
class _Sample:
    """Matrices with a row an article; all but `descriptions` have a column for each of the corrected headings."""

    descriptions: Array
    offsets: Array
    named: Array
    given: Array

    def rows(self, chosen: Array) -> "_Sample":
        return _Sample(self.descriptions[chosen], self.offsets[chosen], self.named[chosen], self.given[chosen])


def learn_house_style(examples: Sequence[Example], indexer: Indexer, report: Callable[[str], None]) -> HouseStyle:
    """A style that the indexer already has is kept, and corrected further."""
    report(f"Indexing {len(examples):,} articles with the present model")
    headings, sample = _sample(examples, replace(indexer, citations=None))
    checked = np.arange(len(examples)) % CHECKED_SHARE == CHECKED_SHARE - 1
    if checked.any():
        report(_gain(sample.rows(checked), _fit(sample.rows(~checked)), indexer))
    weights, mention_weights = _fit(sample)
    earlier = indexer.house_headings >= 0
    if earlier.any():
        places = headings.searchsorted(indexer.house_headings[earlier])
        weights[places] += indexer.house.weights[earlier]
        mention_weights[places] += indexer.house.mention_weights[earlier]
    return HouseStyle(indexer.vocabulary.codes[headings], weights, mention_weights)


def _sample(examples: Sequence[Example], indexer: Indexer) -> tuple[Array, _Sample]:
    """The headings to correct, rising: those that are most often given or expected."""
    interest = np.zeros(indexer.vocabulary.descriptor_count)
    judged = []
    for example in examples:
        case = case_of(example, indexer, Options())
        described = case.described
        log_odds = judge(described, case.found, indexer)[0]
        interest[example.headings] += 1
        interest[described.sheet.headings] += sigmoid(log_odds)
        judged.append((described.sheet.headings, log_odds, described.is_named, house.describe(described.topic)))
    headings = (-interest).argsort(kind="stable")[: min(MOST_HEADINGS, int((interest >= 0.5).sum()))]
    headings = np.union1d(headings, indexer.house_headings[indexer.house_headings >= 0])
    offsets, named = zip(*(house.starting_point(headings, *each[:3]) for each in judged), strict=True)
    given = np.array([np.isin(headings, example.headings) for example in examples])
    sample = _Sample(np.array([each[3] for each in judged]), np.array(offsets, np.float32), np.array(named), given)
    earlier = indexer.house_headings >= 0
    if earlier.any():
        places = headings.searchsorted(indexer.house_headings[earlier])
        sample.offsets[:, places] += sample.descriptions @ indexer.house.weights[earlier].T
        sample.offsets[:, places] += sample.named[:, places] * indexer.house.mention_weights[earlier]
    return headings, sample


def _fit(sample: _Sample) -> tuple[Array, Array]:
    """The weights of greatest posterior probability. Each heading is a problem of its own, but all step together."""
    inputs, count = sample.descriptions, sample.given.shape[1]
    missed = np.maximum(sample.given.sum(axis=0) - 2 * sigmoid(sample.offsets).sum(axis=0) - 1, 0)
    # By heading: the constant, the topic's dimensions, and the mention. The search runs in units of these.
    spreads = np.array([CONSTANT_SPREAD, *[TOPIC_SPREAD] * (inputs.shape[1] - 1), MENTION_SPREAD], np.float32)
    spreads = spreads * (1 + SURPRISE_SPREAD * np.log1p(missed)).astype(np.float32)[:, None]
    # Common headings have steep losses; smaller steps for them let one search suit all.
    paces = (1 + sample.given.sum(axis=0, dtype=np.float32)[:, None] / 10) ** -0.5

    def loss(flat: Array) -> tuple[float, Array]:
        units = flat.reshape(count, -1).astype(np.float32) * paces
        weights = units * spreads
        log_odds = _corrected(sample, weights[:, :-1], weights[:, -1])
        errors = sigmoid(log_odds) - sample.given
        gradient = np.column_stack([errors.T @ inputs, (errors * sample.named).sum(axis=0)]) * spreads + units
        value = (np.logaddexp(0, log_odds) - log_odds * sample.given).sum(dtype=np.float64) + (units**2).sum() / 2
        return float(value), (gradient * paces).ravel().astype(np.float64)

    found = minimize(loss, np.zeros(spreads.size), jac=True, method="L-BFGS-B", options={"maxiter": STEPS, "maxcor": 5})
    weights = (found.x.reshape(count, -1) * paces * spreads).astype(np.float32)
    return weights[:, :-1].copy(), weights[:, -1].copy()


def _corrected(sample: _Sample, weights: Array, mention_weights: Array) -> Array:
    return sample.offsets + sample.descriptions @ weights.T + sample.named * mention_weights


def _gain(sample: _Sample, fitted: tuple[Array, Array], indexer: Indexer) -> str:
    def micro_f1(log_odds: Array) -> float:
        recommended = sigmoid(log_odds) >= indexer.ranker.cuts[0]
        return 2 * (recommended & sample.given).sum() / max(recommended.sum() + sample.given.sum(), 1)

    before, after = micro_f1(sample.offsets), micro_f1(_corrected(sample, *fitted))
    return f"Micro-F1 on {len(sample.given):,} articles held out for this: {before:.3f} before, {after:.3f} after"

"""Fit the ranker's networks by Adam on the logistic loss.

scikit-learn's perceptron has no offsets, no biases by group and no weights by output, and this needs all three.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from medgist.shared.arrays import Array
from medgist.tasks.index.network import Network, sigmoid
from medgist.training.indexer.habits import SPARE_GROUP

BATCH = 1024
LEAST_STEPS = 300
SPARE_SHARE = 0.05  # of the rows are shown as of the spare group, so that it is trained too


@dataclass(frozen=True)
class Rows:
    """Parallel arrays. `targets`, `weights` and `offsets` have a column for each output."""

    features: Array
    groups: Array
    targets: Array
    weights: Array
    offsets: Array
    chances: Array  # of being drawn in an epoch; easy rows need not be seen every time


@dataclass(frozen=True)
class Schedule:
    widths: tuple[int, int]
    epochs: int
    rate: float
    decay: float


class Adam:
    def __init__(self, parameters: list[Array]) -> None:
        self._parameters = parameters
        self._means = [np.zeros_like(each) for each in parameters]
        self._squares = [np.zeros_like(each) for each in parameters]
        self._steps = 0

    def step(self, gradients: list[Array], rate: float, decay: float = 0.0) -> None:
        self._steps += 1
        size = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for parameter, gradient, mean, square in zip(
            self._parameters, gradients, self._means, self._squares, strict=True
        ):
            # The small constants keep an idle parameter's moments from decaying into slow, denormal numbers.
            mean += 0.1 * (gradient + 1e-20 - mean)
            square += 0.01 * (gradient * gradient + 1e-20 - square)
            parameter -= size * mean / (np.sqrt(square) + 1e-7) + rate * decay * (parameter.ndim > 1) * parameter


def fit_network(rows: Rows, group_count: int, schedule: Schedule) -> Network:
    random = np.random.default_rng(0)
    sample = rows.features[:: max(len(rows.features) // 100_000, 1)].astype(np.float32)
    means, spreads = sample.mean(axis=0), _spreads(sample)
    parameters = _initial(random, len(means), group_count, schedule.widths, rows.targets.shape[1])
    network, adam = Network(*parameters), Adam(parameters)
    batches: list[Array] = []
    for _ in range(max(schedule.epochs, LEAST_STEPS // (int(rows.chances.sum()) // BATCH + 1))):
        drawn = random.permutation((random.random(len(rows.chances)) < rows.chances).nonzero()[0].astype(np.int32))
        batches += np.array_split(drawn, len(drawn) // BATCH + 1)
    for step, batch in enumerate(batches):
        features = (np.take(rows.features, batch, axis=0).astype(np.float32) - means) / spreads
        groups = np.where(random.random(len(batch)) < SPARE_SHARE, SPARE_GROUP, rows.groups[batch])
        first, second, outputs = network.layers(features, groups)
        errors = (sigmoid(outputs + rows.offsets[batch]) - rows.targets[batch]) * rows.weights[batch]
        errors /= rows.chances[batch, None] * BATCH
        pace = min((step + 1) / 50, 1 - step / len(batches))
        adam.step(_gradients(network, features, groups, first, second, errors), schedule.rate * pace, schedule.decay)
    scaled = network.first / spreads[:, None]
    return replace(network, first=scaled, group_biases=network.group_biases - means @ scaled)


def _spreads(sample: Array) -> Array:
    """The deviation; but a feature that is nearly always 0 is not blown up for it."""
    sizes = np.sqrt((sample**2).sum(axis=0) / np.maximum((sample != 0).sum(axis=0), 1))
    spreads = np.maximum(sample.std(axis=0), sizes / 4)
    return np.where(spreads > 0, spreads, np.inf).astype(np.float32)  # one that never occurred gets no say


def _initial(
    random: np.random.Generator, inputs: int, groups: int, widths: tuple[int, int], outputs: int
) -> list[Array]:
    first, second = widths
    parameters = [
        random.standard_normal((inputs, first)) / inputs**0.5,
        np.zeros((groups, first)),
        random.standard_normal((first, second)) / first**0.5,
        np.zeros(second),
        random.standard_normal((second, outputs)) * 0.01,
        np.zeros(outputs),
    ]
    return [each.astype(np.float32) for each in parameters]


def _gradients(
    network: Network, features: Array, groups: Array, first: Array, second: Array, errors: Array
) -> list[Array]:
    at_second = (errors @ network.last.T) * (second > 0)
    at_first = (at_second @ network.second.T) * (first > 0)
    ones, count = np.ones(len(groups), np.float32), len(network.group_biases)
    members = sparse.csc_array((ones, groups, np.arange(len(groups) + 1)), shape=(count, len(groups)))
    return [
        features.T @ at_first,
        members @ at_first,
        first.T @ at_second,
        ones @ at_second,
        second.T @ errors,
        ones @ errors,
    ]

"""Fit a `Network` with Adam. scikit-learn's networks take no falling rate with Adam."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.network import Network, probability

_MOMENTUM, _SMOOTHING = 0.9, 0.995
_DECAY = 0.02
_LEAST_STEPS, _MOST_STEPS = 100, 20_000


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    epochs: int
    batch: int = 512
    rate: float = 0.004  # at the start; it falls to 0 in a straight line


def fit_network(samples: Array, targets: Array, recipe: Recipe) -> Network:
    """`targets` are samples by outputs, from 0 to 1. The network gives their log odds."""
    random = np.random.default_rng(0)
    sizes = (samples.shape[1], *recipe.hidden, targets.shape[1])
    weights = tuple((random.standard_normal(shape) / np.sqrt(shape[0])).astype(np.float32) for shape in pairwise(sizes))
    biases = tuple(np.zeros(size, np.float32) for size in sizes[1:])
    means = np.clip(targets.mean(axis=0, dtype=np.float64), 1e-4, 1 - 1e-4)
    biases[-1][:] = np.log(means / (1 - means))
    network = Network(*standard_scale(samples), weights, biases)

    parameters = (*weights, *biases)
    velocities, variances = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    steps = min(max(recipe.epochs * len(samples) // recipe.batch, _LEAST_STEPS), _MOST_STEPS)
    for step in range(1, steps + 1):
        batch = random.integers(len(samples), size=recipe.batch)
        gradients = _gradients(network, network.standardized(samples[batch]), targets[batch])
        rate = recipe.rate * (1 - step / steps)
        correction = (1 - _SMOOTHING**step) ** 0.5 / (1 - _MOMENTUM**step)
        for parameter, gradient, velocity, variance in zip(parameters, gradients, velocities, variances, strict=True):
            velocity += (1 - _MOMENTUM) * (gradient - velocity)
            variance += (1 - _SMOOTHING) * (gradient**2 - variance)
            parameter -= rate * correction * velocity / (np.sqrt(variance) + 1e-8)
        for matrix in weights:
            matrix *= 1 - rate * _DECAY
    return network


def standard_scale(samples: Array) -> tuple[Array, Array]:
    """Means and reciprocal deviations. A feature that does not vary gets the scale 0, and never counts."""
    deviations = samples.std(axis=0, dtype=np.float64)
    scales = np.where(deviations > 1e-6, 1 / np.maximum(deviations, 1e-6), 0)
    return samples.mean(axis=0, dtype=np.float64).astype(np.float32), scales.astype(np.float32)


def _gradients(network: Network, inputs: Array, targets: Array) -> list[Array]:
    """Of the cross-entropy: for the weights, then for the biases."""
    layers = network.layers(inputs)
    error = (probability(layers[-1]) - targets) / len(inputs)
    for_weights, for_biases = [], []
    for depth in reversed(range(len(layers))):
        below = np.maximum(layers[depth - 1], 0) if depth else inputs
        for_weights.append(below.T @ error)
        for_biases.append(error.sum(axis=0))
        if depth:
            error = (error @ network.weights[depth].T) * (below > 0)
    return for_weights[::-1] + for_biases[::-1]

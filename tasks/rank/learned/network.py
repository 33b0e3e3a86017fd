"""A small feed-forward network. For thousands of rows it is many times faster in numpy than trees are."""

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array


class Network(Struct, frozen=True):
    """Rectified hidden layers and a linear output, over standardized inputs."""

    means: Array
    scales: Array
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    def predict(self, samples: Array) -> Array:
        """Samples by outputs."""
        return self.layers(self.standardized(samples))[-1]

    def standardized(self, samples: Array) -> Array:
        # Far outside its training data a network's output means nothing.
        return np.clip((samples - self.means) * self.scales, -6, 6)

    def layers(self, inputs: Array) -> list[Array]:
        layers = [inputs @ self.weights[0] + self.biases[0]]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            layers.append(np.maximum(layers[-1], 0) @ weights + biases)
        return layers


def probability(log_odds: Array) -> Array:
    return (1 + np.tanh(log_odds / 2)) / 2

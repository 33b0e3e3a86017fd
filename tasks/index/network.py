"""The small neural network that each pass of the ranker is."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array


@dataclass(frozen=True)
class Network:
    """Two rectified layers. The first one's bias depends on the candidate's group."""

    first: Array
    group_biases: Array
    second: Array
    second_biases: Array
    last: Array
    last_biases: Array

    def layers(self, features: Array, groups: Array) -> tuple[Array, Array, Array]:
        """The two hidden layers and the outputs, each with a row for every row of `features`.

        Features that are left off the end count as 0.
        """
        first = features @ self.first[: features.shape[1]]
        first += self.group_biases[groups]
        np.maximum(first, 0, out=first)
        second = first @ self.second
        second += self.second_biases
        np.maximum(second, 0, out=second)
        return first, second, second @ self.last + self.last_biases


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)

"""The small neural network that each pass of the ranker is."""

from dataclasses import dataclass, fields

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

    @staticmethod
    def untrained() -> "Network":
        return Network(*[np.zeros(0, np.float32)] * len(fields(Network)))

    @property
    def is_trained(self) -> bool:
        return self.first.size > 0

    def layers(self, features: Array, groups: Array) -> tuple[Array, Array, Array]:
        """The two hidden layers and the outputs, each with a row for every row of `features`."""
        first = features @ self.first
        first += self.group_biases[groups]
        np.maximum(first, 0, out=first)
        second = first @ self.second
        second += self.second_biases
        np.maximum(second, 0, out=second)
        return first, second, second @ self.last + self.last_biases


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)

"""Decision trees as flat arrays, walked for all sentences and trees at once."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from medgist.shared.arrays import Array


class Forest(Struct, frozen=True):
    """The prediction is the sum of one leaf from each tree. All arrays but `roots` have an entry for each node."""

    roots: Array
    features: Array
    thresholds: Array  # infinite in a leaf
    children: Array  # nodes by 2: for a value up to the threshold, and above it. A leaf is its own child.
    values: Array  # nodes by outputs; inner nodes hold the mean of their training samples

    def predict(self, samples: Array) -> Array:
        *_, leaves = self._levels(samples)
        return self.values[leaves].sum(axis=1, dtype=np.float64)

    def effects(self, samples: Array) -> Array:
        """Samples by features by outputs: each split's change of the value goes to its feature (Saabas's method)."""
        effects = np.zeros((*samples.shape, self.values.shape[1]))
        levels = self._levels(samples)
        above = next(levels)
        for nodes in levels:
            cells = (np.arange(len(samples))[:, None], self.features[above])
            np.add.at(effects, cells, self.values[nodes] - self.values[above])
            above = nodes
        return effects

    def _levels(self, samples: Array) -> Iterator[Array]:
        """The node of each sample in each tree, from the roots down to the leaves."""
        flat = samples.astype(np.float32).ravel()
        offsets = np.arange(len(samples))[:, None] * samples.shape[1]
        nodes = np.tile(self.roots, (len(samples), 1))
        while True:
            yield nodes
            thresholds = self.thresholds.take(nodes)
            if np.isinf(thresholds).all():
                return
            nodes = self.children.take(2 * nodes + (flat.take(offsets + self.features.take(nodes)) > thresholds))

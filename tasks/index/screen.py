"""The topic model's logits for all its headings, exact only for the likeliest.

Reading every heading's whole vector is the dearest step of indexing an abstract. Their principal components find the
few hundred headings that matter, and only those are scored exactly.
"""

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.index.tables import TopicModel

# On training articles, these find 99.9% of the 80 likeliest headings.
COMPONENTS = 48
SHORTLIST = 500


class Screen:
    def __init__(self, model: TopicModel) -> None:
        self._model = model
        vectors = model.heading_vectors[model.trained]
        self._axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -COMPONENTS:].copy()
        self._components = self._axes.T @ vectors.T
        self._biases = model.biases[model.trained]

    def shortlist(self, topic: Array) -> tuple[Array, Array, float]:
        """The likeliest headings' rows, rising; their exact logits; and the log of the softmax's denominator."""
        logits = topic @ self._axes @ self._components + self._biases
        count = min(SHORTLIST, len(logits))
        places = (logits >= np.partition(logits, -count)[-count]).nonzero()[0]
        rows = self._model.trained[places]
        logits[places] = exact = self._model.heading_vectors[rows] @ topic + self._biases[places]
        top = logits.max()
        return rows, exact, float(top + np.log(np.exp(logits - top).sum()))

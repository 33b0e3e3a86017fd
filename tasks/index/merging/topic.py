"""A text's topic, and how the topic model scores the candidates under it."""

from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.tasks.index.model import Indexer
from medgist.tasks.index.paths.classifier import highest


@dataclass(frozen=True)
class Topic:
    vector: Array
    likeliest: Array  # headings
    log_total: float
    logits: Array  # of those, falling

    @staticmethod
    def of(vector: Array, count: int, indexer: Indexer) -> "Topic":
        rows, logits, log_total = indexer.screen.shortlist(vector)
        best = highest(logits, count)
        return Topic(vector, indexer.heading_of[rows[best]], log_total, logits[best])


@dataclass(frozen=True)
class Placed:
    """The candidates in the topic model."""

    vectors: Array
    lengths: Array
    biases: Array

    @staticmethod
    def of(headings: Array, indexer: Indexer) -> "Placed":
        model = indexer.tables.topics
        vectors = model.heading_vectors[indexer.kin_row_of[headings]]
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-6
        return Placed(vectors, lengths, model.biases[indexer.row_of[headings]])

    def columns(self, topic: Topic) -> list[Array]:
        """The last is the log of the candidate's place among the likeliest."""
        products = self.vectors @ topic.vector
        logits = products + self.biases
        places = (-topic.logits).searchsorted(-logits - 1e-3)
        cosines = products / (self.lengths * max(float(np.sqrt(topic.vector @ topic.vector)), 1e-6))
        return [logits - topic.log_total, np.exp((logits - topic.log_total) / 2), products, cosines, np.log1p(places)]

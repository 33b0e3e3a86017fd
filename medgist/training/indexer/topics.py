"""Train the low-rank model: P(heading | text) = softmax(heading vector · Σ term weight × term vector + bias).

A heading's vector is the sum of its own, its ancestors' and those of the words of its name. So a heading with few
examples or none still gets one.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from medgist.shared.arrays import Array
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index import terms
from medgist.tasks.index.tables import Embedding, Names, TopicModel
from medgist.training.indexer.examples import Example, label_matrix, matrix_of, weights_of
from medgist.training.indexer.texts import choose_terms, term_matrix

# All tuned on held-out training articles.
TERMS = {
    terms.WORD: (22_000, 1.0),
    terms.TITLE_WORD: (4_000, 0.9),
    terms.PAIR: (6_000, 0.5),
    terms.CONCEPT: (9_000, 0.8),
    terms.TITLE_CONCEPT: (1_000, 0.6),
    terms.FAMILY: (5_000, 0.6),
}
DIMENSIONS = 192
EPOCHS = 4
BATCH = 512
TERM_RATE, HEADING_RATE, BIAS_RATE = 0.16, 0.008, 0.05
DROPOUT = 0.2
SAMPLED = 1500  # headings that stand in for all those that a batch does not hold
LEAST_EXAMPLES = 3  # for a heading to be suggested by this model
BODY_WEIGHT = 0.3  # of each zone of a full text


class _Rows:
    """A matrix that AdaGrad changes a few rows at a time, with one step size a row."""

    def __init__(self, values: Array) -> None:
        self.values = values.astype(np.float32)
        self._squares = np.zeros(len(values), np.float32)

    def descend(self, rows: Array, gradients: Array, rate: float, damping: float) -> None:
        self._squares[rows] += np.einsum("ij,ij->i", gradients, gradients) / gradients.shape[1]
        gradients *= (rate / np.sqrt(self._squares[rows] + damping))[:, None]
        self.values[rows] -= gradients


def train_topics(examples: Sequence[Example], names: Names, vocabulary: Vocabulary) -> TopicModel:
    known = choose_terms([example.parts[0] for example in examples], TERMS)
    owners = np.arange(len(examples)).repeat([len(example.parts) for example in examples])
    parts = [part for example in examples for part in example.parts]
    texts = term_matrix(parts, [examples[owner].role.source for owner in owners.tolist()], known)
    labels = label_matrix(examples, vocabulary)
    shares = np.array([1 if part.zone == "opening" else BODY_WEIGHT for part in parts], np.float32)
    targets = sparse.csr_array(labels[owners] * (weights_of(examples)[owners] * shares)[:, None])
    pieces = _pieces(names, vocabulary)
    term_vectors, piece_vectors, biases = _fit(texts, targets, pieces)
    counts = labels.sum(axis=0)
    return TopicModel(
        known,
        _in_bytes(term_vectors[: len(known.keys)]),
        _in_bytes(np.pad(pieces @ piece_vectors, ((0, 1), (0, 0)))),
        np.append(biases, np.median(biases[counts == counts.min()])).astype(np.float32),
        (counts >= min(LEAST_EXAMPLES, counts.max())).nonzero()[0].astype(np.int32),
    )


def _fit(texts: sparse.csr_array, targets: sparse.csr_array, pieces: sparse.csr_array) -> tuple[Array, Array, Array]:
    random = np.random.default_rng(0)
    term_vectors = _Rows(random.standard_normal((texts.shape[1], DIMENSIONS), np.float32) * 0.02)
    piece_vectors = _Rows(random.standard_normal((pieces.shape[1], DIMENSIONS), np.float32) * 0.02)
    biases = _Rows(np.log(targets.sum(axis=0) + 0.1)[:, None])
    count = targets.shape[1]
    # Sampled softmax: a heading's logit is raised by the odds against its being in a batch's sample.
    missed = max(1 - SAMPLED / count, 0) * np.exp(-targets.count_nonzero(axis=0) * min(BATCH / targets.shape[0], 1))
    corrections = -np.log1p(-missed).astype(np.float32)
    batches = [
        batch
        for _ in range(EPOCHS)
        for batch in np.array_split(random.permutation(texts.shape[0]), -(-texts.shape[0] // BATCH))
    ]
    for step, batch in enumerate(batches):
        inputs, wanted = texts[batch], targets[batch].tocoo()
        inputs.data *= (random.random(inputs.nnz, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
        inputs.eliminate_zeros()
        sample = np.union1d(wanted.col, random.choice(count, min(SAMPLED, count), replace=False))
        made_of = pieces[sample]
        topics, vectors = inputs @ term_vectors.values, made_of @ piece_vectors.values
        errors = topics @ vectors.T
        errors += biases.values[sample, 0] + corrections[sample]
        errors -= errors.max(axis=1, keepdims=True)
        np.exp(np.maximum(errors, -30, out=errors), out=errors)  # denormal numbers would slow the products tenfold
        errors *= (wanted.sum(axis=1) / errors.sum(axis=1))[:, None]
        errors[wanted.row, sample.searchsorted(wanted.col)] -= wanted.data
        pace = min(1.0, 2 * (1 - step / len(batches)))
        term_vectors.descend(*_back(inputs, errors @ vectors), TERM_RATE * pace, 1e-3)
        piece_vectors.descend(*_back(made_of, errors.T @ topics), HEADING_RATE * pace, 1e-2)
        biases.descend(sample, errors.sum(axis=0)[:, None], BIAS_RATE * pace, 1)
    return term_vectors.values, piece_vectors.values, biases.values[:, 0]


def _back(matrix: sparse.csr_array, gradients: Array) -> tuple[Array, Array]:
    """The rows of the table that `matrix` multiplied, and their gradients."""
    transposed = matrix.T.tocsr()
    rows = np.diff(transposed.indptr).nonzero()[0]
    return rows, transposed[rows] @ gradients


def _pieces(names: Names, vocabulary: Vocabulary) -> sparse.csr_array:
    """By heading: the weights of the learned vectors that add up to its own."""
    count = vocabulary.descriptor_count
    parents = matrix_of([vocabulary.parents[heading] for heading in range(count)], count)
    parents = sparse.csr_array(parents / np.maximum(parents.sum(axis=1), 1)[:, None])
    words = sparse.csr_array(
        (np.sqrt(names.shares, dtype=np.float32), names.by_word.keys.searchsorted(names.words), names.starts[:-1]),
        shape=(count, len(names.by_word.keys)),
    )
    shared = words[:, (words.count_nonzero(axis=0) > 1).nonzero()[0]]
    own = sparse.eye_array(count)
    family = 0.5 * own + 0.7 * parents + 0.5 * parents @ parents
    return sparse.hstack([own, family, 0.7 * shared], format="csr", dtype=np.float32)


def _in_bytes(vectors: Array) -> Embedding:
    scales = np.abs(vectors).max(axis=1) / 127 + 1e-12
    return Embedding(np.round(vectors / scales[:, None]).astype(np.int8), scales.astype(np.float32))

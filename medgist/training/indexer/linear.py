"""Train a sparse linear support-vector machine for each heading.

Nearly all negative examples lie beyond the margin and change nothing, so each model sees only the articles for which
the topic model wrongly favours its heading, and a few others.
"""

import warnings
from collections.abc import Sequence

import numpy as np
import sklearn
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from medgist.shared.arrays import Array
from medgist.shared.vocabulary import Vocabulary
from medgist.tasks.index import terms
from medgist.tasks.index.paths.classifier import highest, topic_of
from medgist.tasks.index.tables import LinearModels, TopicModel
from medgist.training.indexer.examples import Example, label_matrix, matrix_of, weights_of
from medgist.training.indexer.texts import choose_terms, term_matrix

# All tuned on held-out training articles.
TERMS = {
    terms.WORD: (35_000, 1.0),
    terms.TITLE_WORD: (10_000, 1.0),
    terms.PAIR: (80_000, 0.6),
    terms.CONCEPT: (18_000, 1.0),
    terms.TITLE_CONCEPT: (7_000, 0.7),
    terms.FAMILY: (7_000, 0.5),
}
COST = 1.0
LEAST_EXAMPLES = 4
FAVOURED = 50  # headings an article, which it is then an example for
RANDOM_NEGATIVES = 60  # and as many more as there are positives
WEIGHTS_KEPT = (20, 16)  # a + b·√positives
NO_MODEL = -2.0


def train_linear(examples: Sequence[Example], topics: TopicModel, vocabulary: Vocabulary) -> LinearModels:
    openings = [example.parts[0] for example in examples]
    known = choose_terms(openings, TERMS)
    texts = term_matrix(openings, [example.role.source for example in examples], known).astype(np.float64)
    # An empty text, which is a heavy negative example. It holds the bias where the negatives left out would.
    texts.resize(len(examples) + 1, texts.shape[1])
    weights = np.append(np.sqrt(weights_of(examples)), 20)
    positives, favoured = label_matrix(examples, vocabulary).T.tocsr(), _favoured(examples, topics, vocabulary)
    random = np.random.default_rng(0)
    count = vocabulary.descriptor_count + 1
    columns, steps = [np.zeros(0)] * count, [np.zeros(0)] * count
    scales, biases = np.zeros(count, np.float32), np.full(count, NO_MODEL, np.float32)
    for heading in (np.diff(positives.indptr) >= LEAST_EXAMPLES).nonzero()[0].tolist():
        wanted = _row(positives, heading)
        others = random.integers(len(examples), size=RANDOM_NEGATIVES + len(wanted))
        rows = np.unique(np.concatenate([wanted, _row(favoured, heading), others, [len(examples)]]))
        learned, biases[heading] = _fit(texts[rows], np.isin(rows, wanted), weights[rows])
        sizes = np.abs(learned[: len(known.keys)])
        kept = highest(sizes, int(WEIGHTS_KEPT[0] + WEIGHTS_KEPT[1] * len(wanted) ** 0.5), above=0.03)
        scales[heading] = sizes.max(initial=1e-6) / 127
        columns[heading], steps[heading] = kept, np.round(learned[kept] / scales[heading])
    by_term = matrix_of(columns, len(known.keys), steps).T.tocsr()
    starts, rows, weights = by_term.indptr.astype(np.int32), by_term.indices.astype(np.uint16), by_term.data
    return LinearModels(known, starts, rows, weights.astype(np.int8), scales, biases)


def _fit(texts: sparse.csr_array, wanted: Array, weights: Array) -> tuple[Array, float]:
    machine = LinearSVC(C=COST, dual=True, tol=0.2, max_iter=12, intercept_scaling=0.5, random_state=0)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the weights that survive pruning settle early
        machine.fit(texts, wanted, sample_weight=weights)
    return machine.coef_[0], float(machine.intercept_[0])


def _favoured(examples: Sequence[Example], topics: TopicModel, vocabulary: Vocabulary) -> sparse.csr_array:
    """By heading: the articles that name it, or for which the topic model ranks it high."""
    vectors, biases = topics.heading_vectors[topics.trained], topics.biases[topics.trained]
    favoured = []
    for start in range(0, len(examples), 1000):
        openings = [example.parts[0] for example in examples[start : start + 1000]]
        logits = np.array([topic_of(topics, part) for part in openings]) @ vectors.T + biases / 2
        for part, row in zip(openings, logits, strict=True):
            named = part.mentions.concepts[part.mentions.concepts < vocabulary.descriptor_count]
            favoured.append(np.union1d(topics.trained[highest(row, FAVOURED)], named))
    return matrix_of(favoured, vocabulary.descriptor_count).T.tocsr()


def _row(matrix: sparse.csr_array, row: int) -> Array:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]

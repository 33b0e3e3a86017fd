"""Fit the first pass by ridge regression, and give each article the scores of a fit that never saw it."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from medgist.shared.arrays import Array
from medgist.tasks.rank.learned.first_pass import FirstPass
from medgist.tasks.rank.learned.phrases import Phrases
from medgist.tasks.rank.lexicon import Lexicon
from medgist.training.summarizer.lexicons import common_keys
from medgist.training.summarizer.networks import standard_scale

_MOST_PHRASES = 150_000
_FEATURE_PENALTY = 400.0


class Regression:
    """Least squares on differences within an article: only they decide a ranking."""

    def __init__(self, phrases: Sequence[Phrases], features: Sequence[Array], targets: Sequence[Array]) -> None:
        self.keys = common_keys([each.keys for each in phrases], 2, _MOST_PHRASES)
        self._sizes = np.array([len(each) for each in targets])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._targets = np.concatenate(targets).astype(np.float32)
        self._features = np.concatenate(features)
        self._means, self._scales = standard_scale(self._features)
        self._features -= self._means
        self._features *= self._scales
        self._phrases = self._phrase_matrix(phrases)
        # Common phrases are held back more, just as if each phrase were weighted by its IDF.
        holders = np.bincount(self._phrases.indices, minlength=self._phrases.shape[1]) + 1
        squares = (np.log(len(self._targets) / np.minimum(holders, len(self._targets))) + 1) ** 2
        self._commonness = (np.average(squares, weights=holders) / squares).astype(np.float32)

    def fit(self, articles: Array, penalty: float) -> Array:
        """The weights of the phrases, then of the features, from the articles where `articles` is true."""
        used = np.repeat(articles, self._sizes).astype(np.float32)
        width = len(self.keys) + 1
        penalties = np.append(penalty * self._commonness, np.full(len(self._means), _FEATURE_PENALTY, np.float32))

        def back(errors: Array) -> Array:
            errors = used * self._centered(errors)
            return np.concatenate((errors @ self._phrases, errors @ self._features))

        # The features are few but correlated, so their block is inverted whole; the phrases get their diagonal.
        inverse = np.linalg.inv(self._features.T @ self._features + np.diag(penalties[width:]))
        diagonal = used @ self._phrases.power(2) + penalties[:width]
        solution, _ = cg(
            _operator(len(penalties), lambda weights: back(np.add(*self.parts(weights))) + penalties * weights),
            back(self._targets),
            M=_operator(len(penalties), lambda rest: np.append(rest[:width] / diagonal, inverse @ rest[width:])),
            rtol=1e-4,
            maxiter=30,
        )
        return solution

    def parts(self, weights: Array) -> tuple[Array, Array]:
        """Every sentence's score from its phrases, and from its features."""
        width = len(self.keys) + 1
        return self._phrases @ weights[:width], self._features @ weights[width:]

    def unseen_scores(self, folds: int, penalty: float) -> tuple[list[Array], list[Array]]:
        """For each article, the part of its scores that comes from its wording, and the whole scores."""
        fold_of = np.arange(len(self._sizes)) % folds
        wording, scores = np.zeros((2, len(self._targets)))
        for fold in np.unique(fold_of):
            held = np.repeat(fold_of == fold, self._sizes)
            from_phrases, from_features = self.parts(self.fit(fold_of != fold, penalty))
            wording[held], scores[held] = from_phrases[held], (from_phrases + from_features)[held]
        return np.split(wording, self._starts[1:]), np.split(scores, self._starts[1:])

    def first_pass(self, penalty: float) -> FirstPass:
        weights = self.fit(np.ones(len(self._sizes), bool), penalty)
        for_phrases, for_features = np.split(weights, [len(self.keys) + 1])
        return FirstPass(Lexicon(self.keys, for_phrases.astype(np.float16)), self._means, for_features * self._scales)

    def _centered(self, values: Array) -> Array:
        return values - np.repeat(np.add.reduceat(values, self._starts) / self._sizes, self._sizes).astype(np.float32)

    def _phrase_matrix(self, phrases: Sequence[Phrases]) -> csr_array:
        known = Lexicon(self.keys, np.zeros(len(self.keys) + 1))
        values, columns, sizes = [], [], []
        for each in phrases:
            cells = each.presence
            places = known.places(each.keys)[cells.terms]
            kept = (cells.rows > 0) & (places < len(self.keys))
            values.append(cells.values[kept].astype(np.float32))
            columns.append(places[kept].astype(np.int32))
            sizes.append(np.bincount(cells.rows[kept], minlength=cells.row_count)[1:])
        starts = np.append(0, np.cumsum(np.concatenate(sizes))).astype(np.int32)
        shape = (len(self._targets), len(self.keys) + 1)
        return csr_array((np.concatenate(values), np.concatenate(columns), starts), shape=shape)


def _operator(size: int, product: Callable[[Array], Array]) -> LinearOperator:
    return LinearOperator((size, size), product, dtype=np.float32)

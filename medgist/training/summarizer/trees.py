"""scikit-learn's trees as a `Forest`, which needs neither scikit-learn nor pickle to be used."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import BaseDecisionTree

from medgist.shared.arrays import Array
from medgist.tasks.rank.forest import Forest

# Tuned by cross-validation on the news: many slow, varied trees suit a small corpus.
_BOOSTING = {"n_estimators": 400, "max_depth": 6, "min_samples_leaf": 15, "max_features": 0.05}
_RATE = 0.015
_SUBSAMPLE = 0.6
_MOST_SAMPLES = 20_000  # for one tree


def fit_boosted(samples: Array, targets: Array) -> Forest:
    """Gradient-boosted trees by least squares. They start from 0, so the targets should be centred."""
    subsample = min(_SUBSAMPLE, _MOST_SAMPLES / len(samples))
    model = GradientBoostingRegressor(
        **_BOOSTING, learning_rate=_RATE, subsample=subsample, init="zero", random_state=0
    )
    trees = model.fit(samples, targets).estimators_[:, 0]
    return forest_of(trees, _RATE * np.concatenate([tree.tree_.value[:, 0] for tree in trees], dtype=np.float32))


def forest_of(trees: Sequence[BaseDecisionTree], values: Array) -> Forest:
    """`values` has a row for each node of each tree in turn."""
    roots = np.cumsum([0, *(each.tree_.node_count for each in trees[:-1])])
    features, thresholds, children = [], [], []
    for root, tree in zip(roots, (each.tree_ for each in trees), strict=True):
        is_leaf = tree.children_left < 0
        features.append(np.where(is_leaf, 0, tree.feature))
        thresholds.append(np.where(is_leaf, np.inf, tree.threshold))
        below = np.stack((tree.children_left, tree.children_right), axis=1)
        children.append(root + np.where(is_leaf[:, None], np.arange(tree.node_count)[:, None], below))
    return Forest(
        roots,
        np.concatenate(features, dtype=np.int16),
        np.concatenate(thresholds),
        np.concatenate(children, dtype=np.int32),
        values,
    )

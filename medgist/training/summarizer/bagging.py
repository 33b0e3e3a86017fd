"""Train the bagged trees of Sarkar, Nasipuri and Ghose. scikit-learn's pruned entropy trees stand in for C4.5."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from medgist.shared.arrays import Array
from medgist.tasks.assemble.length import sentences_for
from medgist.tasks.rank.bagging import CLASSES, MODERATE, UNWORTHY, WORTHY, ranking_rule
from medgist.tasks.rank.forest import Forest
from medgist.tasks.rank.lexicon import Lexicon
from medgist.tasks.rank.ranking import best_first
from medgist.tasks.vectorize.counts import word_counts
from medgist.tasks.vectorize.features import paper_features
from medgist.training.summarizer.examples import Example

TREES = 10
BAG_SIZES = (1, 2, 5, 10, 20, 35, 50, 75, 100)  # per cent of the sentences
PAPER_RATIOS = (0.15, 0.2)
PAPER_FOLDS = 3
_LEAST_LEAF = 2  # as in C4.5
_LEAF_COST = 8.0  # bits of information that a split must gain over its bag to survive pruning; tuned
_MOST_SENTENCES = 30_000  # seven features learn nothing from more


@dataclass(frozen=True)
class Labelled:
    """One article's sentences."""

    features: Array
    votes: Array  # the share of the extracts that hold each

    @property
    def classes(self) -> Array:
        """Worthy if all extracts hold the sentence, unworthy if none does, and else moderate."""
        return np.select([self.votes == 1, self.votes == 0], [WORTHY, UNWORTHY], MODERATE)


def labelled(examples: Sequence[Example], idf: Lexicon) -> list[Labelled]:
    """Of a large corpus, an even sample."""
    step = -(-sum(len(example.worth) for example in examples) // _MOST_SENTENCES)
    return [
        Labelled(
            paper_features(each.vectors, word_counts(each.vectors), idf.look_up(each.vectors.stem_hashes)), each.votes
        )
        for each in examples[::step]
    ]


def best_bag_size(articles: Sequence[Labelled]) -> int:
    if len(articles) < PAPER_FOLDS:
        return BAG_SIZES[-1]
    return max(BAG_SIZES, key=lambda size: cross_validated_precision(articles, size).mean())


def cross_validated_precision(articles: Sequence[Labelled], bag_size: int, folds: int = PAPER_FOLDS) -> Array:
    """For each article, the precision of its best sentences, averaged over the paper's two ratios."""
    precisions = np.zeros(len(articles))
    for fold in range(folds):
        forest = fit_forest([each for number, each in enumerate(articles) if number % folds != fold], bag_size)
        for number in range(fold, len(articles), folds):
            article = articles[number]
            votes = article.votes[best_first(ranking_rule(forest.predict(article.features)))]
            precisions[number] = np.mean([votes[: sentences_for(ratio, len(votes))].mean() for ratio in PAPER_RATIOS])
    return precisions


def fit_forest(articles: Sequence[Labelled], bag_size: int) -> Forest:
    features = np.concatenate([article.features for article in articles])
    classes = np.concatenate([article.classes for article in articles])
    size = max(round(len(classes) * bag_size / 100), 1)
    bags = np.random.default_rng(0).integers(len(classes), size=(TREES, size))
    settings = {"criterion": "entropy", "min_samples_leaf": _LEAST_LEAF, "ccp_alpha": _LEAF_COST / size}
    return forest_of(
        [DecisionTreeClassifier(**settings, random_state=0).fit(features[bag], classes[bag]) for bag in bags]
    )


def forest_of(trees: Sequence[DecisionTreeClassifier]) -> Forest:
    """A forest that gives the trees' mean probability of each class."""
    roots = np.cumsum([0, *(each.tree_.node_count for each in trees[:-1])])
    features, thresholds, children, values = [], [], [], []
    for root, classifier in zip(roots, trees, strict=True):
        tree = classifier.tree_
        is_leaf = tree.children_left < 0
        features.append(np.where(is_leaf, 0, tree.feature))
        thresholds.append(np.where(is_leaf, np.inf, tree.threshold))
        below = np.stack((tree.children_left, tree.children_right), axis=1)
        children.append(root + np.where(is_leaf[:, None], np.arange(tree.node_count)[:, None], below))
        values.append(tree.value[:, 0] @ np.eye(len(CLASSES))[classifier.classes_] / len(trees))
    return Forest(roots, *map(np.concatenate, (features, thresholds, children, values)))

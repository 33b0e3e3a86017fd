"""Train the bagged trees of Sarkar, Nasipuri and Ghose. scikit-learn's pruned entropy trees stand in for C4.5."""

import math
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
from medgist.training.summarizer.examples import LEAST_ARTICLES, Example
from medgist.training.summarizer.lexicons import fit_idf
from medgist.training.summarizer.trees import forest_of

TREES = 10
BAG_SIZES = (1, 2, 5, 10, 20, 35, 50, 75, 100)  # per cent of the sentences
PAPER_RATIOS = (0.15, 0.2)
PAPER_FOLDS = 3
_LEAST_LEAF = 2  # as in C4.5
_LEAF_COST = 11.0  # bits of information that a split must gain over its bag to survive pruning; tuned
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


def bagging_data(examples: Sequence[Example]) -> tuple[Lexicon, list[Labelled]]:
    """The IDF and the articles to learn from: the news with given extracts, else all news, else all articles."""
    news = [each for each in examples if each.genre == "news"]
    with_extracts = [each for each in news if each.article.labels.extracts]
    chosen = next((group for group in (with_extracts, news) if len(group) >= LEAST_ARTICLES), examples)
    idf = fit_idf([each.vectors for each in chosen])

    def labelled(example: Example) -> Labelled:
        vectors = example.vectors
        return Labelled(paper_features(vectors, word_counts(vectors), idf.look_up(vectors.stem_hashes)), example.votes)

    step = math.ceil(sum(len(each.worth) for each in chosen) / _MOST_SENTENCES)
    return idf, [labelled(each) for each in chosen[::step]]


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
    trees = [DecisionTreeClassifier(**settings, random_state=0).fit(features[bag], classes[bag]) for bag in bags]
    # A bag may lack a class.
    shares = [tree.tree_.value[:, 0] @ np.eye(len(CLASSES))[tree.classes_] for tree in trees]
    return forest_of(trees, np.concatenate(shares) / TREES)

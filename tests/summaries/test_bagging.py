import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from medgist.tasks.rank.bagging import MODERATE, UNWORTHY, WORTHY, ranking_rule
from medgist.tasks.rank.ranking import best_first
from medgist.training.summarizer.bagging import Labelled, best_bag_size, fit_forest
from medgist.training.summarizer.trees import fit_boosted, forest_of
from support.summaries import article_of, summary_of


def test_both_extracts_make_worthy_and_one_moderate():
    assert Labelled(np.zeros((3, 7)), np.array([1, 0.5, 0])).classes.tolist() == [WORTHY, MODERATE, UNWORTHY]


def test_ranking_rule():
    # Columns: unworthy, moderate, worthy.
    probabilities = {
        "surely unworthy": [0.9, 0.05, 0.05],
        "barely worthy": [0.3, 0.3, 0.4],
        "surely moderate": [0.0, 1.0, 0.0],
        "barely unworthy": [0.5, 0.05, 0.45],
        "surely worthy": [0.1, 0.1, 0.8],
        "barely moderate": [0.2, 0.41, 0.39],
    }
    order = best_first(ranking_rule(np.array(list(probabilities.values()))))
    expected = ["surely worthy", "barely worthy", "surely moderate", "barely moderate", "barely unworthy"]
    assert [list(probabilities)[n] for n in order] == [*expected, "surely unworthy"]


def test_the_stored_forest_predicts_as_its_trees_do_and_explains_all_of_it():
    random = np.random.default_rng(0)
    samples, unseen = random.random((2, 200, 7))
    classes = (samples[:, 0] * 3).astype(int)
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(samples, classes) for depth in (1, 3, 9)]
    forest = forest_of(trees, np.concatenate([tree.tree_.value[:, 0] for tree in trees]) / 3)
    assert forest.predict(unseen) == pytest.approx(np.mean([tree.predict_proba(unseen) for tree in trees], axis=0))
    effects = forest.effects(unseen)
    assert effects.sum(axis=1) + np.bincount(classes) / 200 == pytest.approx(forest.predict(unseen))
    assert not effects[:, 1:].any()


def test_boosted_trees_learn_what_no_line_separates():
    samples = np.random.default_rng(0).standard_normal((1000, 2))
    forest = fit_boosted(samples, np.sign(samples.prod(axis=1)))
    assert forest.predict(np.array([[1, 1], [1, -1], [-1, -1]]))[:, 0] == pytest.approx([1, -1, 1], abs=0.1)


def test_ten_trees_learn_from_bags_that_lack_a_class():
    features = np.random.default_rng(0).random((400, 7))
    forest = fit_forest([Labelled(features, (features[:, 2] > 0.7) * 1.0)], bag_size=50)
    assert len(forest.roots) == 10
    assert forest.predict(np.array([[0.5, 0.5, 0.95, *[0.5] * 4], [0.5] * 7])).tolist() == [
        pytest.approx([0, 0, 1]),
        pytest.approx([1, 0, 0]),
    ]


def test_tuning_passes_over_bags_too_small_to_learn_from():
    tables = np.random.default_rng(0).random((12, 20, 7))
    assert best_bag_size([Labelled(each, (each[:, 4] > 0.8) * 1.0) for each in tables]) >= 10


def test_mead_is_position_plus_centroid(resources):
    # Unknown words share one IDF, so the centroids are the counts of those that come thrice: 0, 3, 3 and 3.
    article = article_of(["Zorp.", "Blick flum.", "Blick!", "Blick?"])
    scores = [each.score for each in summary_of(article, resources, method="mead", explain=True).explanation]
    assert scores == pytest.approx([1, 2**-0.5 + 1, 3**-0.5 + 1, 1 / 2 + 1], abs=1e-4)

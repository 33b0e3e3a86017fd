"""MMI and MTI's merge, against values worked out by hand."""

import numpy as np
import pytest

from medgist.tasks.index.merging.mti import rank_scores
from medgist.tasks.index.mmi import mmi_scores, normalize
from medgist.training.indexer.ranker import best_cuts


def mmi(counts, qualities, depths, in_title):
    return mmi_scores(*map(np.array, (counts, qualities, depths, in_title))).tolist()


@pytest.mark.parametrize(
    ("bend", "value", "expected"),
    [
        (0, 0.3, 0.3),
        (0, 1.7, 1),
        (0, -2, 0),
        (2, 0.5, 0.462117 / 0.761594),  # tanh 0.5 / tanh 1
        (-2, 0.5, 0.400992),  # atanh 0.380797 = ½·ln(1.380797 / 0.619203)
        (-10, 1, 1),
    ],
)
def test_normalization(bend, value, expected):
    assert normalize(bend, np.array([value]))[0] == pytest.approx(expected, abs=1e-5)


def test_mmi_gives_metamaps_published_score_for_one_shallow_mention():
    assert round(mmi([1], [1000], [1], [False])[0], 2) == 5.18


def test_mmi_ignores_the_count_in_the_title_and_depth_beyond_nine():
    # (1 + 14 × 3/9) / 15 = 17/45
    assert mmi([1, 40, 1], [1000] * 3, [3, 3, 12], [True] * 3) == pytest.approx([17000 / 45, 17000 / 45, 1000])


def test_mmi_counts_against_the_commonest_concept():
    # N(-5, ½) = 0.4 × atanh(0.493307) = 0.216169
    assert mmi([20, 10], [1000, 1000], [9, 9], [False, False]) == pytest.approx([1000, 216.169], abs=0.01)


def test_mmi_lowers_an_inexact_match():
    # N(-10, 0.9) = 0.2 × atanh(0.899918) = 0.294358
    assert mmi([1], [900], [9], [True]) == pytest.approx([1000 * 14.294358 / 15], abs=0.01)


def test_mti_ranks_by_weight_agreement_and_support():
    weights, both_paths = np.array([7.0, 2.0, 3.0]), np.array([False, False, True])
    frequencies = np.array([[0, 0.5, 0], [0.1, 0, 0], [0, 0, 0]])
    related = np.array([[0, 0, 0], [0, 0, 1], [0, 1, 0]])
    # 7 × (1 + 10,000 × 0.5 × 2); 2 × (1 + 10,000 × 0.1 × 7 + 5,000 × 3); 3 × 2 × (1 + 5,000 × 2)
    assert rank_scores(weights, both_paths, frequencies, related).tolist() == pytest.approx([70_007, 44_002, 60_006])


def test_the_cut_for_f1_is_stricter_than_that_for_f2():
    # Of two true headings, the first alone gives F1 2/3 and F2 5/9; the first five give 4/7 and 10/13.
    scores, hits = np.array([0.805, 0.605, 0.505, 0.405, 0.305, 0.105]), np.array([1, 0, 0, 0, 1, 0])
    assert best_cuts([scores], [hits], [2]).tolist() == [0.61, 0.11]

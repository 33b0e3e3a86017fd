import pytest

from medgist.evaluation.headings.search import climb


def trials_of(score, start, least, most):
    tried = []
    best = climb(lambda number: tried.append(number) or score(number), start, least, most)
    return best, tried


def test_steps_double_until_two_fail_and_then_bisect():
    best, tried = trials_of(lambda k: -abs(k - 93), 34, 1, 500)
    assert best == 93
    assert tried[:9] == [34, 32, 36, 40, 48, 64, 96, 160, 288]
    assert len(tried) == len(set(tried)) < 25


@pytest.mark.parametrize("start", [0, 1, 2, 17, 39, 40, 99])
def test_it_finds_any_single_peak_from_any_start(start):
    for peak in range(1, 41):
        best, tried = trials_of(lambda k, peak=peak: -abs(k - peak), start, 1, 40)
        assert best == peak
        assert min(tried) >= 1 and max(tried) <= 40


def test_on_a_plateau_the_lowest_number_wins():
    assert climb(lambda k: min(k, 57), 10, 1, 300) == 57
    assert climb(lambda k: 0.0, 10, 1, 300) == 1
    assert climb(lambda k: 0.0, 1, 1, 1) == 1

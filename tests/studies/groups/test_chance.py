"""The test by which a headline calls a gap a difference."""

from random import Random

import numpy as np
import pytest
from scipy.stats import hypergeom

from studies.groups.chance import LEVEL, Tally, chance_of_gap, is_a_difference

TRIALS = 2000


@pytest.mark.parametrize("most", [8, 200, 3_000_000])
def test_the_chance_is_that_of_fishers_test(most):
    random = Random(most)
    for _ in range(60):
        share, sizes = random.random(), [random.randint(1, most) for _ in range(2)]
        drawn = [Tally(int(np.random.default_rng(size).binomial(size, share)), size) for size in sizes]
        lower, higher = sorted(drawn, key=lambda one: one.matching / one.sites)
        expected = hypergeom.sf(higher.matching - 1, sum(sizes), higher.matching + lower.matching, higher.sites)
        assert chance_of_gap(higher, lower) == pytest.approx(expected, rel=1e-6)


def test_a_gap_that_holds_for_two_groups_may_be_chance_among_more():
    ends = Tally(6, 6), Tally(1, 7)  # Fisher's two-sided p is 0.008
    assert [is_a_difference(*ends, groups) for groups in (2, 3, 4, 5)] == [True, True, True, False]


def test_a_gap_too_unlikely_for_a_float_is_a_difference():
    assert is_a_difference(Tally(900_000, 1_000_000), Tally(0, 1_000_000), 700)


def share_called_different(sizes, shares, *, groups=None):
    called = 0
    for matching in np.random.default_rng(1).binomial(sizes, shares, (TRIALS, len(sizes))).tolist():
        tallies = sorted(map(Tally, matching, sizes), key=lambda one: one.matching / one.sites)
        called += is_a_difference(tallies[-1], tallies[0], groups or len(sizes))
    return called / TRIALS


@pytest.mark.parametrize("share", [0.05, 0.5, 0.8])
@pytest.mark.parametrize("sizes", [[6, 7], [400, 400], [6] * 5, [40] * 5, [5, 9, 30, 200, 3000], [25] * 30], ids=str)
def test_groups_that_are_alike_are_seldom_called_different(sizes, share):
    assert share_called_different(sizes, share) <= LEVEL


def test_without_the_correction_they_often_would_be():
    assert share_called_different([25] * 30, 0.5, groups=2) > 0.5


def test_a_real_difference_is_mostly_found():
    assert share_called_different([40] * 5, [0.2, 0.45, 0.45, 0.45, 0.7]) > 0.8

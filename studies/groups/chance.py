"""Whether the gap between the highest and the lowest of several groups is more than chance would make."""

from math import comb, exp, lgamma
from typing import NamedTuple

LEVEL = 0.05


class Tally(NamedTuple):
    matching: int
    sites: int


def is_a_difference(highest: Tally, lowest: Tally, groups: int) -> bool:
    """Fisher's exact test, two-sided, with Bonferroni's correction: any pair could have come out as these two."""
    return 2 * chance_of_gap(highest, lowest) * comb(groups, 2) < LEVEL


def chance_of_gap(higher: Tally, lower: Tally) -> float:
    """That at least as many of their matching sites would be in the higher group, if they fell at random.

    SciPy has this in a module that takes longer to import than a page may take to answer.
    """
    here, there = higher.matching, lower.matching
    ways = _log_choices(higher.sites, here) + _log_choices(lower.sites, there)
    total, term = 0.0, exp(ways - _log_choices(higher.sites + lower.sites, here + there))
    while total + term > total:
        total += term
        term *= (higher.sites - here) * there / ((here + 1) * (lower.sites - there + 1))
        here, there = here + 1, there - 1
    return total


def _log_choices(of: int, chosen: int) -> float:
    return lgamma(of + 1) - lgamma(chosen + 1) - lgamma(of - chosen + 1)

"""What a study's data says about the hypotheses of the original study.

That something stays as it is, is tested by comparing every size with the smallest, and the sentence quotes the size
that differs most. That something grows, is tested by comparing the largest with the smallest.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from studies.graph.algorithms.digraph import FloatArray
from studies.graph.algorithms.distribution import Distribution
from studies.tables.formatting import counted

# How far a count may lie from growth in proportion to the files, which is what the original meant by linear.
LINEAR_TOLERANCE = 0.10
# How far a number of components may lie from its value at the smallest size.
CONSTANT_TOLERANCE = 0.10
# The share of communities that may have to change size class (1, 2, 3-4, 5-8 ...) to match the smallest size.
DISTRIBUTION_TOLERANCE = 0.10
# What grows by no more than this could as well be said to stay the same.
GROWTH_THRESHOLD = CONSTANT_TOLERANCE
SIZE_CLASS_LIMITS = 2 ** np.arange(32, dtype=np.int64)


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "does not hold"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class Observation:
    """The means over the repeats of one sample size."""

    files: int
    vertices: float
    edges: float
    weak_components: float
    strong_components: float
    communities: float
    # Pooled over the repeats. A value may be listed more than once.
    community_sizes: Distribution
    in_degrees: Distribution
    out_degrees: Distribution


@dataclass(frozen=True)
class Finding:
    hypothesis: str
    verdict: Verdict
    sentence: str


def judge_hypotheses(observations: Sequence[Observation]) -> list[Finding]:
    """One finding for each hypothesis that something keeps its pace or its value, from distinct sizes."""
    series = sorted(observations, key=lambda observation: observation.files)
    tests: dict[str, Callable[[], tuple[Verdict, str]]] = {
        "Vertices grow linearly": lambda: _grows_linearly("vertices", {o.files: o.vertices for o in series}),
        "Edges grow linearly": lambda: _grows_linearly("edges", {o.files: o.edges for o in series}),
        "The number of components stays the same": lambda: _components_stay(series),
        "The distribution of community sizes stays the same": lambda: _community_sizes_stay(series),
    }
    return _findings(tests, len(series))


def judge_growth(observations: Sequence[Observation]) -> list[Finding]:
    """One finding for each thing that was expected to grow with the sample."""
    series = sorted(observations, key=lambda observation: observation.files)
    tests: dict[str, Callable[[], tuple[Verdict, str]]] = {
        "Links in per site grow with the sample": lambda: _degrees_grow("in", {o.files: o.in_degrees for o in series}),
        "Links out per site grow with the sample": lambda: _degrees_grow(
            "out", {o.files: o.out_degrees for o in series}
        ),
        "The number of communities grows with the sample": lambda: _communities_grow(series[0], series[-1]),
    }
    return _findings(tests, len(series))


def _findings(tests: Mapping[str, Callable[[], tuple[Verdict, str]]], sizes: int) -> list[Finding]:
    if sizes < 2:
        sentence = "It takes at least two sample sizes to see a change."
        return [Finding(hypothesis, Verdict.CANNOT_TELL, sentence) for hypothesis in tests]
    return [Finding(hypothesis, *test()) for hypothesis, test in tests.items()]


def _grows_linearly(noun: str, count_by_files: dict[int, float]) -> tuple[Verdict, str]:
    first, *later = count_by_files
    if count_by_files[first] == 0:
        return _nothing_to_compare(noun, first)
    expected = {files: count_by_files[first] * files / first for files in later}
    gaps = {files: count_by_files[files] / expected[files] - 1 for files in later}
    worst = max(reversed(later), key=lambda files: abs(gaps[files]))
    return _verdict(abs(gaps[worst]), LINEAR_TOLERANCE), (
        f"The number of {noun} goes from {_count(count_by_files[first])} at {_files(first)} to "
        f"{_count(count_by_files[worst])} at {_files(worst)}, where linear growth would give "
        f"{_count(expected[worst])}: a gap of {_against(abs(gaps[worst]), LINEAR_TOLERANCE)}, "
        f"with {LINEAR_TOLERANCE:.0%} allowed."
    )


def _components_stay(series: Sequence[Observation]) -> tuple[Verdict, str]:
    first, *later = series
    if first.weak_components == 0:
        return _nothing_to_compare("components", first.files)

    def change(other: Observation) -> float:
        weak = other.weak_components / first.weak_components
        strong = other.strong_components / first.strong_components
        return max(abs(weak - 1), abs(strong - 1))

    worst = max(reversed(later), key=change)
    return _verdict(change(worst), CONSTANT_TOLERANCE), (
        f"From {_files(first.files)} to {_files(worst.files)}, weak components go from "
        f"{_count(first.weak_components)} to {_count(worst.weak_components)} and strong components from "
        f"{_count(first.strong_components)} to {_count(worst.strong_components)}: a change of up to "
        f"{_against(change(worst), CONSTANT_TOLERANCE)}, with {CONSTANT_TOLERANCE:.0%} allowed."
    )


def _community_sizes_stay(series: Sequence[Observation]) -> tuple[Verdict, str]:
    for observation in series:
        if not observation.community_sizes.counts.any():
            return _nothing_to_compare("communities", observation.files)
    shares = {observation.files: _size_class_shares(observation.community_sizes) for observation in series}
    first, *later = shares
    # The total variation distance. A significance test would reject any two samples of millions of sites.
    moved = {files: float(np.abs(shares[files] - shares[first]).sum() / 2) for files in later}
    worst = max(reversed(later), key=lambda files: moved[files])
    return _verdict(moved[worst], DISTRIBUTION_TOLERANCE), (
        f"From {_files(first)} to {_files(worst)}, singletons go from {shares[first][0]:.1%} to "
        f"{shares[worst][0]:.1%} of the communities, and {_against(moved[worst], DISTRIBUTION_TOLERANCE)} of the "
        f"distribution moves to another size class (1, 2, 3–4, 5–8 and so on), "
        f"with {DISTRIBUTION_TOLERANCE:.0%} allowed."
    )


def _degrees_grow(direction: str, degrees: dict[int, Distribution]) -> tuple[Verdict, str]:
    """By the mean of the sites that have such links. The highest degree rises with any sample, so it proves nothing."""
    first, *_, last = degrees
    before, after = degrees[first].at_least(1), degrees[last].at_least(1)
    if not before.total:
        return _nothing_to_compare("links", first)
    verdict, change = _growth(before.mean, after.mean)
    return verdict, (
        f"From {_files(first)} to {_files(last)}, the mean number of links {direction}, among sites with any, goes "
        f"from {before.mean:,.2f} to {after.mean:,.2f}: {change}. The highest goes from "
        f"{before.values.max():,} to {after.values.max():,}."
    )


def _communities_grow(first: Observation, last: Observation) -> tuple[Verdict, str]:
    if first.communities == 0:
        return _nothing_to_compare("communities", first.files)
    verdict, change = _growth(first.communities, last.communities)
    return verdict, (
        f"From {_files(first.files)} to {_files(last.files)}, the communities go from "
        f"{_count(first.communities)} to {_count(last.communities)}: {change}."
    )


def _growth(before: float, after: float) -> tuple[Verdict, str]:
    rise = after / before - 1
    stays = _verdict(rise, GROWTH_THRESHOLD) == Verdict.HOLDS
    change = f"a rise of {_against(rise, GROWTH_THRESHOLD)}" if rise >= 0 else f"a fall of {-rise:.1%}"
    return Verdict.FAILS if stays else Verdict.HOLDS, f"{change}, where growth means over {GROWTH_THRESHOLD:.0%}"


def _size_class_shares(sizes: Distribution) -> FloatArray:
    classes = np.searchsorted(SIZE_CLASS_LIMITS, sizes.values)
    totals = np.bincount(classes, weights=sizes.counts, minlength=len(SIZE_CLASS_LIMITS))
    return np.asarray(totals / totals.sum())


def _verdict(deviation: float, tolerance: float) -> Verdict:
    # Rounded, so that a deviation of exactly the tolerance is allowed whatever its last bit.
    return Verdict.HOLDS if round(deviation, 12) <= tolerance else Verdict.FAILS


def _against(deviation: float, tolerance: float) -> str:
    """A deviation that fails must not be rounded to the one that is allowed."""
    text = f"{deviation:,.1%}"
    is_hidden = text == f"{tolerance:,.1%}" and _verdict(deviation, tolerance) == Verdict.FAILS
    return f"just over {tolerance:.0%}" if is_hidden else text


def _nothing_to_compare(noun: str, files: int) -> tuple[Verdict, str]:
    return Verdict.CANNOT_TELL, f"There are no {noun} at {_files(files)} to compare with."


def _files(count: int) -> str:
    return counted(count, "file")


def _count(mean: float) -> str:
    return f"{mean:,.1f}".removesuffix(".0")

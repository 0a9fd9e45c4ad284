"""What a study's data says about the hypotheses of the original study.

Each is tested by comparing every size with the smallest, and its sentence quotes the size that differs most.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from studies.graph.algorithms.digraph import FloatArray
from studies.graph.algorithms.measures import Distribution

# How far a count may lie from growth in proportion to the files, which is what the original meant by linear.
LINEAR_TOLERANCE = 0.10
# How far a number of components may lie from its value at the smallest size.
CONSTANT_TOLERANCE = 0.10
# The share of communities that may have to change size class (1, 2, 3-4, 5-8 ...) to match the smallest size.
DISTRIBUTION_TOLERANCE = 0.10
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
    # Pooled over the repeats. A value may be listed more than once.
    community_sizes: Distribution


@dataclass(frozen=True)
class Finding:
    hypothesis: str
    verdict: Verdict
    sentence: str


def judge_hypotheses(observations: Sequence[Observation]) -> list[Finding]:
    """One finding for each hypothesis, from observations at distinct sizes."""
    series = sorted(observations, key=lambda observation: observation.files)
    tests: dict[str, Callable[[], tuple[Verdict, str]]] = {
        "Vertices grow linearly": lambda: _grows_linearly("vertices", {o.files: o.vertices for o in series}),
        "Edges grow linearly": lambda: _grows_linearly("edges", {o.files: o.edges for o in series}),
        "The number of components stays the same": lambda: _components_stay(series),
        "The distribution of community sizes stays the same": lambda: _community_sizes_stay(series),
    }
    if len(series) < 2:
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
    return "1 file" if count == 1 else f"{count:,} files"


def _count(mean: float) -> str:
    return f"{mean:,.1f}".removesuffix(".0")

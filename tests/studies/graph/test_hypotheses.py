import numpy as np
import pytest

from studies.graph.algorithms.measures import Distribution
from studies.graph.forecasts.hypotheses import Observation, Verdict, judge_hypotheses


def observe(files, vertices=100, edges=200, weak=10, strong=50, communities=((1, 5), (3, 5))):
    values, counts = np.array(communities, dtype=np.int64).reshape(-1, 2).T
    return Observation(files, vertices, edges, weak, strong, Distribution(values, counts))


def verdicts(*observations):
    return [finding.verdict for finding in judge_hypotheses(observations)]


def test_all_hold_for_proportional_growth_with_steady_components():
    larger = observe(4, vertices=400, edges=790, communities=[(1, 20), (4, 10), (4, 10)])
    assert verdicts(larger, observe(1)) == [Verdict.HOLDS] * 4


def test_failures_are_stated_with_their_figures():
    larger = observe(16, vertices=1200, edges=4000, weak=12.5, strong=1100, communities=[(1, 2), (9, 8)])
    findings = judge_hypotheses([observe(1), larger])
    assert [finding.verdict for finding in findings] == [Verdict.FAILS] * 4
    assert findings[0].sentence == (
        "The number of vertices goes from 100 at 1 file to 1,200 at 16 files, where linear growth would give "
        "1,600: a gap of 25.0%, with 10% allowed."
    )
    assert "from 10 to 12.5 and strong components from 50 to 1,100" in findings[2].sentence
    assert "from 50.0% to 20.0% of the communities, and 80.0% of" in findings[3].sentence


@pytest.mark.parametrize(("vertices", "verdict"), [(220, Verdict.HOLDS), (221, Verdict.FAILS)])
def test_the_tolerance_is_inclusive(vertices, verdict):
    assert verdicts(observe(1), observe(2, vertices=vertices))[0] == verdict


@pytest.mark.parametrize(("vertices", "gap"), [(22_000, "10.0%"), (22_001, "just over 10%"), (22_020, "10.1%")])
def test_a_gap_that_fails_never_reads_as_the_one_allowed(vertices, gap):
    finding, *_ = judge_hypotheses([observe(1, vertices=10_000), observe(2, vertices=vertices)])
    assert finding.sentence.endswith(f"a gap of {gap}, with 10% allowed.")


def test_a_change_between_the_ends_counts():
    assert verdicts(observe(1), observe(2, weak=30), observe(4))[2] == Verdict.FAILS


def test_one_size_cannot_tell():
    assert verdicts(observe(8)) == [Verdict.CANNOT_TELL] * 4


def test_an_empty_smallest_sample_cannot_tell():
    assert verdicts(observe(1, 0, 0, 0, 0, []), observe(2)) == [Verdict.CANNOT_TELL] * 4

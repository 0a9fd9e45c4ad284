import pytest

from studies.graph.algorithms.distribution import Distribution
from studies.graph.forecasts.hypotheses import Observation, Verdict, judge_growth, judge_hypotheses


def observe(files, vertices=100, edges=200, weak=10, strong=50, communities=((1, 5), (3, 5)), into=(), out=()):
    sizes, *degrees = map(Distribution.from_pairs, (communities, into, out))
    return Observation(files, vertices, edges, weak, strong, sizes.total, sizes, *degrees)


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


def test_growth_is_judged_by_the_mean_degree_and_not_by_the_highest():
    small = observe(1, into=[(0, 50), (1, 10), (3, 10)], out=[(0, 7), (10, 4)])
    large = observe(8, communities=[(1, 11)], into=[(1, 10), (9, 10)], out=[(5, 9), (45, 1)])
    assert [(finding.verdict, finding.sentence.partition(", ")[2]) for finding in judge_growth([large, small])] == [
        (
            Verdict.HOLDS,
            "the mean number of links in, among sites with any, goes "
            "from 2.00 to 5.00: a rise of 150.0%, where growth "
            "means over 10%. The highest goes from 3 to 9.",
        ),
        (
            Verdict.FAILS,
            "the mean number of links out, among sites with any, goes "
            "from 10.00 to 9.00: a fall of 10.0%, where growth "
            "means over 10%. The highest goes from 10 to 45.",
        ),
        (
            Verdict.FAILS,
            "the communities go from 10 to 11: a rise of 10.0%, where growth means over 10%.",
        ),
    ]


@pytest.mark.parametrize("observations", [[], [observe(8)], [observe(1, communities=[]), observe(2)]])
def test_growth_cannot_be_told_from_one_size_or_from_nothing(observations):
    assert [finding.verdict for finding in judge_growth(observations)] == [Verdict.CANNOT_TELL] * 3

"""Degree fits, checked against the powerlaw package and against distributions whose law is known."""

import warnings

import networkx as nx
import numpy as np
import pytest
from scipy.stats import zipf

from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.power_law import compare_with_log_normal, fit_power_law
from studies.graph.scaling.degree_fits import fit_degrees, judge_fit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def degrees_of(graph):
    return np.array([degree for _, degree in graph.degree if degree])


def draws(seed):
    return np.random.default_rng(seed)


SAMPLES = {
    "preferential attachment": lambda: degrees_of(nx.barabasi_albert_graph(3000, 3, seed=1)),
    "clustered": lambda: degrees_of(nx.powerlaw_cluster_graph(3000, 2, 0.3, seed=1)),
    "web-like": lambda: degrees_of(nx.scale_free_graph(3000, seed=1)),
    "Zipf": lambda: draws(1).zipf(2.5, 5000),
    "log-normal": lambda: np.ceil(draws(1).lognormal(1.5, 0.8, 5000)).astype(int),
}


def reference_fit(sample, **options):
    import powerlaw

    with warnings.catch_warnings(action="ignore"):
        fit = powerlaw.Fit(
            sample, discrete=True, estimate_discrete=False, parameter_ranges={"alpha": [1, 20]}, verbose=0, **options
        )
        return fit, fit.distribution_compare("power_law", "lognormal", normalized_ratio=True)


@pytest.mark.parametrize("make", SAMPLES.values(), ids=SAMPLES)
def test_the_fit_equals_that_of_the_powerlaw_package(make):
    law = fit_power_law(Distribution.of(sample := make()))
    # It knows no smallest tail, and never tries the last value of its range.
    expected, _ = reference_fit(sample, xmin=(1, sample[sample > np.sort(sample)[-50]].min() + 0.5))
    assert law.cut_off == expected.xmin
    assert (law.exponent, law.distance) == pytest.approx((expected.power_law.alpha, expected.power_law.D), abs=1e-3)


@pytest.mark.parametrize("name", ["preferential attachment", "Zipf", "log-normal"])
def test_the_comparison_equals_that_of_the_powerlaw_package(name):
    """Where the best log-normal is infinitely wide, the ratio depends on where a search for it stops."""
    observed = Distribution.of(sample := SAMPLES[name]())
    law = fit_power_law(observed)
    _, expected = reference_fit(sample, xmin=law.cut_off)
    assert compare_with_log_normal(observed, law) == pytest.approx(expected, abs=0.01)


def test_a_steep_tail_gets_its_likeliest_exponent():
    """The powerlaw package stops short of the peak on such tails, so SciPy is the judge."""
    law = fit_power_law(Distribution.of(sample := degrees_of(nx.gnm_random_graph(3000, 12_000, seed=1))))
    tail, exponents = sample[sample >= law.cut_off], np.arange(5, 15, 0.01)
    chances = [zipf.pmf(tail, exponent) / zipf.pmf(range(law.cut_off, 999), exponent).sum() for exponent in exponents]
    assert law.exponent == pytest.approx(exponents[np.log(chances).sum(axis=1).argmax()], abs=0.01)


def test_a_power_law_is_found_behind_a_head_that_follows_none():
    tail = draws(2).zipf(2.2, 400_000)
    law = fit_power_law(Distribution.of(np.concatenate([tail[tail >= 12], draws(3).integers(0, 12, 20_000)])))
    assert 12 <= law.cut_off <= 24
    assert law.exponent == pytest.approx(2.2, abs=0.04)


def verdict(sample):
    return judge_fit("in", fit_degrees(Distribution.of(sample), seed=1))["verdict"]


def test_true_power_laws_mostly_pass():
    assert [verdict(draws(seed).zipf(2.5, 3000)) for seed in range(10)].count("plausible") >= 7


def test_a_log_normal_fails_both_tests_where_enough_of_it_is_fitted(monkeypatch):
    monkeypatch.setattr("studies.graph.algorithms.power_law.SMALLEST_TAIL", 2000)
    fit = fit_degrees(Distribution.of(SAMPLES["log-normal"]()), seed=1)
    assert (fit["fit_p"], fit["likelihood_ratio"] < 0, fit["ratio_p"] < 0.01) == (0, True, True)


@pytest.mark.parametrize("sample", [[], [0] * 99, [1, 2] * 99, list(range(50))])
def test_too_little_to_fit_cannot_tell(sample):
    assert verdict(np.array(sample, dtype=int)) == "cannot tell"


@pytest.mark.parametrize("sample", [[1, 2, 3] * 20, [1] * 500 + [2, 90_000], [1000] * 60 + [1001, 1002], range(1, 400)])
def test_odd_degrees_give_finite_figures(sample):
    assert np.isfinite(list(fit_degrees(Distribution.of(np.array(sample)), seed=1).values())).all()


@pytest.mark.parametrize(
    ("fit_p", "ratio", "ratio_p", "expected", "ending"),
    [
        (0.1, -1.6, 0.1, "plausible", "(p = 0.10). A log-normal fits about as well (p = 0.10)."),
        (0.5, -1.7, 0.098, "no power law", "(p = 0.50). A log-normal fits better (p < 0.1)."),
        (0.09, 2, 0.04, "no power law", "(p = 0.09). A log-normal fits worse (p = 0.04)."),
    ],
)
def test_a_power_law_must_pass_both_tests(fit_p, ratio, ratio_p, expected, ending):
    fit = {"exponent": 2, "tail_vertices": 50, "cut_off": 1, "largest_degree": 9}
    row = judge_fit("in", fit | {"fit_p": fit_p, "likelihood_ratio": ratio, "ratio_p": ratio_p})
    assert (row["verdict"], row["sentence"].endswith(ending)) == (expected, True)

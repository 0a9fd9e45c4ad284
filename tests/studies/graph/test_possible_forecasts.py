"""Whatever the crawl, the sizes and the curves, a forecast is of a graph that could be."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest

from studies.graph.forecasts.parameters import GROWTH_MEASURES
from studies.graph.forecasts.possible import COUNTS, nearest_possible
from studies.graph.forecasts.study_forecasts import study_forecasts
from tests.support.forecasts import measurement_of, study_of
from tests.support.graphs import digraph

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SIZES = [[1, 2, 4, 8, 16], [1, 2, 3, 12], [2, 3, 5, 9, 20, 21], [1, 2, 4, 8, 16, 32, 40]]


def random_files(random, count):
    """Each is a list of pages, as a site and its links. The web is tiny or vast, and has no links, few or many."""
    sites, links, pages = random.choice([3, 30, 300, 10**6]), random.choice([0, 0.1, 1, 8]), random.choice([1, 4, 15])

    def page():
        return random.randrange(sites), random.choices(range(sites), k=int(links * random.paretovariate(1.5)))

    return [[page() for _ in range(random.randint(1, pages))] for _ in range(count)]


def measured(files):
    pages = [page for file in files for page in file]
    numbers = {site: n for n, site in enumerate({site for source, targets in pages for site in (source, *targets)})}
    edges = {(numbers[source], numbers[target]) for source, targets in pages for target in targets if source != target}
    return measurement_of(digraph(len(numbers), edges), len(dict(pages)), len(files), seed=0)


def assert_ascending(*values):
    for smaller, larger in pairwise(values):
        assert np.all(smaller <= larger * (1 + 1e-6)), values


def assert_is_a_graph(graph):
    sites, crawled, links = graph["vertices"], graph["crawled"], graph["edges"]
    weak, strong = graph["weak_components"], graph["strong_components"]
    assert_ascending(1, weak, crawled, sites, weak + links)
    assert_ascending(weak, graph["communities"], sites)
    assert_ascending(weak, strong, sites, strong + crawled - 1)
    assert_ascending(1, graph["largest_strong"], crawled)
    assert_ascending(graph["largest_strong"], graph["largest_weak"], sites + 1 - weak)
    assert_ascending(graph["largest_strong"], sites + 1 - strong)
    assert_ascending(graph["largest_weak"], links + 1)


def assert_can_follow(earlier, later, growth, name):
    if name in ("vertices", "crawled", "edges", "largest_weak", "largest_strong"):
        assert_ascending(earlier, later)
    if name in ("vertices", "crawled", "edges", "weak_components", "strong_components"):
        assert_ascending(later, earlier * growth)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_study_forecasts_possible_graphs_within_possible_bands(seed):
    random, sizes = Random(seed), SIZES[seed % len(SIZES)]
    files = random_files(random, sizes[-1] + random.choice([0, 20]))
    orders = [random.sample(files, len(files)) for _ in range(random.choice([1, 3]))]
    study = study_of([measured(order[:size]) for order in orders for size in sizes], sizes)
    forecasts = study_forecasts(study, to := random.choice([sizes[-1] + 1, 700, 100_000]))
    last = {name: study.means(name).get(sizes[-1]) for name in GROWTH_MEASURES}

    assert set(forecasts) == set(GROWTH_MEASURES) - (set() if last["edges"] else {"edges", "density"})
    for name, series in forecasts.items():
        assert series[-1].size == to
        for earlier, later in pairwise(series):
            assert_can_follow(earlier.value, later.value, later.size / earlier.size, name)
        for forecast in series:
            low, high = forecast.band or (forecast.value, forecast.value)
            assert 0 < low <= forecast.value <= high
            for value in (low, high):
                assert_can_follow(last[name], value, forecast.size / sizes[-1], name)
    for together in zip(*forecasts.values(), strict=True):
        graph = {"edges": 0, "density": 0} | {forecast.measure: forecast.value for forecast in together}
        assert_is_a_graph(graph)
        assert graph["density"] * graph["vertices"] * (graph["vertices"] - 1) == pytest.approx(graph["edges"])
        highest = {forecast.measure: forecast.band[1] for forecast in together if forecast.band}
        assert highest.pop("density", 1) <= 1
        assert all(highest[name] <= highest["vertices"] for name in highest.keys() - {"edges"})


@pytest.mark.parametrize("seed", range(40))
def test_the_wildest_curves_give_a_graph_and_a_real_graph_is_left_as_it_is(seed):
    files = random_files(Random(seed), 8)
    earlier, later = (
        {name: np.array([one.figures[name]]) for name in COUNTS} for one in map(measured, (files[:2], files))
    )
    generator = np.random.default_rng(seed)
    wild = {name: (earlier[name] + 1) * np.exp(generator.normal(0.7, 2, 500)) - 2 for name in COUNTS}

    held = nearest_possible(wild, earlier, 4)
    assert_is_a_graph(held)
    assert_ascending(held["edges"], held["crawled"] * (held["vertices"] - 1) + 1e-9)
    assert_ascending(held["vertices"], held["weak_components"] * held["largest_weak"])
    assert_ascending(held["vertices"], held["strong_components"] * held["largest_strong"])
    for name in COUNTS:
        assert_can_follow(earlier[name], held[name], 4, name)

    growth = max(later[name][0] / earlier[name][0] for name in COUNTS if earlier[name])
    if earlier["edges"] or not later["edges"]:
        kept = nearest_possible(later, earlier, growth)
        assert [kept[name][0] for name in COUNTS] == pytest.approx([later[name][0] for name in COUNTS])

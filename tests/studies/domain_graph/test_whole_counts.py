"""A whole graph's tables against brute force, with blocks and runs so small that a little graph has many."""

from collections import Counter
from random import Random

import pytest

from studies.builds.errors import NotInDataError
from studies.domain_graph.lookups import Neighbours, find_domain
from studies.graph.algorithms.distribution import Distribution
from studies.graph.scaling.degree_fits import fit_degrees
from tests.support.domain_graphs import OLDER
from tests.support.in_process import build_of, export, keyed, parse_csv, rows, select
from tests.support.whole_graphs import HUB, ingest_whole_graph, random_whole_graph

pytestmark = pytest.mark.slow

SMALL = {
    "ingest.kinds.domain_graph.held.PIECE_BYTES": 1500,
    "ingest.formats.web_graph.lines._TEXT_BYTES": 700,
    "ingest.formats.web_graph.sorted_runs.BLOCK_ROWS": 16,
    "ingest.formats.web_graph.sorted_runs.LONG_RUN_KEYS": 200,
    "ingest.formats.web_graph.sorted_runs.MERGED_KEYS": 40,
    "ingest.formats.web_graph.domain_numbers.HASHES": 200,  # so that many names share one
    "ingest.formats.web_graph.domain_index.DOMAIN_BLOCK_ROWS": 6,
    "ingest.formats.web_graph.domain_index.LINK_BLOCK_ROWS": 50,
    "studies.domain_graph.lookups.FEW": 60,
}
OTHER_END = {"source": "target", "target": "source"}


@pytest.fixture(autouse=True)
def small(monkeypatch):
    for constant, value in SMALL.items():
        monkeypatch.setattr(constant, value)


@pytest.mark.parametrize("seed", [1, 2])
def test_domains_links_and_degrees_agree_with_brute_force(name, stand_in, seed):
    ingest_whole_graph(name, stand_in, graph := random_whole_graph(seed))
    domains = rows(name, "domains")
    assert [row["domain"] for row in domains] == graph.by_harmonic
    assert [row["domain"] for row in parse_csv(export(name, "domains"))] == graph.by_harmonic
    for row in domains:
        place = graph.by_pagerank.index(row["domain"]) + 1
        assert (row["harmonic_rank"], row["pagerank_rank"]) == (graph.rank(row["domain"]), place)
        assert (row["pagerank"], row["pages"]) == (pytest.approx((1 + 1 / place) * 1e-6), None)

    for direction in ("in", "out"):
        degrees = graph.degrees(direction)
        places = {one: (own, 1 + sum(other > own for other in degrees.values())) for one, own in degrees.items()}
        assert keyed(name, "domains", "domain", f"{direction}_degree {direction}_degree_rank") == places
        counts = Counter(degrees.values())
        assert keyed(name, "whole-degrees", "degree", "domains", direction=direction) == counts
        fit = fit_degrees(Distribution.from_pairs(sorted(counts.items())), 1)
        assert rows(name, "whole-fits", direction=direction)[0].items() >= fit.items()

    for domain in [HUB, *Random(seed).sample(graph.by_harmonic, 3)]:
        for end, other in OTHER_END.items():
            for suffix in ("", "com", "cy", "co.uk"):
                expected, links = (
                    graph.neighbours(domain, end, suffix),
                    select(name, "links", **{end: domain}, suffix=suffix),
                )
                found = [(row[end], row[other], row["harmonic_rank"], row["pages"]) for row in links.rows()]
                assert found == [(domain, one, graph.rank(one), None) for one in expected]
                assert ([row[other] for row in links.rows(15)], links.count()) == (expected[:15], len(expected))


def test_a_suffix_finds_the_same_links_however_many_are_first_tried_by_rank(name, stand_in, monkeypatch):
    build = build_of(ingest_whole_graph(name, stand_in, graph := random_whole_graph(1)))
    monkeypatch.setattr("studies.domain_graph.lookups.FIRST_ROWS", 2)
    for number, blocks_a_read in enumerate((1000, 1, 0.25, 0.001)):
        monkeypatch.setattr("studies.domain_graph.lookups._NAME_BLOCKS_A_READ", blocks_a_read)
        for suffix in ("com", "uk", "co.uk", "fr"):
            found = Neighbours(build, find_domain(build, HUB), "in", suffix).best(1000 + number)  # so it is not cached
            assert [row["domain"] for row in found] == graph.neighbours(HUB, "target", suffix)


def test_links_need_a_domain_and_take_two(name, stand_in):
    ingest_whole_graph(name, stand_in, graph := random_whole_graph(1))
    with pytest.raises(NotInDataError, match="source or target"):
        rows(name, "links")
    linked = graph.neighbours(HUB, "source")
    unlinked = next(one for one in graph.by_harmonic[1:] if one not in linked)
    assert keyed(name, "links", "source", "target", source=f"https://www.{HUB}/a", target=linked[-1]) == {
        HUB: linked[-1]
    }
    assert rows(name, "links", source=HUB, target=unlinked) == rows(name, "links", source="absent.org") == []
    assert select(name, "links", source="absent.org").count() == 0
    found = [row["domain"] for row in select(name, "domains", q="1-SHOP").rows(5)]
    assert found == [one for one in graph.by_harmonic if "1-shop" in one][:5]


def test_new_and_gone_links_agree_with_brute_force_from_either_release(name, stand_in):
    new, old = random_whole_graph(1), random_whole_graph(2)
    ingest_whole_graph(name, stand_in, new)
    ingest_whole_graph(earlier := f"{name}-earlier", stand_in, old, OLDER)
    only_new = next(one for one in new.by_harmonic if one not in old.by_harmonic and new.neighbours(one, "source"))
    seen = Counter()
    for domain, suffix, top in [(HUB, "", 0), (HUB, "", 50), (HUB, "com", 0), (HUB, "de", 3), (only_new, "", 0)]:
        for end, other in OTHER_END.items():
            expected = [
                (change, one, having.rank(one))
                for change, having, lacking in (("new", new, old), ("gone", old, new))
                for one in having.neighbours(domain, end, suffix)[: top or None]
                if one not in lacking.neighbours(domain, end)
            ]
            seen.update(change for change, *_ in expected)
            for own, beside in ((name, earlier), (earlier, name)):
                found = rows(own, "link-changes", **{end: domain}, other=beside, suffix=suffix, top=top)
                assert [(row["change"], row[other], row["harmonic_rank"]) for row in found] == expected
    assert min(seen["new"], seen["gone"]) > 20
    with pytest.raises(NotInDataError, match="same release"):
        rows(name, "link-changes", target=HUB, other=name)

"""The chord diagrams and the 3D view: their marks have their table's proportions, and they look as their snapshots."""

import math

import numpy as np
import pytest

from studies.registry import CHARTS
from tests.support.in_process import ingest, rows, run_study, select, write_files
from tests.support.pictures import SNAPSHOTS, Picture, numbers_in
from tests.support.random_crawls import random_crawl, shard_files


def test_every_chart_has_a_snapshot():
    assert {file.stem for file in SNAPSHOTS.iterdir()} == set(CHARTS)


@pytest.mark.parametrize(("chart", "table"), [("chord", "language-pairs"), ("suffix-chord", "suffix-pairs")])
def test_a_ribbon_leaves_as_wide_as_its_count(demo, chart, table):
    pairs, picture = select(demo, table, same=0, min_count=15), Picture(demo, chart, same=0, min_count=15)
    counts = {f"{pairs.readable(r, 'source')} to {pairs.readable(r, 'target')}": r["pairs"] for r in pairs.rows()}
    assert_ribbons(picture, counts)


def test_a_pair_that_shares_sites_has_one_ribbon_from_its_smaller_language(census):
    pairs, counts = select(census, "shared-sites", min_domains=3), {}
    for row in sorted(pairs.rows(), key=lambda row: (row["source_domains"], row["source"])):
        source, target = (pairs.readable(row, end) for end in ("source", "target"))
        if f"{target} with {source}" not in counts:
            counts[f"{source} with {target}"] = row["domains"]
    assert_ribbons(Picture(census, "shared-chord", min_domains=3), counts)


def assert_ribbons(picture, counts):
    angles = {}
    for ribbon in picture.marks("focusable_ribbons"):
        start_x, start_y, *_, end_x, end_y = numbers_in(ribbon.get("d").partition("Q")[0])
        name = ribbon.get("aria-label").partition(":")[0]
        angles[name] = (math.atan2(end_x, -end_y) - math.atan2(start_x, -start_y)) % math.tau
    per_link = sum(angles.values()) / sum(counts.values())
    assert len(counts) > 5
    assert angles == pytest.approx({name: count * per_link for name, count in counts.items()}, abs=0.001)
    picture.assert_is_as_reviewed()


def ring(graph, labels, seed):
    """The real layout magnifies the last bits of a float, so it may differ between machines."""
    angles = np.argsort(np.argsort(labels, kind="stable")) * math.tau / len(labels)
    return 0.9 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])


def test_a_site_grows_with_its_pagerank(tmp_path, monkeypatch, request):
    monkeypatch.setattr("studies.graph.networks.drawn_sites.layout_3d", ring)
    dataset = ingest("ring", write_files(tmp_path, shard_files(random_crawl(seed=1, shards=2, pages=6))))
    request.addfinalizer(dataset.delete)
    run_study(dataset)
    picture, ranks = (
        Picture(dataset, "communities-3d"),
        {r["site"]: r["pagerank"] for r in rows(dataset, "network-sites")},
    )
    areas = {
        site.get("aria-label").partition(":")[0]: 4 * numbers_in(site.get("d"))[0] ** 2 for site in picture.marks()
    }
    assert len(ranks) > 5
    most = max(ranks.values())
    assert areas == pytest.approx({site: 22 + 498 * math.sqrt(rank / most) for site, rank in ranks.items()}, rel=1e-3)
    picture.assert_is_as_reviewed()

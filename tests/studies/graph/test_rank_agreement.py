"""Samples against the whole graph's ranks, by brute force."""

from random import Random
from types import SimpleNamespace

import networkx as nx
import pytest
from scipy.stats import spearmanr

from studies.builds.errors import NotInDataError
from studies.graph.forecasts.findings import rough
from studies.graph.scaling.agreement import advise_new_study, describe_agreement
from studies.graph.scaling.nested_samples import draw_order
from tests.support.domain_graphs import NEWEST, list_releases, publish_ranks, ranks_text, serve
from tests.support.graphs import graph_of
from tests.support.in_process import add_files, build_of, ingest, rows, run_study, select, write_files
from tests.support.pages import text_of
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.ranks import rank

pytestmark = pytest.mark.usefixtures("own_ranks")

SHARDS = 5


def brute_force(graph, best, assets, top):
    scores = nx.pagerank(graph, tol=1e-15, max_iter=1000)
    scores = {domain: round(score, 9) for domain, score in scores.items() if domain not in assets}
    reference = [domain for domain in best if domain not in assets][:top]
    own = sorted(scores, key=lambda domain: (-scores[domain], domain))[: len(reference)]
    found = [domain for domain in reference if domain in scores]
    values = [scores[domain] for domain in found]
    return {
        "top": len(reference),
        "found": 100 * len(found) / len(reference),
        "overlap": 100 * len(set(own) & set(reference)) / len(reference),
        "correlation": spearmanr([-best.index(one) for one in found], values)[0] if len(set(values)) > 1 else None,
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_every_sample_and_length_agrees_with_brute_force(stand_in, name, tmp_path, configure, seed):
    crawl, random = random_crawl(seed, shards=SHARDS, pages=8 * seed), Random(seed)
    whole = nx.pagerank(graph_of(crawl, range(SHARDS)))
    leader, second, third = sorted(whole, key=whole.get)[:-4:-1]
    (tmp_path / "assets.txt").write_text(f"*.{leader}\ncdn.{second}\n{third}\n")
    configure(ATLAS_ASSET_LIST=tmp_path / "assets.txt")
    whole |= {domain: random.random() / 10 for domain in ("gstatic.com", "cloudflare.com", "unseen.org")}
    best = sorted(whole, key=lambda domain: -whole[domain] * random.uniform(0.5, 2))[:-5]
    publish_ranks(stand_in, random.sample(best, len(best)), best)
    rank(add_files(name, write_files(tmp_path / "crawl", shard_files(crawl))))
    run_study(name, sizes="1,2,5", repeats=3, seed=seed)

    for top in (1, 4, 15, 100):
        found = rows(name, "rank-agreement", top=top)
        assert len(found) == 9
        for row in found:
            sample = graph_of(crawl, draw_order(SHARDS, seed, row.pop("repeat"))[: row.pop("files")])
            assert row == pytest.approx(brute_force(sample, best, {leader, third, "gstatic.com"}, top))


@pytest.mark.slow
def test_a_study_says_what_it_can_of_the_whole_graph(stand_in, name, crawl_files, visitor, staff):
    def page(study):
        return text_of(visitor.get(f"/d/{name}/graph/{study.pk}/"))

    earlier = run_study(dataset := ingest(name, crawl_files), sizes="1,2")
    assert "Staff can add them" in page(earlier)
    # The second by PageRank is not among those that are fetched.
    text = ranks_text(["linkedin.com", "facebook.com"], ["facebook.com", "farm.com", "linkedin.com"])
    serve(stand_in, NEWEST, "ranks", text)
    list_releases(stand_in, {NEWEST: (121_091_933, 3_902_808_757)})
    rank(dataset)
    assert f"`crawl-atlas study {name} --sizes 1,2 --repeats 1" in advise_new_study(build_of(name))
    with pytest.raises(NotInDataError, match=f"Study {earlier.pk} ran on version 1 of {name}, which has no ranks"):
        rows(name, "rank-agreement")
    assert "Run it again as a new study of version 2" in page(earlier)

    said = page(run_study(name, sizes="1,2"))
    assert "with the whole graph's top 2 in the study's one repeat" in said
    assert f"against Common Crawl's {NEWEST}" in said
    assert "100% is not expected" in said
    assert "has 121,091,933 domains and 3,902,808,757 links. That is not what a study measures" in said
    assert "where a study counts the hyperlinks of its own files" in said
    assert ("Run it again" in said, advise_new_study(build_of(name))) == (False, "")
    caveats = " ".join(select(name, "rank-agreement").caveats())
    assert "passes over 1 place by PageRank, since it can hold only the domains among the top 2" in caveats
    assert "top list of only 2 domains" in caveats
    assert "no random sample of a crawl" in caveats

    hosts = run_study(name, sizes="1", level="host")
    assert "100% is not expected" not in page(hosts)
    with pytest.raises(NotInDataError, match="is of hosts, and the ranks are of domains"):
        rows(name, "rank-agreement")


def test_the_forecast_for_a_whole_crawl_stands_beside_the_stated_size(demo, visitor):
    ends = [rows(demo, "forecasts", measure=measure, to=100_000)[-1]["value"] for measure in ("vertices", "edges")]
    said = text_of(visitor.get(f"/d/{demo}/graph/{select(demo, 'scaling').basis.found.number}/"), "#release")
    assert said.startswith(
        f"For a whole crawl, of about 100,000 files, this study forecasts {rough(ends[0])} domains and "
        f"{rough(ends[1])} links, which is untested"
    )
    assert "has 9,000 domains and 80,000 links. The two are not the same quantity: that graph joins 3 crawls" in said


@pytest.mark.parametrize(
    ("overlaps", "said"),
    [
        ({1: [80, 90], 2: [85, 90]}, "1 file gives AIM. An overlap"),
        ({1: [79, 99], 2: [80, 80], 4: [90, 90]}, "2 files give AIM. An overlap"),
        ({1: [80, 80], 2: [70, 90]}, "1 file gives AIM. At 2 files it falls below that again. An overlap"),
        ({1: [9, 9], 8: [80, 80]}, "8 files give AIM. But the dataset has no more files, so those repeats are all"),
        ({1: [10, 20], 2: [79, 90]}, "None of these sizes gives AIM. At 2 files it is 79.0% to 90.0%. An overlap"),
        (
            {1: [10, 10], 2: [95]},
            "None of the sizes that are measured so far gives AIM. At 1 file it is 10.0%. An overlap",
        ),
    ],
)
def test_the_sentence_holds_for_every_repeat(overlaps, said):
    table = [{"files": files, "top": 100, "overlap": one} for files, some in overlaps.items() for one in some]
    run = SimpleNamespace(repeats=2, sizes=list(overlaps))
    basis = SimpleNamespace(run=run, build=SimpleNamespace(facts={"whole_shards": 8}))
    sentence = describe_agreement(SimpleNamespace(rows=lambda sort: table, basis=basis))
    aim = "an overlap of 80% with the whole graph's top 100 in every repeat"
    assert " ".join(sentence.split()).startswith(said.replace("AIM", aim))

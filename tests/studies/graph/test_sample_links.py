"""`test_study.py` holds every size, repeat and level against brute force."""

from operator import itemgetter

import networkx as nx
import pytest
from selectolax.lexbor import LexborHTMLParser

from ingest.errors import InputError
from studies.graph.scaling import sample_links
from studies.graph.scaling.nested_samples import draw_order
from studies.graph.scaling.requests import request_run
from studies.models import ScalingRun
from tests.support.graphs import graph_of
from tests.support.in_process import build_of, ingest, rows, run_study, select, write_files
from tests.support.pages import text_of
from tests.support.random_crawls import random_crawl, shard_files

CRAWL = random_crawl(seed=4, shards=6, pages=12)
WHOLE = [0, 2, 3, 4]


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    """One of its files is damaged, and it has gained another since its study."""
    files = write_files(tmp_path_factory.mktemp("sampled"), shard_files(CRAWL))
    files[1].write_bytes(files[1].read_bytes()[:-50])
    run_study(ingest("sampled", files[:5]), sizes="1,3", repeats=3, seed=7)
    yield (dataset := ingest("sampled", files[5:])).name
    dataset.delete()


def drawn(files, repeat):
    return graph_of(CRAWL, [WHOLE[position] for position in draw_order(len(WHOLE), 7, repeat)[:files]])


def links(name, **values):
    return [(row["source"], row["target"]) for row in rows(name, "sample-links", **values)]


@pytest.mark.slow
def test_a_sample_is_drawn_from_the_whole_files_of_the_version_that_was_studied(sampled):
    measured = rows(sampled, "scaling")
    assert (build_of(sampled).version, len(measured)) == (2, 6)
    for row in measured:
        found = links(sampled, files=row["files"], repeat=row["repeat"])
        assert (found, len(found)) == (sorted(drawn(row["files"], row["repeat"]).edges), row["edges"])


@pytest.mark.slow
def test_the_default_is_the_largest_size_and_the_first_repeat(sampled):
    assert links(sampled) == sorted(drawn(3, 1).edges) != sorted(drawn(3, 2).edges)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"files": 2}, "has only samples of 1 and 3 files."),
        ({"files": 4}, "has only samples of 1 and 3 files."),
        ({"repeat": 4}, "has only repeats 1 to 3."),
    ],
)
def test_a_sample_that_the_study_lacks_is_refused_with_those_that_it_has(sampled, visitor, values, reason):
    with pytest.raises(InputError, match=reason):
        select(sampled, "sample-links", **values)
    for path in ("tables/sample-links/", "sample-links.csv"):
        answer = visitor.get(f"/d/{sampled}/{path}", values)
        assert (answer.status_code, reason in answer.text) == (400, True)


@pytest.mark.slow
def test_the_study_leads_to_a_page_that_says_which_sites_are_in_no_row(sampled, visitor):
    number, graph = select(sampled, "scaling").basis.found.number, drawn(3, 1)
    study = LexborHTMLParser(visitor.get(f"/d/{sampled}/graph/{number}/").text)
    said = text_of(visitor.get(study.css_first('a[href*="sample-links"]').attributes["href"]))
    assert nx.number_of_isolates(graph) > 0
    assert "A site with no link in or out is in no row" in said
    assert "The study has samples of 1 and 3 files, and this is one of 3." in said
    assert f"sample of 3 files in repeat 1, which has {len(graph)} sites, counting any that have no link." in said


@pytest.mark.slow
def test_a_sample_that_awaits_its_measures_has_its_links_and_no_count_of_sites(sampled):
    waiting = request_run(build_of(sampled, 1), {"sizes": "2", "seed": "7"}).pk
    try:
        assert links(sampled, study=waiting) == sorted(drawn(2, 1).edges)
        assert (
            select(sampled, "sample-links", study=waiting).caveats()[1] == "This is its sample of 2 files in repeat 1."
        )
    finally:
        ScalingRun.objects.filter(pk=waiting).delete()


@pytest.mark.slow
@pytest.mark.parametrize(("hosts", "most"), [(0, 1000), (9, 1000), (20, 4)])
def test_the_shortcut_to_the_first_rows_gives_the_same_pages(sampled, monkeypatch, hosts, most):
    monkeypatch.setattr(sample_links, "_FIRST_HOSTS", hosts)
    monkeypatch.setattr(sample_links, "_FIRST_ROWS", most)
    every = rows(sampled, "sample-links")
    target = every[1]["target"]
    asked = [({}, every), ({"only": f"target:{target}"}, [row for row in every if row["target"] == target])]
    for sort in ("target", "-target", "-source"):
        asked.append(({"sort": sort}, sorted(every, key=itemgetter(sort.lstrip("-")), reverse=sort[0] == "-")))
    for values, expected in asked:
        selection = select(sampled, "sample-links", **values)
        assert selection.table.shortcut(selection.basis, selection.parameters, selection.sort)
        assert [row for offset in range(0, len(every), 3) for row in selection.rows(3, offset)] == expected
        assert selection.count() == len(expected)

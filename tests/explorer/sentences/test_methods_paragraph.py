"""The paragraph of methods says of each kind of data what is so, and what was not measured."""

import re

import pytest

from explorer.exports.methods import describe_methods
from ingest.kinds.provenance import describe_files, is_sample
from ingest.kinds.sample.request import SampleRequest
from ingest.models import Dataset
from studies.census.methods import describe_census
from tests.support.archives import arc_record, response
from tests.support.in_process import ask, build_of, ingest, rows, run_study, work_on, write_files
from tests.support.manifests import made_otherwise
from tests.support.stand_in import CRAWL


def methods_of(name):
    said = describe_methods(build_of(name).for_another_process())
    assert not any(fault in said for fault in ("\n", "  ", "None", "()", "..", " ,")), said
    return said


def test_every_part_of_a_crawl_states_its_size_and_its_gaps(parts):
    for name, part in parts.items():
        said, domains = methods_of(name), rows(name, "domains")
        assert f"{len(part.pages)} pages on {len({page.host for page in part.pages})} domain" in said, name
        assert ("PageRank and ranks were not measured" in said) == (domains[0]["pagerank"] is None), name
        assert ("The links of languages other than" in said) == bool(part.language), name
        assert ("WAT extracts" in said) == ("inline code and integrity checks were not" in said) == ("strays" in name)


def test_a_slice_of_a_slice_has_both_cuts_and_nothing_else_of_its_parents(parts):
    said = methods_of("strays-de-fr")
    assert "a slice: only the pages in German, and of those only the pages under .fr." in said
    assert said.count("strays") == 1
    assert not re.search(r"\d files?|seed", said)


def test_only_chosen_sites_themselves_state_their_draw(parts):
    whole, part = methods_of("chosen-de"), methods_of("chosen-de-de")
    assert all(
        "chosen sites" in said and "pages in German" in said and "index of CC-MAIN-" in said for said in (whole, part)
    )
    assert ("seed" in whole, "seed" in part) == (True, False)


@pytest.mark.slow
def test_a_sample_states_its_draw(stand_in, name):
    stand_in.publish({f"CC-MAIN-{n}.warc": response("", f"https://site{n}.org/") for n in range(3)})
    said = methods_of(work_on(ask(name, SampleRequest(CRAWL, 2, "warc", seed=7, detector="cld2"))))
    assert f"Whole files of {CRAWL} were drawn at random, from its 3, with seed 7." in said
    assert ("in its visible text by CLD2." in said, "cover sampling error alone" in said) == (True, True)


@pytest.mark.slow
def test_files_of_an_arc_crawl_are_a_sample_of_common_crawl(stand_in, name):
    files = {f"134182613169{n}_45.arc": arc_record("", f"https://site{n}.org/") for n in range(3)}
    stand_in.publish(files, crawl="CC-MAIN-2012", folder="parse-output/segment/1341690169105")
    said = methods_of(work_on(ask(name, SampleRequest("CC-MAIN-2012", 2, "warc", seed=7, detector="cld2"))))
    assert "from Common Crawl, CC-MAIN-2012. Whole files of CC-MAIN-2012 were drawn at random" in said
    assert "cover sampling error alone" in said


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("crawl-001/2008/06/19/0/1213886083018_0.arc.gz", "Common Crawl, CC-MAIN-2008-2009"),
        ("s3://commoncrawl/crawl-002/2010/01/06/0/1262847572760_0.arc.gz", "Common Crawl, CC-MAIN-2009-2010"),
        (f"https://data.commoncrawl.org/crawl-data/{CRAWL}/segments/1/warc/a.warc.gz", f"Common Crawl, {CRAWL}"),
        ("parse-output", "web archive files"),
    ],
)
def test_a_file_is_known_as_common_crawls_by_any_route(file, source):
    assert (describe_files(Dataset(), [file]), is_sample(Dataset(), [file])) == (source, source.startswith("Common"))


@pytest.mark.slow
def test_it_states_the_design_of_the_leading_study(name, crawl_files):
    assert "study" not in methods_of(ingest(name, crawl_files))
    run_study(name, sizes="2")
    study = run_study(name, sizes="1,3", repeats=2, seed=9, level="host")
    assert (
        f"Scaling study {study.pk} measured the graph of hosts in nested random samples of 1 and 3 files, with 2 "
        "repeats and the seed 9."
    ) in methods_of(name)


@pytest.mark.slow
def test_own_files_are_no_sample_and_state_their_damage(name, tmp_path):
    cut_short = response("", "https://a.org/") + response("x" * 900, "https://b.org/")[:-500]
    said = methods_of(ingest(name, write_files(tmp_path, {"a.warc": cut_short}), "cld2"))
    assert all(words in said for words in ("1 page on 1 domain, in 1 file", "Of 1 damaged file", "no random sample"))


def test_it_names_the_lists_that_the_build_has(years):
    lists, said = build_of("spring").manifest.provenance.lists, methods_of("spring")
    assert all(f"(version {lists[one]})" in said for one in ("platform_list", "library_rules", "type_model"))
    with made_otherwise("spring", advisories="2026-01-01 abc"):
        assert "advisories (version 2026-01-01 abc)" in methods_of("spring")


def test_chosen_sites_without_a_directory_have_no_links_between_languages(years):
    with made_otherwise("spring", sites="chosen sites: up to 3 pages"):
        assert "Links between languages were not measured, since only the chosen hosts" in methods_of("spring")


def test_data_without_pages_claims_nothing_that_needs_them(web_graph, imported):
    graph, pairs = methods_of(web_graph), methods_of(imported)
    assert all(words in graph for words in ("links of every kind", "hosts of assets", "index of CC-MAIN-"))
    assert "(114 imported pairs), from the file pairs.csv" in pairs
    of_its_directory = describe_census(build_of(web_graph))
    assert "A small site cannot show two languages" in graph
    for said in (graph.replace(of_its_directory, ""), pairs):
        assert not any(words in said for words in ("JavaScript", "PageRank", "Wilson", "its pages", "hyperlink"))
        assert "were not measured" in said


def test_the_demo_says_that_it_is_made_up(demo):
    assert "sites and links are made up" in methods_of(demo)

"""A figure that the data could not have shown otherwise is empty, in every kind of dataset and wherever it goes."""

import io
import re
import zipfile
from collections import Counter
from dataclasses import replace

import networkx as nx
import pyarrow.parquet as pq
import pytest

from ingest.formats.language.codes import language_name
from ingest.sources.source import Source
from studies.registry import TABLES
from studies.tables.basis import one_build
from tests.support.in_process import (
    body_of,
    build_of,
    import_pairs,
    ingest,
    keyed,
    parse_csv,
    rows,
    select,
    work_on,
    write_files,
)
from tests.support.pages import chart_data, text_of
from tests.support.random_crawls import shard_files

RANKS = "pagerank pagerank_rank in_degree_rank out_degree_rank"


def read_languages(part):
    found = {part.languages[page.host] for page in part.pages}
    return found & {part.language} if part.language else found


def language_links(part):
    links = {(page.host, host) for page in part.pages for host in page.external_hosts if host in part.languages}
    return Counter((part.languages[source], part.languages[target]) for source, target in links)


def domain_links(part):
    return {(page.host, host) for page in part.pages for host in page.external_hosts}


def test_each_dataset_holds_the_pages_that_it_is_judged_by(parts):
    for name, part in parts.items():
        assert sorted(row["url"] for row in rows(name, "pages")) == sorted(page.url for page in part.pages), name


def measured_sides(part, code):
    read, links = read_languages(part), language_links(part)
    incoming, outgoing = (sum(n for pair, n in links.items() if pair[end] == code != pair[1 - end]) for end in (1, 0))
    can_link = code in read and len(set(part.languages.values())) > 1
    return incoming if read - {code} else None, outgoing if can_link else None


def test_a_language_has_links_only_on_the_sides_that_the_choice_of_pages_allows(parts):
    seen = Counter()
    for name, part in parts.items():
        table = keyed(name, "languages", "language", "incoming outgoing", linking="hosts")
        for code in table.keys() - {"und", "mul"}:
            sides = measured_sides(part, code)
            is_chosen = part.language or part.is_picked or name == "strays-pt"  # whole files count their own graph
            assert table[code] == (sides if is_chosen else tuple(side or 0 for side in sides)), (name, code)
            seen[tuple(side is None for side in table[code])] += 1
    assert len(seen) == 4


def test_the_balance_does_not_say_that_a_language_which_was_not_read_links_to_none(visitor, parts):
    bars = chart_data(visitor.get("/d/strays-pt/language-balance/"), "language-balance")["bars"]
    said = {(bar["label"], bar["series"]): bar["text"] for bar in bars}
    assert said["German", "Outgoing"] == said["Portuguese", "Incoming"] == "not in this data"
    assert said["German", "Incoming"] == str(measured_sides(parts["strays-pt"], "de")[0])


def test_a_pair_goes_one_way_only_if_the_way_back_was_read(parts):
    seen = Counter()
    for name, part in parts.items():
        read, links = read_languages(part), language_links(part)
        found = keyed(name, "returned-pairs", "source target", "back_pairs back_share returned", linking="hosts")
        unread = {pair for pair in links if pair[0] != pair[1] and not set(pair) <= read}
        assert {pair for pair, back in found.items() if back == (None, None, None)} == unread, name
        for (source, target), (pairs, share, _) in found.items():
            if (source, target) not in unread:
                whole = sum(n for pair, n in links.items() if pair[0] == target)
                assert (pairs, share) == (links[target, source], 100 * links[target, source] / whole if whole else 0)
            seen[pairs and "some"] += 1
    assert seen.keys() == {None, 0, "some"}


def test_a_languages_page_states_only_the_sides_that_were_read(visitor, parts):
    for name in ("strays-de", "strays-pt", "chosen-de", "chosen-one"):
        table = keyed(name, "languages", "language", "incoming outgoing", linking="hosts")
        for code in table.keys() & {"de", "en", "nl", "pt"}:
            page, (incoming, outgoing) = (
                visitor.get(f"/d/{name}/languages/{code}/?linking=hosts"),
                measured_sides(parts[name], code),
            )
            said = text_of(page, "#finding")
            assert re.findall(r"(\d+) links? coming in", said) == [str(incoming)] * (incoming is not None)
            assert re.findall(r"(\d+)(?: links?)? going out", said) == [str(outgoing)] * (outgoing is not None)
            assert (f"Links to {language_name(code)} from other languages are not in" in said) == (incoming is None)
            assert (f"Links from {language_name(code)} are not in this data" in said) == (outgoing is None)
            listed = re.findall(r'data-part="table (Outgoing|Incoming|Returned|One way)"', page.text)
            assert listed == ["Outgoing"] * (outgoing is not None) + ["Incoming"] * (incoming is not None)


def test_chosen_german_sites_open_on_whom_german_links_to(visitor, parts):
    page, links = visitor.get("/d/chosen-de/languages/de/?linking=hosts"), language_links(parts["chosen-de"])
    outgoing = sum(count for (source, target), count in links.items() if source == "de" != target)
    said = text_of(page, "#finding")
    assert re.search(f"links from German sites to .+ German has {outgoing} links going out to other languages", said)
    assert said.endswith("from other languages are not in this data: only pages in German were read.")
    assert text_of(page, "#results h2") == "Whom German links to"
    page = visitor.get("/d/chosen-de/tables/returned-pairs/")
    assert "Links back, share back, returned: not in this data." in text_of(page)
    for path in (
        "returned-pairs.csv?returned=0",
        "language-partners/embed?target=de",
        "language-partners.svg?source=nl",
    ):
        answer = visitor.get(f"/d/chosen-de/{path}")
        assert (answer.status_code, "not in this data" in answer.text) == (404, True), path
    assert "Links from Dutch are not in this data" in text_of(visitor.get("/d/chosen-de/languages/nl/de/"))
    assert "do not quote their share" in text_of(visitor.get("/d/chosen-de/languages/en/de/?linking=hosts"))
    arcs = chart_data(visitor.get("/d/chosen-de/chord/?same=0"), "chord")["arcs"]
    assert "links coming in from pages in German." in text_of(visitor.get("/d/chosen-de/languages/nl/"), "#finding")
    assert "all of them are on hosts of other languages" in text_of(
        visitor.get("/d/strays-de-fr/languages/de/?linking=hosts")
    )
    assert re.fullmatch(r"Dutch: \d+ links in, among those drawn", next(a["tip"] for a in arcs if a["code"] == "nl"))


def test_german_pages_on_other_hosts_count_as_german_by_default(visitor, parts):
    part = parts["chosen-de"]
    in_german = {page.host for page in part.pages}
    links = {(page.host, host) for page in part.pages for host in page.external_hosts if host in part.languages}
    expected = Counter(("de", "de" if host in in_german else part.languages[host]) for _, host in links)
    for name in ("chosen-de", "strays-de"):
        assert keyed(name, "language-pairs", "source target", "pairs") == expected != language_links(part)
    said, outgoing = (
        text_of(visitor.get("/d/chosen-de/languages/de/"), "#finding"),
        expected.total() - expected["de", "de"],
    )
    assert re.search(f"links from German pages to .+ German has {outgoing} links going out to other languages", said)
    assert "the detector found none to be so" in text_of(visitor.get("/d/chosen-one/languages/nl/"), "#finding")


def test_pages_that_were_chosen_by_language_give_no_other_language_a_share(parts):
    for name in ("strays-de", "chosen-de"):
        assert {source for source, _ in language_links(parts[name])} == {"de", "en", "fr"}
        assert {row["lift"] for row in rows(name, "language-pairs", linking="hosts")} == {None}
        for one, other in ((name, "strays"), ("strays", name)):
            assert {row["source"] for row in rows(one, "compare-language-pairs", other=other, linking="hosts")} == {
                "de"
            }
        trend = rows("strays", "trend-language-pairs", linking="hosts", **{"with": name})
        assert {row["source"] for row in trend if row["dataset"] == name and row["pairs"] is not None} == {"de"}


def test_an_import_has_links_only_from_the_languages_that_it_lists_as_linking(name, tmp_path):
    (file,) = write_files(tmp_path, {"pairs.csv": b"de,de,60\nde,en,30\n"})
    work_on(import_pairs(name, Source(str(file)), public=True, patience=1))
    assert keyed(name, "languages", "language", "incoming outgoing") == {"de": (None, 30), "en": (30, None)}
    assert keyed(name, "returned-pairs", "target", "back_pairs back_share returned") == {"en": (None, None, None)}


def test_a_domain_has_only_the_degrees_and_ranks_that_could_have_been_otherwise(parts):
    for name, part in parts.items():
        read, links = {page.host for page in part.pages}, domain_links(part)
        is_ranked, table = len(read) > 1 and not part.is_picked, rows(name, "domains")
        for row in table:
            domain = row["domain"]
            incoming, outgoing = (sum(link[end] == domain for link in links) for end in (1, 0))
            assert row["in_degree"] == (incoming if read - {domain} else None), (name, row)
            assert row["out_degree"] == (outgoing if is_ranked or domain in read else None), (name, row)
            assert {row[column] is not None for column in RANKS.split()} == {is_ranked}, (name, row)
        if not is_ranked:
            assert table == sorted(table, key=lambda row: (-(row["in_degree"] or 0), row["domain"]))
        assert {row["mean_in_degree"] is None for row in rows(name, "type-degrees")} == {len(read) == 1}


@pytest.mark.parametrize("name", ["chosen-one", "strays-own"])
def test_the_only_site_that_was_read_has_no_rank_anywhere(visitor, parts, name):
    site = parts[name].pages[0].host
    page = visitor.get(f"/d/{name}/domains/{site}/")
    assert text_of(page, ".finding").startswith(f"{site} has no rank here: only one domain was read")
    assert text_of(page, ".totals") == f"{len(domain_links(parts[name]))} linked domains"
    assert "Linked from" not in text_of(page)
    assert "PageRank: not in this data." in text_of(visitor.get(f"/d/{name}/graph/"))

    assert {row["pagerank"] for row in parse_csv(body_of(visitor.get(f"/d/{name}/domains.csv")))} == {""}
    columns = visitor.get(f"/d/{name}/domains.json").json()["columns"]
    assert {one["name"] for one in columns if not one["in_this_data"]} == {*RANKS.split(), "harmonic_rank"}
    graph = nx.read_graphml(io.BytesIO(body_of(visitor.get(f"/d/{name}/graph.graphml"))))
    assert {key for _, facts in graph.nodes(data=True) for key in facts} == {"pages", "language", "type"}


def test_a_package_of_chosen_sites_leaves_out_what_its_pages_do(visitor, parts):
    package = zipfile.ZipFile(io.BytesIO(body_of(visitor.get("/d/chosen-de/dataset.zip"))))
    for table in ("domains", "languages", "returned-pairs"):
        assert pq.read_table(io.BytesIO(package.read(f"{table}.parquet"))).to_pylist() == rows("chosen-de", table)


def test_a_domain_that_was_not_read_is_not_said_to_link_to_nothing(visitor, parts):
    said = text_of(visitor.get("/d/strays/domains/unread.org/"))
    assert ("its own links are unknown" in said, "no link from it" in said) == (True, False)
    assert "its own links are unknown" in text_of(visitor.get("/d/strays/graph/"), "[data-part='table Top domains']")


def test_every_table_that_a_dataset_offers_has_an_answer(parts, imports, web_graph, name, tmp_path):
    ingest(name, write_files(tmp_path, shard_files([replace(parts["strays"].pages[0], language="und")], "wat")))
    for dataset in (name, "chosen-one", "strays-de-fr", *imports, web_graph):
        build = build_of(dataset)
        offered = [key for key, table in TABLES.items() if table.rests_on is one_build and table.is_in(build)]
        assert all(select(dataset, table).query for table in offered)
        assert ("pair-hosts" in offered) == (dataset not in (name, *imports))


def test_a_slice_does_not_say_that_no_record_was_skipped(visitor, parts):
    assert "skipped records are not in this data" in text_of(visitor.get("/d/strays-pt/"))
    assert "none of them skipped" not in text_of(visitor.get("/d/strays-pt/"))


def test_wat_files_are_not_said_to_lack_inline_or_deferred_scripts(visitor, crawls):
    name = next(iter(crawls))
    statuses = [
        visitor.get(f"/d/{name}/site-scripts.csv?how={how}").status_code for how in ("tag", "inline", "deferred")
    ]
    assert statuses == [200, 404, 404]


def test_the_files_of_a_web_graph_have_no_count_of_pages(web_graph):
    assert {row["pages"] for v in ({}, {"v": 1}) for row in rows(web_graph, "shards", **v)} == {None}


def test_chosen_sites_and_their_slices_are_offered_no_scaling_table(visitor, parts):
    offered = {
        name: "/tables/scaling/" in visitor.get(f"/d/{name}/graph/").text for name in ("strays-de", "chosen-de-de")
    }
    assert offered == {"strays-de": True, "chosen-de-de": False}
    assert not re.search(
        "/tables/(degree|distance|forecast|communit|top-sites|network)", visitor.get("/d/chosen-de/").text
    )

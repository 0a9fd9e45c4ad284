from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from ingest.kinds.census.request import CensusRequest
from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.tables.parameters import ParameterError
from tests.support import web_graphs
from tests.support.censuses import BruteForce, random_index, take_census
from tests.support.in_process import ask, attach_file_directory, build_of, keyed, rows, select, work_on, write_files

SUFFIXES = ["", "ua", "gov.ua", "uk", "gov.uk", "xn--p1ai", "ck", "museum"]


def sizes_of(name, **values):
    return keyed(name, "language-sizes", "language", "pages domains multilingual_domains apart_domains", **values)


def pairs_of(name, **values):
    return keyed(name, "shared-sites", "source target", "domains source_domains domain_share", **values)


def domains_of(name, **values):
    found = keyed(name, "language-domains", "domain language", "pages share", **values)
    assert select(name, "language-domains", **values).count() == len(found)
    return found


def page_of(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("seed", [0, 1])
def test_brute_force_agrees(censuses, seed, suffix):
    name, expected = censuses[seed], BruteForce(random_index(seed), suffix)
    assert bool(expected.pages) == (suffix != "museum")
    assert sizes_of(name, suffix=suffix) == expected.sizes()
    assert pairs_of(name, suffix=suffix) == expected.pairs()
    assert domains_of(name, suffix=suffix) == expected.domains(expected.published)
    assert domains_of(name, suffix=suffix, apart=1) == expected.domains(expected.apart)
    both = {domain: ["uk"] for domain, codes in expected.published.items() if {"uk", "en"} <= {*codes}}
    assert domains_of(name, suffix=suffix, language="Ukrainian", also="en") == expected.domains(both)
    homes = Counter()
    for domain, counts in expected.pages.items():
        homes[domain.partition(".")[2] if suffix else domain.rpartition(".")[2]] += counts["en"]
    assert keyed(name, "language-suffixes", "suffix", "pages", suffix=suffix, language="en") == +homes


def test_the_thresholds_are_met_exactly(census):
    languages = Counter(domain for domain, _ in domains_of(census))
    named = ["just.cat", "nearly.cat", "twelve.com", "thirteen.ua", "facebook.com", "www.gov.uk", "xn--bcher-kva.de"]
    assert [languages[domain] for domain in named] == [2, 1, 12, 0, 2, 2, 1]
    assert Counter(domain for domain, _ in domains_of(census, apart=1)) == {"thirteen.ua": 13, "blogspot.com": 14}
    assert build_of(census).facts["apart_domains"] == 2


def test_thresholds_hide_pairs_and_change_no_share(census):
    expected = {
        pair: cells
        for pair, cells in BruteForce(random_index(0)).pairs().items()
        if cells[0] >= 3 and cells[2] >= 15 and "en" not in pair and "es" in pair
    }
    assert 1 < len(expected) < 10
    assert pairs_of(census, min_count=3, min_share=15, exclude="English", focus="es", same=0) == expected


@pytest.mark.parametrize(
    ("table", "values", "reason"),
    [
        ("language-sizes", {"suffix": "cs.ox.ac.uk"}, r"ox.ac.uk is a single domain.* such as \.ac\.uk"),
        ("shared-sites", {"measure": "pair_share"}, "must be one of domain_share"),
        ("language-domains", {"also": "en", "apart": 1}, "counted apart are in no pair"),
    ],
)
def test_what_a_census_cannot_answer_is_refused(census, table, values, reason):
    with pytest.raises(ParameterError, match=reason):
        rows(census, table, **values)


def test_the_languages_of_a_suffix_are_a_page(census, visitor):
    page, expected = page_of(visitor, f"/d/{census}/census/?suffix=.UA"), BruteForce(random_index(0), "ua")
    pages = Counter({code: cells[0] for code, cells in expected.sizes().items()})
    assert page.css_first("h1").text() == "The languages of .ua"
    assert pages.most_common(1)[0][0] == "en"
    share = 100 * pages["en"] / pages.total()
    assert f"{share:.1f}% of the {pages.total():,} pages of known language under .ua were in English, " in page.text()
    (source, target), (_, whole, share) = min(expected.pairs().items(), key=lambda one: (-one[1][0], one[1][1]))
    assert (
        f"at least {share:.1f}% of the {whole} domains under .ua that published in" in page.css_first("#sharing").text()
    )
    assert all(words in page.text() for words in ("cannot show two languages", "counted apart", "such as Latin"))

    path = f"/d/{census}/census/{source}/{target}/?suffix=.UA"
    assert page.css(f'a[href="{path}"]')
    shown = [row.css_first("td, th").text().strip() for row in page_of(visitor, path).css(".listing tbody tr")]
    sharing = [domain for domain, codes in expected.published.items() if {source, target} <= {*codes}]
    assert shown == sorted(sharing, key=lambda domain: (-expected.pages[domain][source], domain))


def test_a_suffix_in_another_script_is_shown_as_it_is_written(census, visitor):
    assert (
        page_of(visitor, f"/d/{census}/census/?suffix=рф").css_first("h1").text() == "The languages of .рф (xn--p1ai)"
    )
    assert "under .рф (xn--p1ai)" in page_of(visitor, f"/d/{census}/languages/ru/").css_first("#size").text()


def test_a_languages_page_says_where_it_lives(census, visitor):
    page, sizes = page_of(visitor, f"/d/{census}/languages/Catalan/"), BruteForce(random_index(0)).sizes()
    (pages, domains, several, _), in_cat = sizes["ca"], BruteForce(random_index(0), "cat").sizes()["ca"][0]
    finding = page.css_first("#size").text()
    assert f"were in Catalan: {pages:,} pages." in finding
    assert f"published on {domains} domains, at least {100 * several / domains:.1f}% of which published in" in finding
    assert f"Of its pages, {100 * in_cat / pages:.1f}% are under .cat, " in finding
    titles = {heading.text() for heading in page.css("h2")}
    assert titles >= {"Where Catalan lives", "Its largest domains", "Beside Catalan", "Counted apart"}
    assert "No page under .museum is in Catalan." in visitor.get(f"/d/{census}/languages/ca/?suffix=museum").text
    assert visitor.get(f"/d/{census}/languages/Zulu/").status_code == 404


@pytest.mark.parametrize("suffix", ["", "ua"])
def test_censuses_make_a_trend(censuses, visitor, suffix):
    one, two = censuses
    values, counts = {"with": two, "suffix": suffix}, [BruteForce(random_index(seed), suffix) for seed in (0, 1)]
    sizes, pairs = [each.sizes() for each in counts], [each.pairs() for each in counts]
    assert keyed(one, "trend-language-sizes", "dataset language", "pages", **values) == {
        (name, code): found.get(code, [0])[0]
        for name, found in zip(censuses, sizes, strict=True)
        for code in sizes[0] | sizes[1]
    }
    assert keyed(one, "trend-shared-sites", "dataset source target", "domain_share", **values) == {
        (name, *pair): found.get(pair, [0] * 3)[2] if size.get(pair[0], [0, 0])[1] else None
        for name, found, size in zip(censuses, pairs, sizes, strict=True)
        for pair in pairs[0] | pairs[1]
    }
    page = page_of(visitor, f"/d/{two}/compare/?with={one}&suffix={suffix}")
    assert len(page.css(".finding")) == 2
    assert "shares also move with the crawler" in page.css_first("#results > p").text()
    assert "not in this data:" not in page.text()
    assert "made differently" not in page.text()


@pytest.mark.slow
def test_a_web_graph_has_the_census_of_its_directory_beside_its_links(stand_in, own_directory, name, visitor, tmp_path):
    graph = web_graphs.random_graph(seed=1, edges=500)
    web_graphs.publish_graph(stand_in, graph._replace(votes=(votes := graph.votes + random_index(2))))
    dataset, expected = web_graphs.ingest_graph(name), BruteForce(votes)
    assert (sizes_of(name), pairs_of(name)) == (expected.sizes(), expected.pairs())
    titles = [heading.text() for heading in page_of(visitor, f"/d/{name}/languages/de/").css("h2")]
    assert titles[:3] == ["Whom German links to", "Who links to German", "What else German sites publish in"]
    assert page_of(visitor, f"/d/{name}/languages/ca/").css("#size")  # though no host of the graph is in it

    requests = len(stand_in.requests)
    work_on(ask(f"{name}-census", CensusRequest(web_graphs.CRAWL)))
    assert (sizes_of(f"{name}-census"), len(stand_in.requests)) == (expected.sizes(), requests)

    (hosts,) = write_files(tmp_path, {"hosts.csv": b"secret.com,sv\n" * 30})
    attach_file_directory(dataset, Source.named(str(hosts)), patience=1)
    assert "language_domains" not in build_of(work_on(dataset)).manifest.products
    with pytest.raises(NotInDataError, match="has no census"):
        sizes_of(name)


def test_an_index_with_no_language_says_so(stand_in, own_directory, name, visitor):
    take_census(name, stand_in, [("a.com", None)] * 2, web_graphs.CRAWL)
    for path in ("", "census/"):
        assert "No page has a known language." in visitor.get(f"/d/{name}/{path}").text

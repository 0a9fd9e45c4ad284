"""Third parties of every kind against brute force, and what is said where only scripts were read."""

from collections import defaultdict
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.builds.errors import NotInDataError
from studies.scripts.charts import TOP_OWNERS
from studies.tables.parameters import ParameterError
from tests.support.in_process import build_of, cut, ingest, keyed, rows, select, write_files
from tests.support.known_loads import chosen, contacts, page_choices, tally
from tests.support.manifests import changed_manifest, stored_manifest
from tests.support.pages import text_of
from tests.support.random_crawls import as_warc, domain_of, random_crawl, with_resources

KINDS = ("script", "style", "font", "frame")


def check_counts(name, pages, from_wat=False, kinds=KINDS, **values):
    def of(page):
        return [one for one in contacts(page, from_wat) if one.what in kinds]

    by_host = tally(pages, lambda page: [(one.host, one.owner, one.what) for one in of(page)])
    assert keyed(name, "third-parties", "host owner what", "pages domains", **values) == by_host
    by_owner = tally(pages, lambda page: [one.owner for one in of(page) if one.owner])
    assert keyed(name, "third-party-owners", "owner", "pages domains", **values) == by_owner
    for row in rows(name, "third-parties", **values) + rows(name, "third-party-owners", **values):
        assert row["page_share"] == pytest.approx(100 * row["pages"] / len(pages))
        assert row["domain_share"] == pytest.approx(100 * row["domains"] / len({page.domain for page in pages}))


def check_evidence(name, pages, from_wat=False, keeps=lambda one: True, site_of=lambda page: page.domain, **values):
    expected = defaultdict(lambda: defaultdict(set))
    for page in pages:
        for one in filter(keeps, contacts(page, from_wat)):
            expected[site_of(page), one.host, one.owner, one.what][page.url].add(one.url)
    found = keyed(name, "site-third-parties", "site host owner what", "page url pages", **values)
    assert found.keys() == expected.keys() != set()
    for key, (page, url, count) in found.items():
        assert (page, count) == (min(expected[key]), len(expected[key]))
        assert url in expected[key][page]


@pytest.fixture(scope="module")
def alike(tmp_path_factory):
    """Many pages have the same scripts, and differ in the rest."""
    pages = random_crawl(seed=3, shards=1, pages=24)
    crawl = with_resources([replace(page, url=f"{page.url}/{end}") for page in pages for end in "dhbfaecg"], seed=4)
    files = {"alike.warc.gz": as_warc(crawl, date="2024-03-05T10:00:00Z")}
    dataset = ingest("alike", write_files(tmp_path_factory.mktemp("alike"), files))
    yield crawl, dataset.name
    dataset.delete()


@pytest.mark.parametrize("from_wat", [False, True])
def test_the_tables_agree_with_brute_force(known, from_wat):
    crawl, name = known[0], known[1 + from_wat]
    assert {row["what"] for row in rows(name, "third-parties")} == set(KINDS)
    check_counts(name, crawl, from_wat)
    check_evidence(name, crawl, from_wat)


def test_pages_with_the_same_scripts_keep_their_own_stylesheets_fonts_and_frames(alike):
    crawl, name = alike
    check_counts(name, crawl)
    check_evidence(name, crawl)
    assert {row["captured"] for row in rows(name, "site-third-parties")} == {"2024-03-05T10:00:00Z"}


def test_a_choice_of_pages_is_counted_by_itself(known):
    crawl, name, _ = known
    for choice in page_choices(crawl):
        check_counts(name, chosen(crawl, **choice), **choice)
    check_evidence(name, chosen(crawl, language="de"), language="de")


@pytest.mark.parametrize("what", KINDS)
def test_one_kind(alike, what):
    crawl, name = alike
    check_counts(name, crawl, kinds=[what], what=what)
    split = keyed(name, "third-party-owners", "owner", f"{what}_domains")
    assert split == dict.fromkeys(split, 0) | keyed(name, "third-party-owners", "owner", "domains", what=what)


def test_the_scripts_among_them_are_those_of_the_tables_of_scripts(known):
    for name in known[1:]:
        for ours, theirs, key in (
            ("third-parties", "script-hosts", "host"),
            ("third-party-owners", "script-owners", "owner"),
        ):
            assert keyed(name, ours, key, "pages domains", what="script") == keyed(name, theirs, key, "pages domains")


@pytest.mark.parametrize(
    ("values", "keeps"),
    [
        ({"owner": "GOOGLE"}, lambda one: one.owner == "Google"),
        ({"host": "https://Scripts.net/a"}, lambda one: one.host.endswith("scripts.net")),
        ({"only_host": "scripts.net"}, lambda one: one.host == "scripts.net"),
        ({"host": "203.0.113.7", "what": "frame"}, lambda one: one[:2] == ("203.0.113.7", "frame")),
    ],
)
def test_a_filter_keeps_its_rows(alike, values, keeps):
    check_evidence(alike[1], alike[0], keeps=keeps, **values)


def test_the_first_rows_of_a_large_table_are_found_without_the_rest(alike, monkeypatch):
    monkeypatch.setattr("studies.scripts.tables.large_builds._MANY_PAGES", 1)
    monkeypatch.setattr("studies.scripts.tables.large_builds._FIRST_LAYOUTS", 10)
    for table, filters in [("site-third-parties", {}), ("site-third-parties", {"owner": "Google"}), ("file-pages", {})]:
        selection = select(alike[1], table, **filters)
        assert selection.count_if_needed(5) is None
        assert all(selection.rows(10, offset) == selection.rows()[offset : offset + 10] for offset in (0, 15, 30, 90))


@pytest.mark.slow
def test_a_listed_site_below_a_domain_has_its_own_third_parties(known, name):
    crawl, parent, _ = known
    blog = next(p.host for p in crawl if p.host != p.domain and any(other.host == p.domain for other in crawl))
    domain = domain_of(blog)
    cut(name, build_of(parent).dataset, domains=[domain, blog])
    pages = [page for page in crawl if page.domain == domain]
    check_evidence(name, pages, site_of=lambda page: page.host, domain=domain)
    for site in (domain, blog):
        own = [page for page in pages if page.host == site]
        check_evidence(name, own, site_of=lambda page: page.host, site=f"https://www.{site}/")


@pytest.mark.parametrize(("typed", "meant"), [("Gogle", "Google"), ("facebook", "Meta"), ("youtube.com", "Google")])
def test_an_owner_that_is_not_listed_is_refused_with_a_hint(alike, typed, meant):
    with pytest.raises(ParameterError, match=f"has none named “{typed}”. Did you mean {meant}"):
        select(alike[1], "third-parties", owner=typed)
    assert rows(alike[1], "third-parties", owner=meant.replace("Google", "Yandex")) == []


def test_the_page_counts_each_domain_once(alike, visitor):
    crawl, name = alike

    def finding(query=""):
        return text_of(visitor.get(f"/d/{name}/scripts/trust/{query}"), "#finding")

    def domains(keeps):
        return {page.domain for page in crawl if any(map(keeps, contacts(page)))}

    whole, google = len({page.domain for page in crawl}), domains(lambda one: one.owner == "Google")
    by_kind = [domains(lambda one, what=what: (one.owner, one.what) == ("Google", what)) for what in KINDS]
    of_google = f"{100 * len(google) / whole:.1f}%"
    assert f"of the {whole} domains examined loaded from a third party." in finding()
    assert f"more than Google, at {of_google}. That is {len(domains(bool))} domains: " in finding()
    assert f"Of the {len(google)} that Google reached, {len(google - by_kind[0])} took no script from it." in finding()
    kinds = "{} for a script, {} for a stylesheet, {} for a font and {} for a frame".format(*map(len, by_kind))
    assert finding("?owner=google").endswith(
        f"{of_google} of the {whole} domains examined loaded from Google. That is {len(google)} domains: {kinds}."
    )
    assert finding("?host=gstatic.com").endswith(
        f"from gstatic.com or a host under it. That is {len(by_kind[2])} domains: {len(by_kind[2])} for a font."
    )
    german = {page.domain for page in crawl if page.language == "de" and contacts(page)}
    assert (len(german), "That is 1 domain: " in finding("?language=de")) == (1, True)
    assert "would run code from unpkg.com" in finding("?host=unpkg.com")
    assert finding("?host=fonts.gstatik.com").endswith("Did you mean fonts.gstatic.com?")
    assert finding("?language=cy") == "This sample has no pages in Welsh."


@pytest.mark.parametrize("query", ["", "?what=style&language=fr"])
def test_each_count_of_domains_leads_to_as_many_sites(alike, visitor, query):
    page = LexborHTMLParser(visitor.get(f"/d/{alike[1]}/scripts/trust/{query}").text)
    links = page.css('td a[href*="site-third-parties"]')
    assert len(links) > 5
    for link in links:
        found = rows(alike[1], "site-third-parties", **dict(parse_qsl(urlsplit(link.attributes["href"]).query)))
        assert len({row["site"] for row in found}) == int(link.text())


@pytest.mark.parametrize("values", [{"host": "googleapis.com"}, {"owner": "Google", "what": "frame"}])
def test_the_page_of_a_host_or_an_owner_lists_its_sites(alike, visitor, values):
    page = visitor.get(f"/d/{alike[1]}/scripts/trust/", values | {"sort": "-site"})
    said, last = (
        text_of(page, '[data-part="table Each site\'s third parties"]'),
        rows(alike[1], "site-third-parties", **values)[-1],
    )
    assert all(last[cell] in said for cell in ("site", "host"))


def test_a_domains_page_shows_its_third_parties(alike, visitor):
    crawl, name = alike
    domain = crawl[0].domain
    said = text_of(visitor.get(f"/d/{name}/domains/{domain}/"), '[data-part="table Whom it depends on"]')
    hosts = {one.host for page in crawl if page.domain == domain for one in contacts(page)}
    assert hosts
    assert all(host in said for host in hosts)


def test_while_any_file_lacks_the_other_kinds_only_scripts_count(alike, visitor):
    crawl, name = alike
    remedy = f"crawl-atlas reread {name}"
    with changed_manifest(name, page_facts=[one for one in stored_manifest(name)["page_facts"] if one != "resources"]):
        check_counts(name, crawl, kinds=["script"])
        check_evidence(name, crawl, keeps=lambda one: one.what == "script")
        assert {row[f"{what}_domains"] for row in rows(name, "third-party-owners") for what in KINDS[1:]} == {None}
        for table in ("third-parties", "third-party-owners", "site-third-parties"):
            assert remedy in " ".join(select(name, table).caveats())
            with pytest.raises(NotInDataError, match=remedy):
                rows(name, table, what="font")
        assert TOP_OWNERS.draw(TOP_OWNERS.select(build_of(name), {})).title.endswith("for scripts")
        page = visitor.get(f"/d/{name}/scripts/trust/")
    assert "Stylesheets, fonts and frames are not in this data" in text_of(page, ".notice")
    assert "from a third party for a script." in text_of(page, "#finding")

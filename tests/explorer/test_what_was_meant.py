"""Values as people type them, cells that lead on, and figures and keys that can be used."""

import re
from urllib.parse import unquote

import pytest
from django.core.management import get_commands
from selectolax.lexbor import LexborHTMLParser

from explorer.manual.overview import PURPOSES
from ingest import __version__
from studies.tables.formatting import number
from tests.support.advisories import import_small_advisories
from tests.support.archives import response
from tests.support.every_page import dataset_addresses
from tests.support.in_process import ingest, rows, run_study, write_files
from tests.support.installation import Installation
from tests.support.pages import chart_data, link_named, text_of
from tests.support.random_crawls import KnownPage, shard_files

VERSIONS = {"a.org": "1.12.4", "b.org": "1.12.0", "c.org": "1.2.6", "d.org": "3.6.0", "e.org": "3.6"}


@pytest.fixture
def versioned(name, tmp_path, own_advisories):
    def page(host, version):
        scripts = (f"/jquery-{version}.js", "https://polyfill.io/v3/polyfill.js", "//ssl.google-analytics.com/ga.js")
        return response("".join(f'<script src="{one}"></script>' for one in scripts), f"https://{host}/")

    import_small_advisories(tmp_path)
    return ingest(name, write_files(tmp_path, {"a.warc": b"".join(page(*one) for one in VERSIONS.items())})).name


def test_a_version_and_a_host_find_what_was_meant_or_get_a_hint(visitor, versioned):
    def found(**filters):
        return "".join(sorted({row["domain"][0] for row in rows(versioned, "site-scripts", **filters)}))

    typed = {
        "v1.12.4": "a",
        "1.12": "ab",
        "1.x": "abc",
        "V1.*": "abc",
        "1": "abc",
        "1.2": "c",
        "3.6": "e",
        "3.6.x": "de",
    }
    assert {version: found(library="jQuery", version=version) for version in typed} == typed
    assert "version 1.12.x" in text_of(visitor.get(f"/d/{versioned}/scripts/sites/?version=1.12"), "#finding")
    assert "The whole series is 3.6.x." in text_of(visitor.get(f"/d/{versioned}/scripts/sites/?version=3.6"))
    assert found(host="*.google-analytics.com") == "abcde"
    for path in ("sites", "trust"):
        assert "Did you mean polyfill.io?" in text_of(
            visitor.get(f"/d/{versioned}/scripts/{path}/?host=www.polyfill.io")
        )


def test_a_count_of_advisories_leads_to_so_many(visitor, versioned):
    page = LexborHTMLParser(visitor.get(f"/d/{versioned}/scripts/library/?library=jQuery").text)
    cells = [cell for cell in page.css("[data-part='table Versions'] td:last-child") if cell.text() != "none known"]
    assert cells
    for cell in cells:
        listed = LexborHTMLParser(visitor.get(cell.css_first("a").attributes["href"]).text).css("tbody tr")
        assert len(listed) == (int(cell.text().split()[0]) if "advisories" in cell.text() else 1)


def test_a_region_means_its_language_unless_the_data_has_regions(visitor, demo, babel):
    for table, name in (("libraries", "language"), ("language-pairs", "source"), ("language-pairs", "exclude")):
        assert rows(demo, table, **{name: "de-DE"}) == rows(demo, table, **{name: "de"}) != []
    assert text_of(visitor.get(f"/d/{demo}/languages/de-DE/"), "h1") == "German"
    assert {row["source"] for row in rows(babel, "language-pairs", source="zh-TW")} == {"zh-TW"}
    assert {row["source"] for row in rows(babel, "language-pairs", source="pt-BR")} == {"pt"}


def test_a_suffix_ribbon_leads_to_the_links_that_it_counts(visitor, demo, web_graph):
    ribbon = chart_data(visitor.get(f"/d/{demo}/suffixes/?same=0"), "suffix-chord")["ribbons"][0]
    (pair,) = rows(demo, "suffix-pairs", source=ribbon["source"], target=ribbon["target"])
    assert text_of(visitor.get(ribbon["link"]), ".count").endswith(f" of {pair['pairs']:,}")
    ribbon = chart_data(visitor.get(f"/d/{web_graph}/suffixes/?same=0"), "suffix-chord")["ribbons"][0]
    assert unquote(ribbon["link"]).endswith(f"focus={ribbon['source']}")  # it keeps no link


def test_a_dataset_with_no_languages_says_how_to_get_them(visitor, name, tmp_path):
    crawl = [KnownPage(0, "https://a.org/", "a.org", "und", ("b.org",), (), ())]
    ingest(name, write_files(tmp_path, shard_files(crawl, "wat")))
    page = visitor.get(link_named(visitor.get(f"/d/{name}/"), "Which languages link to which"))
    assert f"crawl-atlas import_languages {name} --crawl latest adds one." in text_of(page)


def test_two_views_of_one_chart_have_two_keys_and_one_view_has_one(visitor, demo):
    def key(query):
        return re.search(r"@misc\{([^,]+),", visitor.get(f"/d/{demo}/chord/?{query}").text)[1]

    assert len({key(query) for query in ("", "exclude=en", "exclude=de", "exclude=en&same=0")}) == 4
    assert key("exclude=en&same=0") == key("same=0&exclude=en&v=1")


@pytest.mark.parametrize(("value", "text"), [(8.5912e-05, "0.0000859"), (1e-06, "0.000001"), (99.96, "100"), (0, "0")])
def test_a_small_figure_has_no_exponent(value, text):
    assert number(value) == text


@pytest.mark.slow
def test_no_page_of_a_tiny_dataset_has_one_of_several(visitor, name, tmp_path):
    html = '<a href="https://b.org/">Ein Link zu einer anderen Seite</a><script src="https://c.org/jquery.js"></script>'
    study = run_study(ingest(name, write_files(tmp_path, {"a.warc": response(html, "https://a.org/")})))
    parts = {"code": "de", "source": "de", "target": "en", "host": "a.org", "number": study.pk}
    nouns = "domain|page|host|link|site|file|pair|language|repeat|sample|record|dataset"
    found = set()
    for address in dataset_addresses(name, None, parts, {"other": name, "library": "jQuery"}):
        if address.url.partition("?")[0].endswith(("/", "report.html")):
            page = visitor.get(address.url, follow=True)
            page.content = re.sub(rb"</(t[dh]|li|h\d)>", rb"|</\1>", page.content)  # a cell's 1 is not the next one's
            text = text_of(page, "body")
            found.update(re.findall(rf".{{0,40}}(?<![\d.,–-])\b1 (?:[a-z]+ )?(?:{nouns})s\b", text))
    assert found == set()


def test_the_help_groups_our_commands_and_leaves_out_djangos_which_still_run(tmp_path):
    ours = sorted(name for name, app in get_commands().items() if app == "explorer")
    assert sorted(name for commands in PURPOSES.values() for name in commands) == ours
    with Installation(tmp_path / "home") as atlas:
        shown = atlas.ok("--help").decode()
        assert sorted(re.findall(r"^  (\w+) ", shown, re.MULTILINE)) == ours
        assert atlas.ok("help").decode() == shown
        assert atlas.ok("--version").decode().strip() == __version__
        assert b"no issues" in atlas.ok("check")

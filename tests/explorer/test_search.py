"""The one search: where it leads, what else it offers, and what it says if nothing answers."""

import shlex
from urllib.parse import unquote

import pytest
from django.core.cache import cache
from django.core.management import load_command_class
from selectolax.lexbor import LexborHTMLParser

from explorer.web import candidates
from ingest import storage
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.tables import reading
from tests.support.in_process import build_of, import_pairs, keyed, work_on, write_files
from tests.support.many_datasets import copies_of
from tests.support.pages import link_named, text_of


def leads_to(client, text):
    answer = client.get("/search/", {"q": text})
    return answer.status_code == 302 and unquote(answer.url).partition("searched=")[0][:-1]


def texts(page, selector):
    return [" ".join(found.text().split()) for found in LexborHTMLParser(page.text).css(selector)]


@pytest.mark.parametrize(
    ("texts_typed", "page"),
    [
        (["German", " german ", "de", "DEU", "de-DE"], "languages/de/"),
        (["jQuery", "JQUERY", "jquery.js"], "scripts/library/?library=jQuery"),
        (["facebook.com", "https://WWW.Facebook.com/a?b", "facebook.com/page"], "domains/facebook.com/"),
        ([".de", "*.de", ".DE"], "suffixes/?source=de&same=0"),
        (["google"], "scripts/trust/?owner=Google"),
        (["demo", "DEMO"], ""),
    ],
)
def test_each_kind_of_thing_leads_to_its_page_however_it_is_typed(visitor, demo, only_these, texts_typed, page):
    only_these(demo)
    assert {leads_to(visitor, text) for text in texts_typed} == {f"/d/{demo}/{page}"}
    opened = visitor.get("/search/", {"q": texts_typed[0]}, follow=True)
    assert (opened.status_code, "Ignored" in opened.text) == (200, False)


def test_the_most_evidence_wins_and_the_others_are_one_click_away(visitor, demo, imported, census, name, only_these):
    only_these(demo, imported, census)
    (real,) = copies_of(demo, [f"{name}-pages"], synthetic=False)
    sites = {
        census: keyed(census, "language-sizes", "language", "domains")["de"],
        real.name: keyed(real.name, "languages", "language", "hosts")["de"],
    }
    best, second = sorted(sites, key=sites.get, reverse=True)
    page = visitor.get("/search/?q=German", follow=True)
    assert page.request["PATH_INFO"] == f"/d/{best}/languages/de/"
    assert texts(page, ".other-answers a") == [f"German in {one}" for one in (second, imported, demo)] + ["All answers"]
    assert visitor.get(link_named(page, f"German in {imported}")).status_code == 200
    everything = visitor.get(link_named(page, "All answers"))
    assert texts(everything, "#found h3 a") == [best, second, imported, demo]


def test_a_census_answers_for_a_suffix_of_two_labels(visitor, census, only_these):
    only_these(census)
    assert leads_to(visitor, ".gov.uk") == f"/d/{census}/census/?suffix=gov.uk"


def test_links_that_were_not_measured_are_not_quoted_as_none(visitor, name, tmp_path, only_these):
    only_these()
    (file,) = write_files(tmp_path, {"pairs.csv": b"de,en,3\n"})
    work_on(import_pairs(name, Source.named(str(file)), public=True, patience=1))
    said = {text: text_of(visitor.get("/search/", {"q": text, "all": 1}), "#found") for text in ("German", "English")}
    assert "3 links to other languages" in said["German"]
    assert "3 links from other languages" in said["English"]


def test_a_page_past_the_last_denies_nothing(visitor, imported, only_these):
    only_these(imported)
    assert "No dataset here has it" not in text_of(visitor.get("/search/?q=German&page=2"))


def test_a_page_that_a_search_led_to_can_still_say_that_it_took_too_long(visitor, demo, only_these, monkeypatch):
    def refuse(*_):
        raise reading.took_too_long(15)

    only_these(demo)
    cache.clear()
    monkeypatch.setattr(reading, "fetch", refuse)
    page = visitor.get(f"/d/{demo}/languages/de/?searched=German")
    assert (page.status_code, "took more than 15 seconds" in page.text) == (503, True)


def test_a_domain_graph_answers_for_a_domain(visitor, two_releases, only_these):
    only_these(newer := two_releases[0])
    domain, linking = next(iter(keyed(newer, "domains", "domain", "in_degree").items()))
    assert leads_to(visitor, f"www.{domain}") == f"/d/{newer}/domains/{domain}/"
    assert f"Links from {linking:,} domains" in text_of(visitor.get("/search/", {"q": domain, "all": 1}))


@pytest.mark.parametrize(
    ("text", "ways", "asked"),
    [
        ("Basque", ["Languages since 2018", "My language or my sites", "A census of languages", "The whole web"], "eu"),
        ("gov.uk", ["My language or my sites", "A census of languages", "The whole web"], "gov.uk"),
        ("example.org", ["My language or my sites", "Every domain and its links"], "FILE"),
        ("jQuery", ["A quick sample"], "--public"),
    ],
)
def test_if_none_answers_it_says_which_ways_would_and_their_cost(
    visitor, demo, imported, only_these, text, ways, asked
):
    only_these(demo, imported)  # the demo has jQuery, and has stepped back
    page = visitor.get("/search/", {"q": text})
    assert texts(page, ".offers h3") == ways
    assert all(time and download for time, download in zip(*[iter(texts(page, ".offers dd"))] * 2, strict=True))
    commands = [shlex.split(line)[1:] for line in texts(page, ".offers code")]
    assert asked in [words[-1] for words in commands]
    for command, *arguments in commands:
        load_command_class("explorer", command).create_parser("", command).parse_args(arguments)


def test_no_way_is_promised_for_a_language_that_common_crawl_does_not_know(visitor, imported, only_these):
    only_these(imported)
    page = visitor.get("/search/?q=Asturian")
    assert (texts(page, ".offers h3"), "No dataset here has it" in text_of(page)) == ([], True)


def test_a_language_comes_before_a_dataset_of_its_name_which_is_offered(visitor, imported, name, only_these):
    only_these()
    copies_of(imported, [name], own_words={"title": "Dutch"})
    page = visitor.get("/search/?q=dutch", follow=True)
    assert page.request["PATH_INFO"] == f"/d/{name}/languages/nl/"
    assert link_named(page, "The dataset Dutch") == f"/d/{name}/"


@pytest.mark.parametrize(("text", "meant"), [("jqery", "jQuery"), ("Portugese", "Portuguese")])
def test_a_slip_gets_a_hint(visitor, only_these, text, meant):
    only_these()
    assert link_named(visitor.get("/search/", {"q": text}), meant) == f"?q={meant}"


def test_what_is_private_is_found_by_staff_alone(visitor, staff, demo, name, only_these):
    only_these()
    copies_of(demo, [f"{name}-secret"], synthetic=False, public=False)
    assert leads_to(staff, "jQuery").startswith(f"/d/{name}-secret/")  # and is now remembered
    for text in ("jQuery", "German", name, "facebook.com"):
        for url in ("/search/", "/search/suggestions", "/methods/"):
            answer = visitor.get(url, {"q": text, "searched": text})
            assert (answer.status_code, "secret" in answer.text) == (200, False)
    assert staff.get("/search/suggestions", {"q": name}).json() == {"names": [f"{name}-secret"]}
    assert "private" in staff.get("/search/?q=jQuery")["Cache-Control"]


def test_suggestions_start_with_what_was_typed(visitor):
    names = visitor.get("/search/suggestions?q=wel").json()["names"]
    assert (names[0], all("wel" in one.lower() for one in names)) == ("Welsh", True)


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", "'; DROP TABLE x; --", "%", "\\", "$name", "//evil", "é"]
)
def test_any_text_stays_text(visitor, demo, only_these, text):
    only_these(demo)
    for url in ("/search/", f"/d/{demo}/"):
        page = visitor.get(url, {"q" if "search" in url else "searched": text})
        assert LexborHTMLParser(page.text).css_first(".search input").attributes["value"] == text
        assert "<script>alert" not in page.text


@pytest.mark.parametrize(("text", "reason"), [("a" * 301, "at most 300 characters"), ("a\0b", "control characters")])
def test_what_cannot_be_a_name_is_refused(visitor, text, reason):
    page = visitor.get("/search/", {"q": text})
    assert (page.status_code, reason in text_of(page)) == (400, True)


def test_an_old_dataset_is_reached_and_no_claim_is_made_of_those_not_searched(
    visitor, demo, empty, imported, name, only_these, monkeypatch
):
    only_these()
    for module in (candidates.__name__, "explorer.web.search"):
        monkeypatch.setattr(f"{module}.MOST_ASKED", 3)
    copies_of(imported, [f"{name}-pairs"])
    copies_of(demo, [f"{name}-old"], synthetic=False)
    copies_of(empty, [f"{name}-empty-{number}" for number in range(3)])
    assert leads_to(visitor, "Dutch") == f"/d/{name}-pairs/languages/nl/"  # the only one of its kind
    first = visitor.get("/search/?q=jQuery")
    assert "No dataset that was searched has it." in text_of(first)
    assert texts(visitor.get(f"/search/{link_named(first, 'Search further')}"), "#found h3 a") == [f"{name}-old"]


def test_a_dataset_that_lost_a_file_is_passed_over(visitor, demo, name, only_these):
    only_these()
    copies_of(demo, [f"{name}-whole"], synthetic=False)
    (lost,) = copies_of(demo, [f"{name}-lost"], own_files=True, synthetic=False)
    storage.remove(*build_of(lost).products.files_of("libraries"))
    assert leads_to(visitor, "jQuery").startswith(f"/d/{name}-whole/")
    assert f"Explore {name}-whole" in text_of(visitor.get("/"))
    Dataset.objects.filter(pk=lost.pk).delete()


@pytest.mark.parametrize(
    "path", ["/", "/datasets/", "/methods/", "/d/demo/", "/d/demo/tables/hosts/", "/d/none/", "/no"]
)
def test_every_page_has_the_search_once(visitor, demo, path):
    assert len(LexborHTMLParser(visitor.get(path).text).css("form[action='/search/'] input[name=q]")) == 1

"""Giving a dataset its words, and where they then show."""

import io
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from selectolax.lexbor import LexborHTMLParser

from ingest.errors import InputError
from ingest.models import Dataset
from ingest.recipes.about import About
from tests.support.in_process import body_of, build_of, parse_csv, twin_of
from tests.support.pages import chart_data, in_view, link_named, table_lines, text_of

DOI = "10.5281/zenodo.1234"
HOSTILE = "</script></title></textarea>\"'><x-evil>&lt;{{7}}"
LONG = "Government sites in {} under gov.uk, as crawled in {}"


@pytest.fixture
def describe():
    """Runs the command. The session's datasets lose their words afterwards."""

    def run(name, **words):
        call_command(
            "describe", name, *(f"--{word}={text}" for word, text in words.items()), stdout=(out := io.StringIO())
        )
        return out.getvalue()

    yield run
    Dataset.objects.update(own_words={})


def form_of(name):
    return f"/admin/ingest/dataset/{build_of(name).dataset.pk}/describe/"


def legend_of(visitor, query, name="spring"):
    return [
        row["series"] for row in chart_data(visitor.get(f"/d/{name}/library-change/?{query}"), "library-change")["key"]
    ]


def test_an_option_that_is_left_out_keeps_its_value_and_an_empty_one_clears_it(describe, imported):
    describe(imported, title="Pairs", author="Ng, Al", doi=f"doi:{DOI}")
    said = describe(imported, author="", licence="CC0")
    assert (
        said == describe(imported) == f"Title: Pairs\nAuthor: (none)\nDescription: (none)\nLicence: CC0\nDOI: {DOI}\n"
    )
    assert (build_of(imported).version, build_of(imported, 1).title) == (1, "Pairs")


def test_one_bad_word_changes_none(describe, imported):
    with pytest.raises(InputError, match="'soon' is not a DOI"):
        describe(imported, title="Pairs", doi="soon")
    assert build_of(imported).about == About()


def test_the_admin_saves_the_words_or_shows_each_fault_beside_what_was_typed(describe, imported, staff):
    describe(imported, licence="MIT")
    assert link_named(staff.get(form_of(imported).replace("describe", "change")), "Describe") == form_of(imported)
    refused = LexborHTMLParser(staff.post(form_of(imported), {"title": "x" * 101, "author": "Al", "doi": "?"}).text)
    assert "has 101 characters" in refused.css_first(".field-title .errorlist").text()
    assert "is not a DOI" in refused.css_first(".field-doi .errorlist").text()
    assert (refused.css_first("#id_author").attributes["value"], build_of(imported).about.author) == ("Al", "")

    typed = {"title": "Pairs", "description": "One\r\nTwo", "doi": f"https://doi.org/{DOI}"}
    assert staff.post(form_of(imported), typed).status_code == 302
    assert build_of(imported).about == About("Pairs", "", "One\nTwo", "MIT", DOI)


@pytest.mark.parametrize(("verbs", "status"), [((), 403), (("view", "add", "delete"), 403), (("change",), 302)])
def test_only_those_who_may_change_a_dataset_describe_it(describe, imported, staff_who_may, verbs, status):
    client = staff_who_may(*verbs)
    assert client.post(form_of(imported), {"title": "Mine"}).status_code == status
    is_offered = form_of(imported) in client.get(f"/d/{imported}/").text
    assert is_offered == (build_of(imported).title == "Mine") == (status == 302)


def test_the_overview_has_the_words_and_a_citation(describe, imported, visitor, configure):
    describe(imported, title="Pairs", author="Ng, Al", description="Why.", licence="CC0", doi=DOI)
    page = visitor.get(f"/d/{imported}/")
    assert (text_of(page, "title"), text_of(page, "h1")) == ("Pairs · Crawl Atlas", "Pairs")
    assert text_of(page, "#overview").startswith("By Ng, Al Why.")
    assert "Licence of the counts: CC0." in text_of(page, "#citing")
    assert link_named(page, DOI) == f"https://doi.org/{DOI}"
    files = ("report.html", "dataset.zip", "dataset.atlas")
    assert [link_named(page, file) for file in files] == [f"/d/imported/{file}" for file in files]
    assert in_view(page, "figcaption").startswith("“Pairs”: 114 imported pairs")
    citations = [box.text() for box in LexborHTMLParser(page.text).css("textarea") if "<iframe" not in box.text()]
    cited = [text for text in citations if "Ng, Al" in text and DOI in text and "http://" not in text]
    assert len(cited) == 3  # the dataset's BibTeX, and both of the chart's

    configure(ATLAS_PUBLIC_URL="https://atlas.example.org")
    assert "https://atlas.example.org/d/imported/?v=1" in in_view(visitor.get(f"/d/{imported}/"), "#citing")


def test_lists_show_and_find_the_title(describe, imported, visitor, staff):
    describe(imported, title="Gwe Cymru ŵ", author="A; B; C; D")
    found = visitor.get("/datasets/", {"q": "cymru ŵ"})
    assert link_named(found, "Gwe Cymru ŵ") == "/d/imported/"
    assert text_of(found, ".cards").endswith("imported , by A and others")
    assert "Gwe Cymru" in text_of(staff.get("/admin/ingest/dataset/?q=cymru"), "#result_list")


@pytest.mark.slow
def test_a_series_has_titles_on_its_pages_and_names_in_its_files(describe, years, visitor):
    describe("spring", title="The web in 2015", author="Ng, Al")
    describe("autumn", title="The web in 2020", author="Li, Bo", doi=DOI)
    assert legend_of(visitor, "other=autumn") == ["The web in 2015", "The web in 2020"]
    page = visitor.get("/d/spring/compare/?with=autumn,frost")
    assert "from “The web in 2015” (2015-04-01) to frost (2025-01-01)" in text_of(page, ".finding")
    assert "The web in 2020 autumn" in text_of(page, ".choices")
    citation = next(box.text() for box in LexborHTMLParser(page.text).css("textarea") if "@misc" in box.text())
    assert ("author = {Ng, Al and Li, Bo}" in citation, DOI in citation) == (True, True)

    lines = table_lines(visitor.get("/d/spring/tables/trend-libraries/?with=autumn"), "Libraries over time")
    assert {line[0] for line in lines} == {"The web in 2015", "The web in 2020"}
    exported = parse_csv(body_of(visitor.get("/d/spring/trend-libraries.csv?with=autumn")))
    assert {row["dataset"] for row in exported} == {"spring", "autumn"}


@pytest.mark.parametrize(
    ("titles", "legend"),
    [
        (["Web", "web"], ["Web (spring)", "web (autumn)"]),
        (["autumn", ""], ["autumn (spring)", "autumn"]),
        (
            [LONG.format("Wales", 2015), LONG.format("Wales", 2020)],
            [f"Government sites in… in {n}" for n in (2015, 2020)],
        ),
        ([LONG.format("Wales", 2015), LONG.format("Scotland", 2015)], ["spring", "autumn"]),
    ],
)
def test_datasets_with_like_titles_stay_apart(describe, years, visitor, titles, legend):
    for name, title in zip(years, titles, strict=False):
        describe(name, title=title)
    assert legend_of(visitor, "other=autumn") == legend


def test_a_long_title_leaves_room_for_a_trends_other_columns(describe, years, visitor):
    describe("spring", title=LONG.format("Wales", 2015))
    headings = text_of(visitor.get("/d/spring/compare/?with=autumn,frost"), ".listing thead")
    assert "Government sites in… in 2015 2015-04-01" in headings


def test_a_title_that_is_worded_like_anothers_label_merges_no_columns(describe, years, visitor):
    query = "/d/spring/compare/?with=autumn,frost"
    before = table_lines(visitor.get(query), "Libraries in each dataset")
    for name, title in zip(years, ["Web", "Web", "Web (spring)"], strict=True):
        describe(name, title=title)
    page = visitor.get(query)
    assert table_lines(page, "Libraries in each dataset") == before
    assert "from spring (2015-04-01) to frost" in text_of(page, ".finding")


@pytest.mark.slow
def test_hostile_words_stay_text(describe, years, name, staff):
    twin_of("autumn", name)
    describe(name, title=HOSTILE, author=HOSTILE, description=HOSTILE, licence=HOSTILE, doi=f"10.1234/{HOSTILE}")
    own = [
        "",
        "compare/?with=spring",
        "compare/?with=spring,frost",
        "tables/trend-libraries/?with=spring",
        "chord.html",
    ]
    lists = ["/", f"/datasets/?q={name}", f"/admin/ingest/dataset/?q={name}"]  # other tests leave pages of datasets
    admin = [form_of(name), form_of(name).replace("describe", "change")]
    for url in [*lists, *admin, *(f"/d/{name}/{path}" for path in [*own, "chord/embed", "report.html"])]:
        page = LexborHTMLParser(body_of(staff.get(url)).decode())
        assert not page.css("x-evil"), url
        assert HOSTILE in page.body.text(), url
    image = ElementTree.fromstring(staff.get(f"/d/{name}/library-change.svg?other=spring").content)
    assert HOSTILE in " ".join(image.itertext())
    assert staff.get(f"/d/{name}/languages.json").json()["about"]["title"] == HOSTILE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("languages.json", {"description": "Afresh"}),
        ("chord.svg", {"author": "Afresh"}),
        ("chord.html", {"title": "Afresh"}),
        ("chord/embed", {"doi": "10.1234/Afresh"}),
        ("dataset.zip", {"licence": "Afresh"}),
        ("report.html", {"description": "Afresh"}),
    ],
)
def test_a_cached_answer_follows_a_change_of_words(describe, imported, visitor, file, words):
    url = f"/d/{imported}/{file}?v=1"
    before = visitor.get(url)
    assert b"Afresh" not in body_of(before)
    describe(imported, **words)
    assert b"Afresh" in body_of(visitor.get(url, headers={"If-None-Match": before["ETag"]}))

"""A reader's title adds to a chart. It takes nothing away, and does not pass for the site's."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from explorer.exports.charts import chart_bytes
from studies.charts.titles import MOST_CHARACTERS
from studies.registry import CHARTS
from tests.support.in_process import build_of
from tests.support.pages import in_view, text_of

TITLE = "Zebra </script><b>&amp; {{ 1 }} 100%"
WHOSE = "Titled by whoever shared it. The chart shows: "


def picture(demo, **values):
    chart = CHARTS["top-libraries"]
    return ElementTree.fromstring(chart_bytes(chart, chart.select(build_of(demo), values), "svg"))


@pytest.mark.slow
@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_every_chart_takes_one_and_passes_it_to_no_other(visitor, demo, statistics, census, two_releases, chart):
    demo = next(name for name in (demo, statistics, census, two_releases[0]) if chart.table.is_in(build_of(name)))
    values = {"other": demo} if "other" in chart.takes else {}
    own, titled = (chart.draw(chart.select(build_of(demo), values | more)) for more in ({}, {"title": TITLE}))
    assert titled == replace(own, readers_title=TITLE)

    page = visitor.get(f"/d/{demo}/{chart.name}/", values | {"title": TITLE})
    tree = LexborHTMLParser(page.text)
    assert in_view(page, "figure").startswith(f"{TITLE} {WHOSE}{own.title}")
    assert tree.css_first(".field [name=title]").attributes["value"] == TITLE
    links = [one.attributes["href"] for one in tree.css("a[href*=Zebra]")]
    assert all(link.startswith("?") or f"/d/{demo}/{chart.name}" in link for link in links)
    assert not [link for link in links if any(f".{end}?" in link for end in ("csv", "json", "parquet"))]
    assert "title=" not in "".join(script.text() for script in tree.css("[data-chart] script"))


@pytest.mark.slow
def test_it_goes_wherever_the_chart_goes_with_all_that_the_chart_said(visitor, demo):
    for end in ("/embed", ".html"):
        plain, titled = (
            in_view(visitor.get(f"/d/{demo}/top-libraries{end}", {"language": "de"} | more), "main")
            for more in ({}, {"title": TITLE})
        )
        assert titled == f"{TITLE} {WHOSE}{plain}"
        assert "German" in plain
    plain, titled = (" ".join(picture(demo, language="de", **more).itertext()) for more in ({}, {"title": TITLE}))
    assert sorted(titled.split()) == sorted(f"{TITLE} {WHOSE}{plain}".split())
    assert "Zebra" in visitor.get(f"/d/{demo}/top-libraries.svg?title=Zebra").text


@pytest.mark.slow
@pytest.mark.parametrize("letter", ["W", "m", "N"])
def test_a_wide_one_squeezes_no_image(demo, letter):
    def bars(svg):
        return [one.get("d") for one in svg.iter() if one.get("aria-roledescription") == "rect mark" or one.get("d")]

    plain, titled = picture(demo), picture(demo, title=letter * MOST_CHARACTERS)
    assert (titled.get("width"), bars(titled)) == (plain.get("width"), bars(plain))


def test_metadata_keeps_the_sites_own_title_and_a_citation_has_both(visitor, demo):
    tree = LexborHTMLParser(visitor.get(f"/d/{demo}/top-libraries/?title=Zebra_1").text)
    metadata = {one.attributes["property"]: one.attributes["content"] for one in tree.css("meta[property]")}
    assert [name for name, content in metadata.items() if "Zebra" in content] == ["og:url"]
    assert "Zebra" not in tree.css_first("title").text() + tree.css_first("h1").text()
    *_, text, bibtex = (one.text() for one in tree.css('[data-part^="chart"] textarea'))
    assert f"{metadata['og:title']} (titled “Zebra_1” by whoever shared it)" in text
    assert r"(titled “Zebra\_1” by whoever shared it)" in bibtex


def test_a_page_of_several_charts_and_a_table_do_not_take_it(visitor, demo):
    for path in ("languages/?same=0&", "scripts/?", "tables/libraries/?"):
        page = visitor.get(f"/d/{demo}/{path}title=Zebra")
        assert (page.text.count("Zebra"), "title=Zebra" in text_of(page, "#ignored")) == (1, True)
    assert visitor.get(f"/d/{demo}/libraries.csv?title=Zebra").status_code == 400


@pytest.mark.parametrize(
    ("title", "cause"),
    [
        ("a" * (MOST_CHARACTERS + 1), "at most 120 characters"),
        *((f"a{one}b", "control characters") for one in "\n\x1b\u202e\u2028\uffff"),
        ("a" + "\N{COMBINING DOT BELOW}" * 6, "at most 5 accents"),
    ],
)
def test_a_bad_one_is_refused(visitor, imported, title, cause):
    answers = [visitor.get(f"/d/{imported}/chord{end}", {"title": title}) for end in ("/", "/embed", ".svg")]
    assert [(answer.status_code, cause in answer.text) for answer in answers] == [(400, True)] * 3


@pytest.mark.parametrize(
    "title", ["Qui cite qui\N{NO-BREAK SPACE}?", "زبان\N{ZERO WIDTH NON-JOINER}ها", "हिन्दी", "语言"]
)
def test_it_may_be_in_any_script(imported, title):
    assert CHARTS["chord"].draw(CHARTS["chord"].select(build_of(imported), {"title": title})).heading == title

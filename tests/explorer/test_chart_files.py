"""CHART.html, which must hold all that it needs and nothing that leads back to a site that readers cannot reach."""

from selectolax.lexbor import LexborHTMLParser

from explorer.exports.vega_bundle import bundle
from studies.pages.caption import split_note
from tests.support.in_process import build_of, cut, ingest
from tests.support.pages import chart_data, text_of


def addresses(answer):
    found = LexborHTMLParser(answer.text).css("[href], [src]")
    return [element.attributes.get("href") or element.attributes["src"] for element in found]


def test_it_has_the_pages_figures_and_caption_and_no_address(visitor, demo):
    page, file = (visitor.get(f"/d/{demo}/chord{end}?exclude=en") for end in ("/", ".html"))
    on_page = [{k: v for k, v in row.items() if k != "link"} for row in chart_data(page, "chord")["ribbons"]]
    assert chart_data(file, "chord")["ribbons"] == on_page
    assert text_of(file, "figure") == text_of(page, "figure").removesuffix(" How it is measured").replace(
        "for more →", "for more → This chart needs JavaScript."
    )
    assert (addresses(file), "localhost" in file.text, dict(file.cookies)) == (["data:,"], False, {})
    assert file["Content-Disposition"].startswith('inline; filename="demo-chord-exclude-en-')
    assert visitor.get(f"/d/{demo}/chord.html?exlude=en").status_code == 400


def test_it_leads_to_its_figures_only_where_readers_can_see_them(visitor, staff, demo, name, crawl_files, configure):
    configure(ATLAS_PUBLIC_URL="http://atlas.example")
    assert addresses(visitor.get(f"/d/{demo}/chord.html"))[1:] == [f"http://atlas.example/d/{demo}/chord/?v=1"]
    ingest(name, crawl_files, public=False)
    assert visitor.get(f"/d/{name}/chord.html").status_code == 404
    assert addresses(staff.get(f"/d/{name}/chord.html"))[1:] == []


def test_it_runs_with_no_origin_and_what_was_typed_stays_text(visitor, demo):
    url = f"/d/{demo}/top-libraries.html?q=</script><script>alert(1)</script>"
    answer = visitor.get(url)
    again = visitor.get(url, headers={"If-None-Match": answer["ETag"]})
    assert (again.status_code, again["Content-Security-Policy"]) == (304, answer["Content-Security-Policy"])
    assert answer["Content-Security-Policy"].startswith("sandbox allow-scripts")
    assert "allow-same-origin" not in answer["Content-Security-Policy"]
    assert "<script>alert" not in answer.text
    assert "<script>alert(1)" in text_of(answer, "figure")
    assert not any(mark in bundle().lower() for mark in (b"</script", b"<!--"))  # either would break its element


def test_a_caption_breaks_after_its_first_sentence_and_not_in_a_name_or_in_what_was_typed():
    assert split_note("Of jquery.js, 1.5%. example.com is next. So on.") == (
        *("Of jquery.js, 1.5%.", "", "example.com is next. So on."),
    )
    assert split_note("Names with “a. b” in them.") == ("Names with “a. b” in them.", "", "")


def test_what_narrows_a_chart_is_not_folded_away(visitor, demo, name):
    embed = visitor.get(f"/d/{demo}/chord/embed?focus=de&exclude=en")
    assert text_of(embed, "h1") == "Which languages link to which, only to or from German, without English"
    cut(name, build_of(demo).dataset, suffix="de")
    assert "a slice: only the" in text_of(visitor.get(f"/d/{name}/top-libraries/embed"), ".notes summary")

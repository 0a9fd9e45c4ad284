"""Deferred scripts and inline code count as loading."""

import pytest

from tests.support.archives import response
from tests.support.in_process import ingest, keyed, rows, select, write_files
from tests.support.pages import chart_data, text_of


def test_each_way_of_loading_names_its_library_and_data_names_none(name, tmp_path):
    hotjar = "r.src='https://static.hotjar.com/c/hotjar-'+h._hjSettings.hjid+'.js?sv='"
    pages = [
        '<script data-rocket-src="/js/swiper.min.js"></script>',
        f'<script type="text/plain">{hotjar}</script>',
        '<script type="text/plain" src="/js/bootstrap.js"></script>',
        '<script type="application/json">"https://www.google-analytics.com/ga.js"</script>',
        '<script type="text/template">"https://www.googletagmanager.com/gtm.js"</script>',
    ]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join(map(response, pages))}))
    assert keyed(name, "site-scripts", "library", "how") == {
        "Swiper": "deferred",
        "Hotjar": "inline",
        "Bootstrap": "deferred",
    }
    assert keyed(name, "script-files", "file", "pages") == {"bootstrap.js": 1}


def test_on_real_pages_a_service_is_found_wherever_it_was_seen(web_sample):
    shares, widgets = (
        keyed(web_sample, "libraries", "library", "pages"),
        keyed(web_sample, "widgets", "widget", "pages"),
    )
    assert shares["Google Analytics"] > 0.43 * 2789
    assert (
        len(rows(web_sample, "library-pages", having="Meta Pixel"))
        == shares["Meta Pixel"]
        >= widgets["Meta Pixel"]
        >= 114
    )
    without = {row["url"] for row in rows(web_sample, "library-pages", having="jQuery", lacking="Google Analytics")}
    assert without.isdisjoint(row["page"] for row in rows(web_sample, "site-scripts", library="Google Analytics"))


def test_the_front_page_opens_on_domains_and_a_charts_own_address_on_pages(demo, visitor):
    top = rows(demo, "libraries", sort="-domains")[0]
    page = visitor.get("/d/demo/scripts/")
    assert chart_data(page, "top-libraries")["bars"][0]["value"] == top["domains"]
    assert "chart top-unrecognised-scripts" not in page.text
    assert "trusted" not in text_of(page)
    assert chart_data(visitor.get("/d/demo/top-libraries/"), "top-libraries")["bars"][0]["value"] == top["pages"]


def test_a_narrowed_page_names_its_pages_and_their_number(demo, visitor):
    german = len([row for row in rows(demo, "pages") if row["language"] == "de" and row["host"].endswith(".de")])
    for path in (
        "scripts/?",
        "scripts/libraries/?having=jQuery&",
        "scripts/files/?lacking=main.js&",
        "scripts/sites/?",
    ):
        text = text_of(visitor.get(f"/d/demo/{path}language=German&suffix=de"), "#caveat")
        assert f"out of {german} pages in German under .de on " in text, path
    assert "This sample has no pages in Welsh." in text_of(visitor.get("/d/demo/scripts/?language=cy"))


@pytest.mark.parametrize(
    ("path", "status", "hint"),
    [
        ("scripts/trust/?host=polyfil.io", 200, "No page was seen to load from polyfil.io. Did you mean polyfill.io?"),
        ("scripts/sites/?host=cdn.polyfil.io", 200, "Did you mean cdn.polyfill.io?"),
        ("site-scripts.json?host=polyfil.io", 200, "Did you mean polyfill.io?"),
        ("scripts/trust/?host=hotjra.com", 200, "Did you mean hotjar.com?"),
        (
            "scripts/trust/?host=hotjar.com",
            200,
            "was seen to load from hotjar.com or a host under it, though static HTML can miss it",
        ),
        (
            "scripts/files/?having=jqeury.min.js",
            200,
            "No page has a script tag for jqeury.min.js. Did you mean jquery.min.js?",
        ),
        ("scripts/files/?having=jquery.min.js&lacking=modernizr", 200, "Did you mean modernizr.js?"),
        ("scripts/files/?having=main.js app.js", 200, "Put commas between names: main.js, app.js."),
        ("scripts/files/?having=fbevents.js", 200, "fbevents.js. Deferred scripts or inline code load it on "),
        ("scripts/files/?having=main.js", 200, "had a script tag for main.js."),
        ("file-search.json?lacking=main.js", 200, "This counts script tags alone."),
        ("scripts/sites/?file=mian.js.", 200, "none was seen to load"),
        ("scripts/libraries/?having=jquery.min.js", 400, "Did you mean jQuery?"),
        ("scripts/libraries/?having=/js/jquery-ui-1.8.js", 400, "Did you mean jQuery UI?"),
        ("scripts/libraries/?having=jquery bootstrap", 400, "Put commas between names: jQuery, Bootstrap."),
        ("scripts/libraries/?lacking=jquery ui google analytics", 400, "names: jQuery UI, Google Analytics."),
        ("scripts/libraries/?having=site.js", 400, "so search the files for it"),
    ],
)
def test_a_typing_error_gets_a_near_match(demo, visitor, path, status, hint):
    answer = visitor.get(f"/d/demo/{path}")
    assert (answer.status_code, hint in answer.text) == (status, True)


def test_a_host_that_is_spelled_right_gets_no_hint(demo):
    assert "Did you mean" not in " ".join(select(demo, "site-scripts", host="polyfill.io").caveats())


def test_a_host_that_code_joins_from_parts_is_marked(name, tmp_path):
    page = """<script>s.src = (secure ? 'https://ssl' : 'http://www') + '.google-analytics.com/ga.js'</script>"""
    ingest(name, write_files(tmp_path, {"a.warc": response(page)}))
    found = keyed(name, "site-scripts", "host", "library owner", host="google-analytics.com")
    assert found == {"*.google-analytics.com": ("Google Analytics", "Google")}

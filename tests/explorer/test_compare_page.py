"""Choosing, pinning and reading a comparison of two datasets or more."""

from contextlib import ExitStack
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

from ingest.models import Dataset
from studies.models import Build
from studies.series.basis import MAX_DATASETS
from studies.tables.formatting import percent, points
from tests.support.in_process import add_files, build_of, cut, ingest, keyed, rows
from tests.support.pages import table_lines, text_of


def headings(page, title):
    cells = LexborHTMLParser(page.text).css(f'[data-part="table {title}"] th')
    return [" ".join(cell.text().split()) for cell in cells]


def boxes(page, state=""):
    return [box.attributes["value"] for box in LexborHTMLParser(page.text).css(f"[type=checkbox]{state}")]


def test_two_datasets_run_from_older_to_newer_on_either_page(visitor, years):
    old, new = (keyed(name, "libraries", "library", "page_share")["jQuery"] for name in ("autumn", "frost"))
    paths = ["autumn/compare/?other=frost", "frost/compare/?other=autumn&other_v=1", "frost/compare/?with=autumn"]
    for page in (visitor.get(f"/d/{path}") for path in paths):
        assert headings(page, "Libraries compared")[1:] == [
            *(f"{x} {figure}" for x in ("autumn", "frost") for figure in ("pages", "95% interval")),
            "change 95% interval",
        ]
        library, _, before, _, after, change = table_lines(page, "Libraries compared")[0]
        assert (library, before.split()[0], after.split()[0]) == ("jQuery", percent(old), percent(new))
        assert change.startswith(points(new - old))
        assert "in autumn and " in text_of(page, "#results")
        assert "/d/autumn/compare-libraries.csv?other=frost" in page.text
    assert rows("frost", "compare-libraries", other="autumn")[0]["change"] == old - new


def test_three_datasets_have_a_column_each_that_leads_to_its_own_table(visitor, years):
    page = visitor.get("/d/frost/compare/?with=autumn,spring&library=jquery&by=domains")
    title = "Libraries in each dataset"
    assert headings(page, title) == [
        "library",
        "spring 2015-04-01 made differently",
        "autumn 2020-10-01",
        "frost 2025-01-01",
        "change from spring to frost",
    ]
    shares = [keyed(name, "libraries", "library", "domain_share")["jQuery"] for name in years]
    ((_, *cells, change),) = table_lines(page, title)
    assert [cell.split()[0] for cell in cells] == list(map(percent, shares))
    assert change.startswith(points(shares[2] - shares[0]))
    assert "/d/spring/tables/libraries/?q=jQuery" in page.text
    assert "spring was made differently from frost, in pages per domain" in text_of(page, "#differences")
    assert "not in this data" in text_of(page, '[data-part="table Language pairs in each dataset"]')


def test_a_dataset_without_pages_still_shows_the_libraries_of_the_others(visitor, years, imported):
    page = visitor.get(f"/d/{imported}/compare/?with=autumn,frost")
    assert headings(page, "Libraries in each dataset")[1:3] == ["autumn 2020-10-01", "frost 2025-01-01"]
    assert f"/d/autumn/trend-libraries.csv?with={imported},frost" in page.text
    assert f"Undated, and so placed first: {imported}." in text_of(page, "#undated")
    assert f"{imported} has no pages" in text_of(visitor.get(f"/d/frost/compare/?with={imported}"), ".empty")


def test_the_form_works_without_a_script(visitor, years):
    assert boxes(visitor.get("/d/frost/compare/?other=spring"), "[checked]") == ["frost", "spring"]
    sent = visitor.get("/d/frost/compare/?v=1&with=frost@1&with=autumn&with=spring@1&source=&library=React")
    assert sent.url == "/d/frost/compare/?with=autumn,spring@1&v=1&library=React"
    page = visitor.get(sent.url)
    assert (boxes(page, "[checked]"), boxes(page, "[disabled]")) == (["autumn", "frost@1", "spring@1"], ["frost@1"])


@pytest.mark.slow
def test_versions_of_one_dataset_are_compared_and_pinned(visitor, years, name, crawl_files):
    ingest(name, crawl_files[:1])
    ingest(name, crawl_files[1:2])
    assert {f"{name}@1", f"{name}@2"} < set(boxes(visitor.get(f"/d/{name}/compare/")))
    page = visitor.get(f"/d/{name}/compare/?with={name}@1")
    assert headings(page, "Libraries compared")[2:5:2] == [f"{name}@{version} 95% interval" for version in (1, 2)]

    page = visitor.get(f"/d/frost/compare/?with={name},{name}@1")
    pinned = f"with={name}@2,{name}@1&v=1"
    assert all(f"/d/frost/library-trend/{end}?{pinned}" in unescape(page.text) for end in ("embed", ""))
    citation = LexborHTMLParser(page.text).css("textarea")
    assert any(all(f"(version {n})" in one.text() for n in (1, 2)) for one in citation if "@misc" in one.text())
    document = visitor.get(f"/d/frost/trend-libraries.json?with={name},{name}@1&per_page=1").json()
    assert document["parameters"] == {"with": f"{name}@2,{name}@1", "v": "1"}
    assert f"with={name}@2,{name}@1&" in document["next"]

    queries = [pinned, f"with={name},{name}@1&v=1", f"with={name},{name}@2&v=1", f"with={name}@2,{name}@1"]
    before = [visitor.get(f"/d/frost/trend-libraries.csv?{query}") for query in queries]
    assert [one["Cache-Control"] for one in before] == ["public, max-age=86400", *["public, no-cache"] * 3]
    ingest(name, crawl_files[2:3])
    after = [visitor.get(f"/d/frost/trend-libraries.csv?{query}") for query in queries]
    kept = [(one.content == two.content, one["ETag"] == two["ETag"]) for one, two in zip(before, after, strict=True)]
    assert kept == [(True, True), (False, False), (False, False), (True, True)]


def test_a_provisional_build_is_shown_as_such_and_cannot_be_pinned(visitor, years, name, crawl_files):
    add_files(name, crawl_files[:1])
    assert f"{name} has no index yet" in text_of(visitor.get(f"/d/frost/compare/?with={name}"))
    assert name not in boxes(visitor.get("/d/frost/compare/"))
    Build.objects.filter(dataset=ingest(name, crawl_files[:1])).update(number=None, provisional=True)
    page = visitor.get(f"/d/frost/compare/?with={name},autumn")
    assert all(words in text_of(page) for words in (f"still being read: {name}.", "so they cannot be pinned"))
    answer = visitor.get(f"/d/frost/trend-libraries.json?with={name}&v=1")
    assert (answer["Cache-Control"], answer.json()["parameters"]["with"]) == ("public, no-cache", name)


def test_too_many_datasets_are_refused_before_any_is_looked_up(visitor, years):
    names = [f"set{number}" for number in range(MAX_DATASETS)]
    with CaptureQueriesContext(connection) as queries:
        refusal = visitor.get("/d/frost/trend-libraries.csv", {"with": ",".join(names)})
    assert (refusal.status_code, "set0" in str(queries.captured_queries)) == (400, False)
    assert all(words in refusal.text for words in ("that is 13 datasets", "at most 12"))
    assert visitor.get("/d/frost/compare/", {"with": ",".join(names)}).status_code == 400
    assert visitor.get("/d/frost/compare/", {"with": ",".join(["frost", *names[1:]])}).status_code == 404


@pytest.mark.parametrize(
    ("mention", "status"),
    [("autumn@", 400), ("autumn@0", 400), ("@1", 400), ("autumn@1@1", 400), ("autumn@" + "9" * 30, 400),
     ("a' OR 1", 400), ("autumn@١", 400), ("autumn@2", 404), ("winter", 404), (" autumn , ,autumn", 200)],
)  # fmt: skip
def test_a_dataset_is_named_exactly(visitor, years, mention, status):
    assert visitor.get("/d/frost/trend-libraries.json", {"with": mention}).status_code == status


def test_synthetic_data_opens_on_its_own_kind_and_is_marked_beside_real_data(visitor, years, demo):
    assert "Synthetic, with made-up sites and links: demo." in text_of(visitor.get(f"/d/frost/compare/?other={demo}"))
    assert "Choose another dataset" in text_of(visitor.get("/d/frost/compare/"))
    with ExitStack() as undo:
        for name, public in (("spring", True), ("autumn", False)):
            Dataset.objects.filter(name=name).update(synthetic=True, public=public)
            undo.callback(build_of(name).dataset.update, synthetic=False, public=True)
        page = visitor.get(f"/d/{demo}/compare/")
        assert ("spring" in boxes(page, "[checked]"), "frost" in boxes(page, "[checked]")) == (True, False)
        assert ("Libraries over time" in page.text, "autumn" in page.text) == (True, False)
        assert "Choose another dataset" in text_of(visitor.get(f"/d/{demo}/compare/?with={demo}"))


@pytest.mark.slow
def test_a_synthetic_slice_opens_on_the_other_slices_alone(visitor, demo, name):
    for suffix in ("de", "fr"):
        cut(name + suffix, build_of(demo).dataset, suffix=suffix)
    ticked = set(boxes(visitor.get(f"/d/{name}de/compare/"), "[checked]"))
    assert (f"{name}fr" in ticked, demo in ticked) == (True, False)
    assert f"{name}fr" not in boxes(visitor.get(f"/d/{demo}/compare/"), "[checked]")

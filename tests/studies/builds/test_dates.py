"""A dataset's dates, and slices by them."""

from random import Random
from statistics import median_low

import pytest

from ingest.errors import InputError
from ingest.models import Dataset
from ingest.recipes.dates import month_of_crawls
from ingest.sources.source import Source
from studies.tables.description import describe_source
from tests.support.archives import gzipped, response
from tests.support.in_process import build_of, cut, import_pairs, ingest, rows, work_on, write_files
from tests.support.pages import text_of
from tests.support.random_crawls import TEXTS

_random = Random(8)
CAPTURES = [
    (
        f"http://site{_random.randrange(8)}.com/{_random.randrange(3)}",
        _random.choice(["de", "fr"]),
        f"{_random.choice([2019, 2020, 2021])}-{_random.choice(['01-01', '02-28', '12-31'])}T23:{number:02}:59Z",
    )
    for number in range(60)
] + [("http://undated.com/", "de", None)]


@pytest.fixture(scope="module")
def years(tmp_path_factory):
    records = [response(f"<p>{TEXTS[language]}", url, date=date) for url, language, date in CAPTURES]
    files = {"a.gz": gzipped(records[:30]), "b.gz": gzipped(records[30:])}
    return ingest("years", write_files(tmp_path_factory.mktemp("years"), files), "cld2")


def captures_of(name):
    return [(row["url"], row["language"], row["captured"]) for row in rows(name, "pages")]


def test_a_dataset_has_a_range_and_a_median_on_its_overview_and_in_its_citations(years, visitor):
    median = median_low(date for *_, date in CAPTURES if date)[:10]
    assert (captures_of(years), build_of(years).manifest.provenance.date) == (CAPTURES, median)
    overview = text_of(visitor.get("/d/years/"))
    assert f"Dates captured from 2019-01-01 to 2021-12-31, with the median on {median}" in overview
    assert "(version 1), 61 pages in 2 files, captured from 2019-01-01 to 2021-12-31. Data:" in overview

    urls = [url for url, *_ in CAPTURES]
    repeated = len({url for url in urls if urls.count(url) > 1})
    assert f"{repeated} of its {len(set(urls))} URLs were captured more than once" in overview


@pytest.mark.slow
@pytest.mark.parametrize(
    ("filters", "keeps", "words"),
    [
        ({"since": "2020", "until": "2020"}, lambda day: day.startswith("2020"), "captured in 2020"),
        ({"since": "2020-02"}, lambda day: day >= "2020-02", "captured from 2020-02 on"),
        ({"until": "2020-02-28"}, lambda day: day < "2020-03", "captured up to 2020-02-28"),
    ],
)
def test_a_slice_takes_its_dates_inclusively(years, name, filters, keeps, words):
    kept = [capture for capture in CAPTURES if capture[2] and keeps(capture[2])]
    assert captures_of(cut(name, years, **filters)) == kept
    origin, days = build_of(name).manifest.provenance, sorted(date[:10] for *_, date in kept)
    assert (origin.captured_from, origin.date, origin.captured_until) == (days[0], median_low(days), days[-1])
    assert origin.source.endswith(f"a slice: only the pages {words}")


@pytest.mark.parametrize("filters", [{}, {"until": "2020", "language": "de"}])
def test_a_slice_keeps_the_last_of_the_captures_that_pass_its_other_filters(years, name, filters, visitor):
    passing = [one for one in CAPTURES if not filters or (one[1] == "de" and (one[2] or "9") < "2021")]
    last = {one[0]: one for one in sorted(passing, key=lambda one: one[2] or "")}
    assert captures_of(cut(name, years, latest=True, **filters)) == [one for one in CAPTURES if one in last.values()]
    assert "captured more than once" not in visitor.get(f"/d/{name}/").text


def test_the_admin_cuts_by_dates_and_names_a_bad_one(years, name, staff):
    def post(**fields):
        return staff.post("/admin/ingest/dataset/add-slice/", {"name": name, "parent": "years", **fields})

    assert "is not a date. Put the year first" in post(since="3/4/2020").text
    assert "would start (2021) after it ends (2020-06)" in post(since="2021", until="2020-06").text
    assert post(since="2021", latest="on").status_code == 302
    work_on(Dataset.objects.get(name=name))
    assert {url for url, *_ in captures_of(name)} == {url for url, _, date in CAPTURES if (date or "") > "2021"}


def test_dates_cannot_cut_page_tables_that_lack_them(name, crawl_files):
    (parent := ingest(f"{name}-old", crawl_files[:1])).shards.update(page_table_version=1)
    with pytest.raises(InputError, match=f"read before dates were kept. Run `crawl-atlas reread {parent}`"):
        cut(name, parent, latest=True)
    assert not Dataset.objects.filter(name=name).exists()


def test_imported_pairs_can_be_given_a_date_and_keep_it(name, tmp_path):
    source = Source.named(str(write_files(tmp_path, {"pairs.csv": b"de,en,3\n"})[0]))

    def after_import(date):
        build = build_of(work_on(import_pairs(name, source, True, 1, date=date)))
        return build.version, build.manifest.provenance.date

    assert list(map(after_import, [None, "2019/6", None, "2019-06"])) == [(1, None), *[(2, "2019-06")] * 3]
    assert "3 imported pairs, dated 2019-06. Data: pairs.csv." in describe_source(build_of(name))


def test_babel_2012_has_its_own_date(babel):
    assert build_of(babel).manifest.provenance.date == "2012"


def test_a_web_graph_has_the_month_of_its_middle_crawl(web_graph):
    assert month_of_crawls("CC-MAIN-2025-05, CC-MAIN-2024-46, CC-MAIN-2024-51, CC-MAIN-2009-2010") == "2024-12"
    assert build_of(web_graph).manifest.provenance.date == month_of_crawls(
        build_of(web_graph).manifest.provenance.source
    )

"""Common Crawl's statistics of languages: reading the table, and what is said of it."""

import io
import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.errors import InputError
from ingest.imports.host_languages import count_parquet
from ingest.imports.missing_values import Gaps
from ingest.kinds.statistics.request import StatisticsRequest
from ingest.kinds.statistics.table import parse_statistics
from ingest.models import Dataset
from studies.history.tables import fine_percent
from tests.support.every_page import dataset_addresses
from tests.support.in_process import ask, build_of, keyed, rows, work_on
from tests.support.pages import chart_data, text_of
from tests.support.statistics import CRAWLS, HEADER, random_statistics

TEXT, EXPECTED = random_statistics()


def parsed(text, encoding="utf-8"):
    found = parse_statistics("languages.csv", text.encode(encoding), print)
    return {(row["crawl"], row["language"]): (row["pages"], row["share"]) for row in found}


def test_every_crawl_with_languages_is_listed_with_exact_shares(statistics):
    assert keyed(statistics, "language-history", "crawl language", "pages share") == EXPECTED
    hmong = rows(statistics, "language-history", language="Hmong")
    assert [row["crawl"] for row in hmong] == CRAWLS
    assert [row["date"] for row in hmong[:2]] == ["2018-09-27", "2019-01-31"]
    assert {row["language"] for row in rows(statistics, "language-history", language="cym, nb, zh-TW")} == {
        "cy",
        "no",
        "zh",
    }


def test_a_table_with_rows_taken_out_keeps_the_stated_shares():
    kept = "\n".join(line for line in TEXT.splitlines() if ",fra," not in line)
    assert parsed(kept) == {
        key: (pages, round(share, 4) or pytest.approx(share, rel=1e-4))  # and none is 0
        for key, (pages, share) in EXPECTED.items()
        if key[1] != "fr"
    }


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda text: "Languages\n\n" + re.sub(r"\.?0+$", "", text.replace(",", "\t"), flags=re.M),
        lambda text: re.sub(r",(\d+),(\d+),(.*)", lambda m: f',"{int(m[1]):,}",{m[2]},{float(m[3]):.2f}%', text),
        lambda text: re.sub(r"0\.000(\d)$", r"\1E-04", text, flags=re.M),
        lambda text: "\n".join([HEADER, *sorted(text.splitlines()[1:], reverse=True)]),
    ],
    ids=["German", "title and tabs", "formatted", "scientific", "sorted"],
)
def test_a_table_that_was_saved_again_reads_the_same(save):
    assert parsed(save(TEXT)) == parsed(save(TEXT), "utf-16") == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not Common Crawl's table of languages, languages.csv: it is empty"),
        ("<!DOCTYPE html><title>Statistics</title>", "it is a web page"),
        (TEXT.replace("primary_language", "charset"), "it lacks the column primary_language"),
        ("de,en,30", "it lacks the columns crawl, primary_language, pages"),
        ("PK\0\0", "is not a text table"),
        ("\n".join(TEXT.splitlines()[:4]), "has no crawl with languages"),
        (f"{HEADER}\nCC-MAIN-2012,eng,5,5,100", "line 2: CC-MAIN-2012 is from before languages were recorded"),
        (f"{HEADER}\n2024-33,eng,5,5,100", "line 2: '2024-33' is not the id of a crawl"),
        (f"{HEADER}\nCC-MAIN-2024-33,English,5,5,100", "line 2: 'English' is not a language code"),
        (f"{HEADER}\nCC-MAIN-2024-33,eng,1.28E+09,5,100", "may have been rounded"),
        (f"{HEADER}\nCC-MAIN-2024-33,eng,5,5,450579", "'450579' is not a percentage"),
        (f"{HEADER}\nCC-MAIN-2024-33,eng,5,5,70\nCC-MAIN-2024-33,deu,5,5,70", "add up to more than 100%"),
        (TEXT + TEXT.splitlines()[-1], "zho of CC-MAIN-2024-39 is already on line"),
        (TEXT[:-20], "but found 3 cells"),
    ],
    ids=lambda value: value[-24:],
)
def test_another_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parsed(text)


def test_the_real_excerpt(reference_data):
    found = parsed((reference_data / "published" / "cc-languages.excerpt.csv").read_text())
    assert (len(found), found["CC-MAIN-2018-39", "hmn"]) == (65, (18145, 0.0006))


def test_the_button_fetches_once_and_fetching_again_makes_a_version_only_if_it_changed(
    staff, stand_in, configure, name, monkeypatch
):
    monkeypatch.setattr("explorer.web.import_buttons.STATISTICS_NAME", name)
    configure(ATLAS_STATISTICS_URL=f"{stand_in.url}/languages.csv")
    assert "languages.csv" in text_of(staff.post("/import-statistics"), "#problem")
    assert not Dataset.objects.filter(name=name).exists()
    stand_in.files["languages.csv"] = TEXT.encode()
    assert staff.post("/import-statistics").url == f"/d/{name}/history/"
    dataset = work_on(Dataset.objects.get(name=name))
    assert "Open Languages since 2018" in staff.get("/").text
    assert build_of(work_on(ask(name, StatisticsRequest()))).version == 1
    stand_in.files["languages.csv"] += b"CC-MAIN-2025-05,cym,7,7,100.0000\n"
    assert "Fetch again" in staff.get(f"/admin/ingest/dataset/{dataset.pk}/change/").text
    staff.post(f"/admin/ingest/dataset/{dataset.pk}/control/", {"control": "fetch_again"})
    assert rows(work_on(dataset), "language-history")[-1]["crawl"] == "CC-MAIN-2025-05"
    assert rows(name, "language-history", v=1)[-1]["crawl"] == CRAWLS[-1]
    dataset.delete()


def test_the_admin_takes_a_copy_and_fetches_nothing(staff, stand_in, configure, name):
    def start(body):
        upload = SimpleUploadedFile("mine.csv", body)
        return staff.post("/admin/ingest/dataset/add-statistics/", {"name": name, "upload": upload})

    configure(ATLAS_STATISTICS_URL=f"{stand_in.url}/languages.csv")
    assert "This makes a new dataset" in text_of(staff.get(f"/admin/ingest/dataset/add-statistics/?name={name}"))
    assert "mine.csv is not Common Crawl's table of languages, languages.csv: it is empty" in text_of(start(b""))
    assert not Dataset.objects.filter(name=name).exists()
    assert start(TEXT.encode()).status_code == 302
    assert build_of(work_on(Dataset.objects.get(name=name))).manifest.provenance.source.endswith("saved in mine.csv")
    assert keyed(name, "language-history", "crawl language", "pages share") == EXPECTED
    assert not stand_in.requests


def test_a_directory_takes_blu_for_hmong():
    index = io.BytesIO()
    pq.write_table(pa.table({"url_host_name": ["a.org"] * 2, "content_languages": ["blu,eng", "hmn"]}), index)
    (counted,) = count_parquet("index", index, Gaps())
    assert counted.to_pylist() == [{"host": "a.org", "language": "hmn", "pages": 2}]


@pytest.mark.parametrize(
    ("accepted", "names"),
    [
        ("cy-GB,en;q=0.8", ["Welsh"]),
        ("en;q=0.2,kw,nb-NO;q=0.9", ["Norwegian"]),
        ("kw,de;q=0,*", ["English", "Chinese", "German", "French", "Norwegian"]),
        ("<b>", ["English", "Chinese", "German", "French", "Norwegian"]),
    ],
)
def test_the_page_opens_on_the_readers_language(visitor, statistics, accepted, names):
    page = visitor.get(f"/d/{statistics}/history/", headers={"Accept-Language": accepted})
    assert {point["series"] for point in chart_data(page, "language-timeline")["points"]} == {*names}
    assert "Shares also move with the crawler" in text_of(page, "figure")


def test_the_sentence_quotes_the_table_and_names_what_it_lacks(visitor, statistics):
    page = visitor.get(f"/d/{statistics}/history/?language=Welsh,Cornish", headers={"Accept-Language": "de"})
    (_, first), (pages, last) = EXPECTED[CRAWLS[0], "cy"], EXPECTED[CRAWLS[-1], "cy"]
    assert text_of(page, "#finding").startswith(
        f"Welsh had {pages:,} pages, or {last:.3g}% of the crawl of September 2024, against {first:.3g}% of the crawl "
        "of September 2018. Not in this data: Cornish."
    )
    assert [fine_percent(share) for share in (0.0000012, 0.0107, 0.5, 0.9996, 43.18)] == [
        "0.0000012%",
        "0.0107%",
        "0.5%",
        "1%",
        "43.2%",
    ]


@pytest.mark.slow
def test_no_page_fails_or_takes_it_for_imported_pairs(visitor, statistics, imported):
    parts = {"code": "de", "source": "de", "target": "en", "host": "facebook.com", "number": 1}
    for route, table, url in dataset_addresses(statistics, None, parts, {"other": imported, "with": imported}):
        if table in (None, "language-history", "shards") or route == "table":
            answer = visitor.get(url, follow=True)
            assert answer.status_code in (200, 400, 404), url
            if route != "compare" and answer["Content-Type"].startswith("text/") and not answer.streaming:
                assert not re.search("imported pair|import_pairs", answer.text), url

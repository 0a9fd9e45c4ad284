import subprocess

import pytest

from studies import engine
from studies.tables import reading
from studies.tables.declaration import Query
from tests.support.archives import response
from tests.support.disks import fill
from tests.support.in_process import export, index_of, ingest, parse_csv, write_files
from tests.support.installation import PROGRAM


def test_control_characters_from_the_crawl_are_percent_encoded_in_csv_and_unchanged_in_json(visitor, name, tmp_path):
    url = "http://a.com/\x1b[2J\x00\x7f\tz"
    ingest(name, write_files(tmp_path, {"a.warc": response("<p>a", url=url) + response("<p>b", url="http://b.com/")}))
    assert [row["url"] for row in parse_csv(export(name, "pages"))] == [
        "http://a.com/%1B[2J%00%7F%09z",
        "http://b.com/",
    ]
    assert visitor.get(f"/d/{name}/pages.json").json()["rows"][0]["url"] == url


def test_export_to_a_full_disk_ends_with_one_sentence(imported, small_disk):
    with (small_disk / "pairs.csv").open("wb") as output:
        fill(small_disk)
        result = subprocess.run([PROGRAM, "export", imported, "language-pairs"], stdout=output, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (
        1,
        b"The table could not be written whole: No space left on device.\n",
    )


@pytest.mark.parametrize(("spill_mb", "message"), [(1000, "disk is full"), (10, "more memory than is free")])
def test_a_sort_with_nowhere_to_spill_says_so(imported, small_disk, monkeypatch, spill_mb, message):
    database = engine.connect(4096, small_disk / "spill")
    database.execute("SET threads = 1")
    monkeypatch.setattr(reading, "_database", lambda: database)
    monkeypatch.setattr(reading, "_schemas", set())
    reading.set_limits(memory_mb=64, spill_mb=spill_mb)
    with database, pytest.raises(reading.OverLimitError, match=message):
        list(reading.stream(index_of(imported), Query("SELECT md5(range::TEXT) FROM range(1e8::BIGINT) ORDER BY 1")))

import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.commoncrawl.catalogue import Catalogue
from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.models import Dataset, Directory, DirectoryPart
from ingest.sources.source import Source
from tests.support.archives import response
from tests.support.in_process import add_files, attach_file_directory, build_of, keyed, work_on, write_files

pytestmark = pytest.mark.usefixtures("light_builds")

CRAWL = "CC-MAIN-2023-50"


@pytest.fixture
def dataset(name, tmp_path):
    yield add_files(name, write_files(tmp_path, {"a.warc": response("<a href=//spiegel.de></a><a href=//nauru.nr>")}))
    Dataset.objects.filter(name__startswith=name).update(directory=None, next_directory=None)
    Directory.objects.filter(crawl=CRAWL).delete()


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def attach(dataset, folder, file_name, data):
    notes = []
    attach_file_directory(dataset, Source(str(*write_files(folder, {file_name: data}))), 1, notes.append)
    return notes


@pytest.mark.parametrize("file_name", ["hosts.csv", "hosts.parquet"])
def test_a_missing_value_gives_a_host_no_language(dataset, tmp_path, file_name):
    marks = ["NA", "N/A", "nan", "NaN", "<NA>", "NULL", "None", "#N/A", "-", "", None]
    hosts, languages = ["spiegel.de"] * len(marks) + ["nauru.nr"], [*marks, "na"]
    text = "".join(f"{n},{host},,{code or ''}\n" for n, (host, code) in enumerate(zip(hosts, languages, strict=True)))
    data = text.encode() if file_name.endswith("csv") else parquet(host=hosts, language=languages)
    (note,) = attach(dataset, tmp_path, file_name, data)
    assert "passed over 11 rows with a missing value" in note
    found = keyed(work_on(dataset), "hosts", "host", "language")
    assert (found["spiegel.de"], found["nauru.nr"]) == ("und", "na")


def test_only_another_file_makes_a_new_version(dataset, tmp_path):
    for data, version in ((b"spiegel.de,de", 1), (b"spiegel.de,de", 1), (b"spiegel.de,fr", 2)):
        attach(dataset, tmp_path, "hosts.csv", data)
        assert build_of(work_on(dataset)).version == version


def test_a_real_list_gives_its_files_and_their_cost_but_no_folders(dataset, stand_in, reference_data, configure, staff):
    configure(ATLAS_REQUEST_INTERVAL=0.55)
    real = gzip.decompress((reference_data / "indexes" / f"{CRAWL}.cc-index-table.paths.gz").read_bytes())
    folder = f"\ncc-index/table/cc-main/warc/crawl={CRAWL}/subset=warc/\n".encode()
    stand_in.files[f"crawl-data/{CRAWL}/cc-index-table.paths.gz"] = gzip.compress(real + folder)
    cost = "300 index files, about 1.0\xa0GB in 3,300 requests or more. At one request every 0.55 s, allow at least 30"
    page = f"/admin/ingest/dataset/{dataset.pk}"
    assert cost in staff.get(f"{page}/change/").text
    started = staff.post(f"{page}/control/", {"control": "directory", "crawl": CRAWL}, follow=True)
    assert f"{CRAWL} will download two columns of {cost} minutes." in started.text
    assert DirectoryPart.objects.filter(directory__crawl=CRAWL).count() == 300


def test_a_part_that_fails_shows_its_file_and_reason(dataset, stand_in, staff):
    paths = stand_in.publish({"a.parquet": b"broken", "b.parquet": b""}, "cc-index-table", CRAWL, "index/subset=warc")
    directory = attach_crawl_directory(dataset, Catalogue(5), CRAWL)
    directory.parts.filter(location__endswith="b.parquet").fail("its worker was killed")
    page = staff.get(f"/admin/ingest/dataset/{work_on(dataset).pk}/change/").text
    assert f"{paths[0]} is not a readable Parquet file." in page
    assert f"{paths[1]} ended as failed: its worker was killed." in page
    assert "Finished" not in page


@pytest.mark.parametrize("how", ["stopped", "deleted", "given a file"])
def test_a_directory_stops_when_the_last_dataset_stops_waiting(dataset, stand_in, name, tmp_path, how):
    stand_in.publish({"a.parquet": b""}, "cc-index-table", CRAWL, "index/subset=warc")
    datasets = [dataset, add_files(f"{name}2", [tmp_path / "a.warc"])]
    (directory,) = {attach_crawl_directory(one, Catalogue(5), CRAWL) for one in datasets}
    give_up = {
        "stopped": Dataset.drop_directory,
        "deleted": Dataset.delete,
        "given a file": lambda one: attach(one, tmp_path, "hosts.csv", b"a.com,de"),
    }[how]
    for one, state in zip(datasets, ["queued", "cancelled"], strict=True):
        give_up(one)
        assert directory.parts.get().state == state

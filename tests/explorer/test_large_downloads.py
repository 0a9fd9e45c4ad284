import gzip

import pytest
from django.conf import settings

from explorer.exports.large_files import remove_dead_exports, remove_exports_of
from explorer.server.temporary_files import clear_leftovers
from ingest import storage
from studies.tables import reading
from studies.tables.declaration import Query
from tests.support.in_process import body_of, build_of, export
from tests.support.large_datasets import large_dataset

ROWS = 10_001
CACHE = settings.ATLAS_HOME / "exports"


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    dataset = large_dataset("large", tmp_path_factory.mktemp("large"), ROWS)
    yield dataset
    dataset.delete()


def cached(dataset_pk):
    return {(file.name, file.stat().st_ino) for file in CACHE.glob(f"{dataset_pk}-*")}


def download(client, url, **options):
    answer = client.get(url, **options)
    assert answer.status_code == 200
    return answer, body_of(answer)


@pytest.mark.parametrize("values", [{}, {"sort": "-url"}])
def test_a_large_table_is_made_once_and_has_the_bytes_that_export_gives(visitor, large, values):
    remove_exports_of(large)
    expected = export(large, "pages", **values)
    answer, body = download(visitor, "/d/large/pages.csv", data=values)
    assert (body, answer["Content-Length"], body.count(b"\n")) == (expected, str(len(expected)), ROWS + 1)
    assert answer["Content-Disposition"] == 'attachment; filename="large-pages.csv"'
    assert answer["Vary"] == "Accept-Encoding"
    made = cached(large.pk)
    assert download(visitor, "/d/large/pages.csv", data=values | {"v": 1})[1] == expected
    assert (cached(large.pk), len(made)) == (made, 1)


@pytest.mark.parametrize("path", ["pages.csv", "graph.graphml"])
def test_a_download_travels_compressed_to_those_who_accept_that(visitor, large, path):
    url, accepting = f"/d/large/{path}", {"Accept-Encoding": "gzip, br"}
    answer, body = download(visitor, url, headers=accepting)
    assert (answer["Content-Encoding"], gzip.decompress(body)) == ("gzip", download(visitor, url)[1])
    assert visitor.get(url, headers=accepting | {"If-None-Match": answer["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    "path", ["pages.csv", "languages.csv", "pages.json?per_page=10000", "graph.graphml", "dataset.zip", "chord.svg"]
)
def test_every_kind_of_file_is_whole_before_it_is_sent(visitor, large, path):
    """One that was made while it is read would have no length, and would hold a thread until its reader is done."""
    answer, body = download(visitor, f"/d/large/{path}", headers={"Accept-Encoding": "gzip"})
    assert answer["Content-Length"] == str(len(body))


def test_a_file_larger_than_the_cache_is_refused_and_tried_only_once(visitor, large, configure):
    configure(ATLAS_EXPORT_CACHE_MB=1)
    for _ in range(2):
        download(visitor, "/d/large/graph.graphml")
        answer = visitor.get("/d/large/pages.csv?sort=-host")
        assert (answer.status_code, "larger than the 1 MB" in answer.text) == (400, True)
        assert not list(CACHE.glob("*.partial"))
        configure(ATLAS_EXPORT_CACHE_MB=100)  # so only the memory of the first refusal can cause a second


def test_a_made_file_follows_its_dataset_into_privacy_and_deletion(visitor, staff, large, name, tmp_path):
    dataset = large_dataset(name, tmp_path, ROWS)
    pk, url = dataset.pk, f"/d/{name}/pages.csv"
    _, body = download(visitor, url)
    download(visitor, "/d/large/pages.csv")
    dataset.update(public=False)
    assert (visitor.get(url).status_code, download(staff, url)[1]) == (404, body)

    dataset.delete()
    large_dataset(name, tmp_path, ROWS + 1)
    assert download(visitor, url)[1].count(b"\n") == ROWS + 2
    assert cached(pk)
    remove_dead_exports()
    assert (cached(pk), bool(cached(large.pk))) == (set(), True)


def test_a_package_that_fails_half_way_is_an_error_and_not_a_cut_file(visitor, name, tmp_path):
    dataset = large_dataset(name, tmp_path, 10)
    storage.remove(f"{build_of(name).row.folder}/links.parquet")
    assert visitor.get(f"/d/{name}/dataset.zip").status_code == 503
    assert (cached(dataset.pk), list(CACHE.glob("*.partial"))) == (set(), [])


def test_leftovers_are_cleared_but_not_the_spill_of_a_running_process(large):
    (ours,) = reading.fetch(build_of(large), Query("SELECT current_setting('temp_directory') AS folder"))
    folders = [settings.ATLAS_HOME / ours["folder"], settings.ATLAS_HOME / "spill-dead", CACHE]
    for folder in folders:
        folder.mkdir(exist_ok=True)
        (folder / "begun.partial").write_bytes(b"x")
    clear_leftovers()
    assert [(folder / "begun.partial").exists() for folder in folders] == [True, False, False]
    assert not list(settings.ATLAS_HOME.glob("spill-dead*"))


def test_an_export_that_is_slow_to_begin_is_refused(large, configure):
    configure(ATLAS_QUERY_SECONDS=0.005)
    for sql in ("FROM range(1e12::BIGINT) ORDER BY hash(range)", "FROM range(1e12::BIGINT) WHERE hash(range) = 1"):
        with pytest.raises(reading.OverLimitError, match=r"more than 0\.1 seconds"):
            next(reading.stream(build_of(large), Query(sql)))

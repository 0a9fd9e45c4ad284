"""Twins, cut copies and changed files: each counts once, and only a change makes a version."""

import gzip
import itertools
import os
import random
from pathlib import Path

import pytest

from ingest import storage
from ingest.datasets import shard_results
from ingest.datasets.progress import measure_progress
from ingest.datasets.shards import read_again
from ingest.models import Dataset
from studies.builds.errors import NotInDataError
from studies.versions.changes import remove_shards
from tests.support.archives import gzipped, read, response
from tests.support.in_process import add_files, build_of, export, ingest, keyed, read_files, rows, work_on, write_files

pytestmark = pytest.mark.usefixtures("light_builds")


def archive(pages, site="a.com"):
    return gzipped(response(f"<a href=//b{n}.org>", f"http://{site}/{n}") for n in range(pages))


def cut(pages, site="a.com"):
    """Ends inside the record after these pages."""
    return archive(pages + 1, site)[:-40]


def figures(name):
    return build_of(name).facts["pages"], build_of(name).version


def test_a_file_named_by_path_and_by_url_counts_once_and_is_downloaded_once(name, tmp_path, stand_in):
    stand_in.files["other.warc.gz"] = archive(100)
    (path,), url = write_files(tmp_path, {"z.warc.gz": archive(100)}), f"{stand_in.url}/other.warc.gz"
    for source in (path, url, url, path):
        ingest(name, [source])
        assert figures(name) == (100, 1)
    assert [request.range for request in stand_in.requests] == [None, "bytes=0-0"]
    assert keyed(name, "shards", "source", "state pages reason") == {
        "other.warc.gz": ("done", 100, ""),
        "z.warc.gz": ("duplicate", 0, "z.warc.gz is the same file as other.warc.gz, and counts once."),
    }


@pytest.mark.slow
def test_no_order_of_copies_changes_a_byte(name, tmp_path):
    files = {"a.gz": cut(6), "b.gz": archive(10), "c.gz": archive(3, "c.com"), "d.gz": archive(10)}
    seen = set()
    for number, order in enumerate(itertools.permutations(write_files(tmp_path, files))):
        dataset = read_files(f"{name}{number}", order)
        seen.add(tuple(dataset.shards.order_by("source").values_list("source", "state", "reason")))
    assert [[state for _, state, _ in outcome] for outcome in seen] == [["duplicate", "done", "done", "duplicate"]]
    Dataset.objects.filter(name__startswith=name).update(revision=0)  # none of these needs an index

    for suffix, order in (("up", sorted(files)), ("down", sorted(files, reverse=True))):
        for file in order:
            ingest(name + suffix, [tmp_path / file])
    for table in ("shards", "pages", "links"):
        assert export(f"{name}up", table) == export(f"{name}down", table)
    assert figures(f"{name}up")[0] == 13


def test_of_twins_common_crawls_name_is_the_one_cited(name, tmp_path, stand_in):
    (path,) = stand_in.publish({"A.warc.gz": archive(2)})
    read_files(name, write_files(tmp_path, {"A.warc.gz": archive(2)}))
    ingest(name, [f"{stand_in.url}/{path}"])
    assert build_of(name).manifest.provenance.source == "Common Crawl, CC-MAIN-2025-47"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        pytest.param(cut(60), archive(100), (100, 2), id="cut, then whole"),
        pytest.param(archive(100), cut(60), (100, 1), id="whole, then cut"),
        pytest.param(cut(7), cut(4), (7, 1), id="two cuts"),
        pytest.param(archive(9), archive(4) + b"rubbish" + archive(9), (9, 1), id="corrupt"),
        pytest.param(archive(9), gzip.decompress(archive(5))[:-9], (9, 1), id="unpacked and cut"),
        pytest.param(archive(9), archive(3) + cut(2, "c.com"), (14, 2), id="only the same start"),
        pytest.param(archive(3), cut(5), (8, 2), id="longer than the whole one"),
    ],
)
def test_a_damaged_copy_gives_way_to_a_fuller_one_and_to_nothing_else(name, tmp_path, first, second, expected):
    for path in write_files(tmp_path, {"one.warc.gz": first, "two.warc.gz": second}):
        ingest(name, [path])
    assert figures(name) == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_trace_of_any_cut_starts_that_of_the_whole(seed):
    whole, draw = archive(200), random.Random(seed)
    trace = read(whole, "cld2")[0].trace.text
    part, pages = read(whole[: draw.randrange(500, len(whole))], "cld2", chunk=draw.randrange(1, 999))
    assert trace.startswith(part.trace.text)
    assert part.trace.text == read(archive(len(pages)), "cld2")[0].trace.text != ""


def test_naming_a_bad_file_again_makes_no_version(name, tmp_path, stand_in):
    stand_in.files["corrupt.warc.gz"] = archive(2, "c.com") + random.Random(0).randbytes(2**21)
    sources = [*write_files(tmp_path, {"cut.gz": cut(6), "junk": b"x"}), f"{stand_in.url}/corrupt.warc.gz"]
    for _ in range(2):
        dataset = ingest(name, sources)
        assert (figures(name), dataset.shards.count()) == ((8, 1), 3)
    (twin,) = write_files(tmp_path, {"twin.gz": stand_in.files["corrupt.warc.gz"]})
    assert "is the same file" in ingest(name, [twin]).shards.get(source="twin.gz").reason

    stand_in.files["corrupt.warc.gz"] = archive(5, "c.com")  # a damaged URL may have been mended
    ingest(name, sources)
    assert figures(name) == (11, 2)


def test_a_changed_file_is_read_again_and_a_touched_one_makes_no_version(name, tmp_path, capsys):
    (path,) = write_files(tmp_path, {"a.warc.gz": archive(5)})
    ingest(name, [path])
    path.write_bytes(archive(14))
    dataset = add_files(name, [path])
    assert "now read again: a.warc.gz." in capsys.readouterr().out
    assert (measure_progress(dataset).total, measure_progress(dataset).active, figures(name)) == (1, 1, (5, 1))
    assert (work_on(dataset).shards.count(), figures(name), len(rows(name, "pages", v=1))) == (1, (14, 2), 5)

    os.utime(path, (0, 0))
    assert add_files(name, [path]).shards.active().exists()
    assert (work_on(dataset).shards.count(), figures(name)) == (1, (14, 2))
    assert not add_files(name, [path]).shards.active().exists()
    assert "Read already, and not read again: 1 file." in capsys.readouterr().out


def test_a_file_replaced_by_one_of_the_same_size_and_time_is_read_again(name, tmp_path):
    for host in ("a.com", "b.com"):
        (path,) = write_files(tmp_path, {"a.warc": response("", f"http://{host}/")})
        os.utime(path, (0, 0))
        assert [page["host"] for page in rows(ingest(name, [path]), "pages")] == [host]


@pytest.mark.slow
@pytest.mark.parametrize("spoilt", [b"", cut(2)], ids=["emptied", "cut"])
def test_nothing_is_lost_when_a_file_is_spoilt(name, tmp_path, spoilt):
    for data in (archive(5), spoilt):
        dataset = ingest(name, write_files(tmp_path, {"a.warc.gz": data}))
    assert figures(name) == (5, 1)
    assert dataset.shards.get(state="failed").explanation.endswith("What was read from it earlier is kept.")
    dataset.revise()
    assert figures(work_on(dataset)) == (5, 2)
    assert ingest(name, write_files(tmp_path, {"a.warc.gz": archive(6)})).shards.get().pages == 6


def test_a_repeat_replaces_a_page_table_that_is_missing_or_was_made_another_way(name, tmp_path, monkeypatch):
    dataset = ingest(name, write_files(tmp_path, {"a.gz": archive(2), "b.gz": archive(2)}))
    for version, spoil in enumerate(
        [
            lambda: None,
            lambda: storage.remove(dataset.shards.first().page_table),
            lambda: monkeypatch.setattr(shard_results, "SUFFIX_LIST_VERSION", "newer"),
        ],
        start=1,
    ):
        spoil()
        read_again(dataset.shards.filter(state="done"))
        assert figures(work_on(dataset)) == (2, version)
        (table,) = set(dataset.shards.values_list("page_table", flat=True))
        assert Path(storage.address(table)).exists()


@pytest.mark.slow
def test_copies_count_again_when_the_counted_file_changes_or_goes(name, tmp_path):
    first, twin, _ = paths = write_files(tmp_path, {"a.gz": archive(9), "b.gz": archive(9), "c.gz": cut(4)})
    ingest(name, paths)
    twin.unlink()
    first.write_bytes(archive(2, "c.com"))
    dataset = ingest(name, [first])
    assert figures(name) == (11, 2)
    remove_shards(dataset.shards.filter(source="b.gz"))
    assert keyed(work_on(dataset), "shards", "source", "state pages") == {"a.gz": ("done", 2), "c.gz": ("damaged", 4)}
    assert figures(name) == (6, 3)


def test_without_its_last_file_a_dataset_shows_no_figures_but_keeps_its_versions(name, tmp_path, visitor):
    dataset = ingest(name, write_files(tmp_path, {"a.gz": archive(3)}))
    remove_shards(dataset.shards.all())
    with pytest.raises(NotInDataError):
        rows(work_on(dataset), "pages")
    assert len(rows(name, "pages", v=1)) == 3
    assert [visitor.get(path).status_code for path in ("/", f"/d/{name}/")] == [200, 200]
    assert figures(ingest(name, write_files(tmp_path, {"b.gz": archive(1)}))) == (1, 2)


def forget_traces(dataset):
    """As format 1 stored its shards."""
    dataset.shards.update(marks="", opening="", stamp="", contents="", sections=None)


@pytest.mark.parametrize(
    ("old", "later", "pages"),
    [
        pytest.param(cut(60), [archive(100)], 100, id="cut, then whole"),
        pytest.param(archive(100), [cut(4), cut(60)], 100, id="whole, then cuts"),
        pytest.param(cut(4), [cut(7)], 7, id="two cuts"),
        pytest.param(cut(7), [cut(4), archive(9)], 9, id="two cuts, then whole"),
        pytest.param(cut(5), [archive(5)], 5, id="cut after the last page"),
        pytest.param(archive(3) + cut(2, "c.com"), [archive(9)], 14, id="only the same start"),
        pytest.param(archive(3), [cut(5)], 8, id="longer than the whole one"),
        pytest.param(gzipped([response("", "http://a.com/0")]) + b"x" * 99, [archive(2)], 3, id="other links"),
    ],
)
def test_a_copy_with_no_trace_is_matched_without_its_file(name, tmp_path, old, later, pages):
    first, *others = write_files(tmp_path, {f"{number}.gz": data for number, data in enumerate([old, *later])})
    forget_traces(dataset := read_files(name, [first]))
    first.unlink()
    for other in others:
        read_files(name, [other])
    assert measure_progress(dataset).pages == pages


def test_a_file_with_no_trace_is_not_lost_when_it_is_cut(name, tmp_path):
    forget_traces(read_files(name, write_files(tmp_path, {"a.gz": archive(5)})))
    assert measure_progress(read_files(name, write_files(tmp_path, {"a.gz": cut(2)}))).pages == 5


def test_of_two_copies_with_no_trace_the_cut_one_gives_way_when_it_is_named_again(name, tmp_path):
    whole, part = write_files(tmp_path, {"a.gz": archive(9), "b.gz": cut(4)})
    read_files(f"{name}cut", [part]).shards.update(dataset=(dataset := read_files(name, [whole])))
    forget_traces(dataset)
    assert measure_progress(dataset).pages == 13
    assert measure_progress(read_files(name, [part])).pages == 9

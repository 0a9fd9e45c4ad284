"""WACZ and Zstandard files by every route, and what a folder offers."""

import pytest

from explorer.admin.start_form import StartForm
from explorer.management.watching import wait_for_index
from ingest.datasets.copies import counting_each_once
from ingest.kinds.files.request import FilesRequest
from ingest.sources.source import Source
from studies.versions.changes import remove_shards
from tests.support.archives import arc_record, gzipped, record, response
from tests.support.in_process import add_sources, ingest, keyed, read_files, rows, work_on, write_files
from tests.support.packages import wacz, zipped, zstd_frames
from tests.support.stand_in import cut

RECORDS = [response(f"<p>{number}", f"http://p.com/{number}") for number in range(3)]
FILES = {
    "a.wacz": wacz(gzipped(RECORDS[:1]), gzipped(RECORDS[1:]), style=(0, True)),
    "a.warc.zst": b"".join(zstd_frames(RECORDS)),
}


@pytest.mark.parametrize("file", FILES)
def test_a_download_that_breaks_off_is_the_same_file_as_its_local_copy(file, name, tmp_path, stand_in):
    stand_in.files[file] = FILES[file]
    stand_in.faults[file] = [cut()]
    dataset = work_on(add_sources(name, [Source.named(f"{stand_in.url}/{file}")], "cld2"))
    assert (len(rows(name, "pages")), len(stand_in.requests_for(file))) == (3, 2)
    ingest(name, write_files(tmp_path, {file: FILES[file]}), "cld2")
    assert sorted(dataset.shards.values_list("state", flat=True)) == ["done", "duplicate"]


@pytest.mark.slow
def test_a_whole_wacz_replaces_a_cut_copy(name, tmp_path):
    whole = FILES["a.wacz"]
    ingest(name, write_files(tmp_path, {"cut.wacz": whole[: whole.index(b"archive/data-1")]}), "cld2")
    assert keyed(name, "shards", "source", "state pages") == {"cut.wacz": ("damaged", 1)}
    ingest(name, write_files(tmp_path, {"whole.wacz": whole}), "cld2")
    assert keyed(name, "shards", "source", "state pages") == {"cut.wacz": ("duplicate", 0), "whole.wacz": ("done", 3)}


def test_the_import_folder_offers_a_file_for_what_it_holds(tmp_path, configure):
    archives = FILES | {
        "download (1)": gzipped(RECORDS),
        "old.dat": arc_record("<p>"),
        "cut.zip": FILES["a.wacz"][:-300],
        "late.zip": zipped({"pages/pages.jsonl": bytes(2**23), "archive/a.warc": RECORDS[0]}),
    }
    others = {
        "notes.warc": b"WARC files to get:",
        "empty.warc.gz": b"",
        "photos.wacz": zipped({"a.jpg": b"\xff\xd8"}),
        "text.warc": record("warcinfo", b"") + record("conversion", b"text"),
        "live.warc.gz.open": gzipped(RECORDS),
    }
    write_files(tmp_path, archives | others)
    configure(ATLAS_IMPORT_FOLDER=tmp_path)
    assert {name for name, _ in StartForm(FilesRequest, None, None, None).fields["local_files"].choices} == set(
        archives
    )
    # On the command line, a file that is only named like an archive is reported and not passed over.
    in_folder = {source.name for source in Source.named(str(tmp_path)).archives()}
    assert in_folder == {*archives, *others} - {"live.warc.gz.open"}


def test_a_folder_gives_a_wacz_and_not_also_the_files_that_it_was_packed_from(tmp_path):
    write_files(tmp_path, {"all.wacz": wacz(RECORDS[0], RECORDS[1])})
    write_files(tmp_path / "archive", {"data-0.warc.gz": RECORDS[0], "data-1.warc.gz": RECORDS[2]})
    assert [source.name for source in Source.named(str(tmp_path)).archives()] == ["all.wacz", "data-1.warc.gz"]


def test_a_folder_gives_the_loose_file_if_its_copy_in_the_wacz_is_spoilt(name, tmp_path):
    loose = response("<a href=//linked.org>")
    files = {"all.wacz": wacz(loose).replace(b"linked.org", b"linkex.org"), "data-0.warc.gz": loose}
    write_files(tmp_path, files)
    ingest(name, [source.location for source in Source.named(str(tmp_path)).archives()])
    assert [row["target"] for row in rows(name, "links")] == ["linked.org"]


@pytest.mark.parametrize("step", [1, -1], ids=["the package first", "the package last"])
def test_a_file_counts_only_in_the_wacz_that_holds_it_until_that_goes(step, name, tmp_path, stand_in):
    held = gzipped(RECORDS[1:])
    stand_in.files["all.wacz"] = FILES["a.wacz"]
    for source in [f"{stand_in.url}/all.wacz", *write_files(tmp_path, {"b.gz": held, "cut.gz": held[:-40]})][::step]:
        dataset = read_files(name, [source])

    def counted():
        return list(dataset.shards.exclude(state="duplicate").values_list("pages", flat=True))

    assert counted() == [3]
    assert dataset.shards.get(source="b.gz").reason == "b.gz is also in all.wacz, and counts once."
    remove_shards(dataset.shards.filter(source="all.wacz"))
    assert counted() == [2]


def test_a_file_that_is_committed_while_its_wacz_waits_for_the_lock_counts_once(name, tmp_path, monkeypatch):
    package, loose = write_files(tmp_path, {"a.wacz": wacz(*RECORDS[:2]), "b.warc": RECORDS[1]})

    def overtaken(*arguments):
        monkeypatch.undo()
        read_files(name, [loose])
        return counting_each_once(*arguments)

    monkeypatch.setattr("ingest.datasets.shard_results.counting_each_once", overtaken)
    dataset = read_files(name, [package])
    assert dict(dataset.shards.values_list("source", "state")) == {"a.wacz": "done", "b.warc": "duplicate"}


def test_a_package_that_lies_too_deep_in_another_counts_on_its_own(name, tmp_path):
    inner = wacz(RECORDS[1])
    dataset = read_files(name, write_files(tmp_path, {"a.wacz": wacz(RECORDS[0], wacz(inner)), "b.wacz": inner}))
    assert sorted(dataset.shards.values_list("state", "pages")) == [("damaged", 1), ("done", 1)]


def test_a_file_counts_again_when_its_wacz_no_longer_holds_it(name, tmp_path):
    read_files(name, write_files(tmp_path, {"a.wacz": wacz(*RECORDS[:2]), "b.warc": RECORDS[1]}))
    dataset = read_files(name, write_files(tmp_path, {"a.wacz": wacz(RECORDS[0])}))
    assert list(dataset.shards.values_list("state", "pages")) == [("done", 1)] * 2


def test_a_whole_file_counts_in_place_of_a_cut_wacz_that_holds_nothing_else(name, tmp_path):
    package = wacz(RECORDS[0])
    files = {"a.wacz": package[: package.index(b"datapackage")], "b.warc": RECORDS[0]}
    dataset = read_files(name, write_files(tmp_path, files))
    assert dict(dataset.shards.values_list("source", "state")) == {"a.wacz": "duplicate", "b.warc": "done"}


def test_a_dataset_with_no_page_says_why(name, tmp_path, visitor):
    records = [
        record("warcinfo", b""),
        *[response("", status="404 Not Found")] * 3,
        response("", identified="image/png"),
    ]
    dataset = ingest(name, write_files(tmp_path, {"a.warc": b"".join(records)}), "cld2")
    why = f"{name} has no page. Every record was skipped: status other than 200 (3), not HTML (1), not a response (1)."
    assert wait_for_index(dataset).endswith(why)
    assert why in visitor.get(f"/d/{name}/").text

import os
import re
from pathlib import Path

import pytest

from ingest import storage
from ingest.datasets import language_model
from ingest.errors import InputError
from ingest.models import Dataset, Shard
from ingest.sources.source import Source
from tests.support.archives import gzipped, record, response, wat_records
from tests.support.in_process import (
    add_files,
    add_sources,
    build_of,
    export,
    ingest,
    keyed,
    read_files,
    rows,
    work_on,
    write_files,
)

pytestmark = pytest.mark.usefixtures("light_builds")

MODEL = Path(os.environ["ATLAS_LANGUAGE_MODEL"])


def test_a_source_named_twice_is_read_once(name, crawl_files, tmp_path):
    (alias := tmp_path / "alias.warc.gz").symlink_to(crawl_files[0])
    ingest(name, [crawl_files[0], alias, f"{crawl_files[0].parent}/../crawl/{crawl_files[0].name}"])
    assert ingest(name, crawl_files[:1]).shards.get().attempts == 1
    assert build_of(name).version == 1


def test_the_same_file_from_a_second_place_counts_once_and_a_namesake_counts(name, tmp_path):
    for folder, body in {"first": "one", "copy": "one", "other": "two"}.items():
        ingest(name, write_files(tmp_path / folder, {"a.warc": response(body)}))
    assert (len(rows(name, "pages")), len(rows(name, "shards")), build_of(name).version) == (2, 3, 2)


@pytest.mark.parametrize("text", ["~nobody-at-all/a.warc", "x" * 300, "ftp://a.org/a.warc", "http://[x/a.warc"])
def test_a_source_that_cannot_exist_is_named(text):
    with pytest.raises(InputError, match=re.escape(text)):
        Source.named(text)


def test_a_folder_gives_its_archives_only(tmp_path):
    write_files(tmp_path / "deep", {"b.WARC.gz": b"", "notes.txt": b"", "._b.warc.gz": b"", "a.arc": b""})
    assert [source.name for source in Source.named(str(tmp_path)).archives()] == ["a.arc", "b.WARC.gz"]


def test_bad_files_are_named_with_their_cause_and_the_rest_are_kept(name, tmp_path):
    good, other = gzipped([response("one"), response("two")]), gzipped([response("three"), response("four")])
    files = {
        "good.warc.gz": good,
        "cut.warc.gz": other[:-30],
        "junk.warc": b"junk",
        "text.wet": record("conversion", b"x"),
    }
    ingest(name, write_files(tmp_path, files))
    assert keyed(name, "shards", "source", "state pages reason") == {
        "cut.warc.gz": (
            "damaged",
            1,
            f"cut.warc.gz is damaged: the file is cut at byte {len(other) - 30}, inside gzip data.",
        ),
        "good.warc.gz": ("done", 2, ""),
        "junk.warc": ("failed", 0, "junk.warc is not a WARC, WAT, ARC or WACZ archive."),
        "text.wet": ("failed", 0, "text.wet is a WET file, which has text but no links or scripts."),
    }
    assert len(rows(name, "pages")) == 3


def test_a_damaged_file_that_was_replaced_is_read_again(name, tmp_path):
    whole = gzipped([response("one"), response("two")])
    for data in (whole[:-30], whole):
        ingest(name, write_files(tmp_path, {"a.warc.gz": data}))
    assert (len(rows(name, "pages")), len(rows(name, "pages", v=1))) == (2, 1)


def test_wat_and_full_pages_do_not_mix(name, tmp_path, stand_in):
    full, wat = write_files(tmp_path, {"a.warc": response(""), "b.warc": gzipped(wat_records())})
    with pytest.raises(InputError, match=r"b\.warc is a WAT file and a\.warc holds full pages"):
        add_files(name, [full, wat])
    assert not Dataset.objects.filter(name=name).exists()
    read_files(name, [full])
    with pytest.raises(InputError, match="cannot also hold WAT"):
        add_files(name, [wat])
    stand_in.files["disguised.warc"] = wat.read_bytes()
    assert "does not fit" in read_files(name, [f"{stand_in.url}/disguised.warc"]).shards.get(state="failed").reason


def test_the_shard_table_shows_no_folder_or_credentials(name, crawl_files, stand_in):
    stand_in.files["a.warc"] = response("")
    ingest(name, [crawl_files[0], stand_in.url.replace("//", "//user:secret@") + "/a.warc?signature=secret"])
    assert keyed(name, "shards", "source", "state") == {"a.warc": "done", "part-00.warc.gz": "done"}
    assert b"secret" not in export(name, "shards")


@pytest.mark.parametrize("bad_name", ["", "a/b", "..", "-a", "a b", "x" * 65, "a\n"])
def test_a_name_must_fit_in_a_url(bad_name, crawl_files):
    with pytest.raises(InputError, match="name starts with"):
        add_files(bad_name, crawl_files)


def test_a_dataset_keeps_its_detector(name, crawl_files):
    add_files(name, crawl_files[:1], "cld2")
    assert add_files(name, crawl_files[1:2], detector="").detector == "cld2"
    with pytest.raises(InputError, match="uses cld2"):
        add_files(name, crawl_files[2:], "fasttext")


@pytest.fixture
def default_model_url(stand_in, configure, monkeypatch, tmp_path):
    configure(ATLAS_LANGUAGE_MODEL=None, ATLAS_HOME=tmp_path)
    monkeypatch.setattr(language_model, "DEFAULT_URL", f"{stand_in.url}/lid.176.ftz")


@pytest.mark.usefixtures("default_model_url")
def test_the_default_model_is_downloaded_once(name, crawl_files, stand_in):
    stand_in.files["lid.176.ftz"] = MODEL.read_bytes()
    assert ingest(name, crawl_files, detector="").detector == "fasttext"
    assert (len(rows(name, "pages")), len(stand_in.requests)) == (80, 1)


@pytest.mark.slow
@pytest.mark.usefixtures("default_model_url")
@pytest.mark.parametrize(
    "served", [None, MODEL.read_bytes()[:-1], MODEL.read_bytes()[:-1] + b"?"], ids=["missing", "cut", "wrong checksum"]
)
def test_without_the_default_model_a_new_dataset_takes_cld2_and_says_so(name, crawl_files, stand_in, served):
    stand_in.files["lid.176.ftz"] = served
    notes = []
    dataset = work_on(add_sources(name, [Source.named(str(crawl_files[0]))], notify=notes.append))
    assert (dataset.detector, build_of(name).manifest.provenance.detector) == ("cld2", "CLD2")
    assert "will use the CLD2 detector" in notes[0]


def test_workers_read_with_the_model_of_whoever_started_the_dataset(name, crawl_files, configure):
    dataset = add_files(name, crawl_files[:1])
    configure(ATLAS_LANGUAGE_MODEL="/no/such/model.ftz")
    assert build_of(work_on(dataset)).facts["pages"] == 20


def test_a_model_that_is_not_in_storage_is_taken_from_a_worker_that_has_it(name, crawl_files, configure):
    dataset = add_files(name, crawl_files[:1])
    storage.remove("models")
    work_on(dataset, [Shard])
    configure(ATLAS_LANGUAGE_MODEL="/no/such/model.ftz")
    assert build_of(ingest(name, crawl_files[:2])).facts["pages"] == 40


def test_a_named_model_that_is_none_is_an_error(name, crawl_files, configure):
    configure(ATLAS_LANGUAGE_MODEL=str(crawl_files[0]))
    with pytest.raises(InputError, match="is not a fastText model"):
        add_files(name, crawl_files, detector="")


def test_a_named_model_that_is_cut_is_an_error(name, crawl_files, configure, tmp_path):
    configure(ATLAS_LANGUAGE_MODEL=str(write_files(tmp_path, {"cut.ftz": MODEL.read_bytes()[:930_000]})[0]))
    with pytest.raises(InputError, match=r"cut\.ftz is cut or corrupt"):
        add_files(name, crawl_files, detector="")

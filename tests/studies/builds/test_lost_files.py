"""A backup copies the database and then the files, and in between the fleet deletes what it no longer needs."""

from pathlib import Path

import pytest

from ingest import storage, tasks
from ingest.models import Shard
from ingest.sources.source import Source
from studies import tasks as study_tasks
from studies.builds.errors import LostFileError, NotInDataError
from studies.models import Build
from studies.versions.changes import reindex
from studies.versions.schedule import start_due_builds
from tests.support.in_process import add_files, build_of, export, import_pairs, ingest, rows, work_on, write_files
from tests.support.pages import text_of


def lose_a_preview(dataset, configure):
    tasks.read_shard(dataset.shards.filter(state="queued").order_by("pk")[0].pk)
    configure(ATLAS_LEASE_SECONDS=0)
    start_due_builds()
    configure(ATLAS_LEASE_SECONDS=60)
    preview = build_of(work_on(dataset, [Build])).row
    assert preview.provisional
    storage.remove(preview.folder)


@pytest.mark.slow
def test_a_lost_preview_gives_way_to_the_version_before_it(name, crawl_files, configure, visitor):
    ingest(name, crawl_files[:1])
    lose_a_preview(dataset := add_files(name, crawl_files), configure)
    assert (build_of(name).version, len(rows(name, "pages"))) == (1, 20)
    assert visitor.get(f"/d/{name}/scripts/").status_code == 200
    assert len(rows(work_on(dataset), "pages")) == 80


def test_a_lost_first_preview_leaves_a_dataset_with_no_index_yet(name, crawl_files, configure, visitor):
    lose_a_preview(add_files(name, crawl_files), configure)
    with pytest.raises(NotInDataError, match="no index yet"):
        export(name, "pages")
    assert [visitor.get(path).status_code for path in ("/", f"/d/{name}/")] == [200, 200]


@pytest.mark.parametrize("was_read_before", [False, True])
def test_a_lost_file_of_a_version_is_named_and_costs_only_its_tables(name, crawl_files, visitor, was_read_before):
    dataset = ingest(name, crawl_files[:1])
    if was_read_before:
        export(name, "pages")
    file = Path(storage.address(f"{build_of(name).row.folder}/pages.parquet"))
    file.rename(aside := file.with_name("aside"))
    with pytest.raises(LostFileError, match=rf"lacks pages\.parquet, a file of version 1 of {name}"):
        export(name, "pages")
    assert "Restore it from a backup" in text_of(visitor.get(f"/d/{name}/tables/pages/"))
    assert visitor.get(f"/d/{name}/dataset.zip").status_code == 503
    assert rows(dataset, "hosts")
    aside.rename(file)
    assert len(rows(name, "pages")) == 20


def try_to_index(dataset):
    start_due_builds()
    study_tasks.build_index(dataset.builds.filter(state="queued").get().pk)
    dataset.builds.update(not_before="2000-01-01T00:00Z")
    return dataset.builds.order_by("pk").last()


def test_a_lost_page_table_is_made_again_before_the_build(name, crawl_files):
    dataset = ingest(name, crawl_files)
    storage.remove(dataset.shards.order_by("source")[1].page_table)
    reindex(dataset)
    for _ in range(2):
        assert "waiting for files to be read again" in try_to_index(dataset).reason
    assert dataset.shards.active().count() == 1
    assert build_of(work_on(dataset)).version == 2
    assert export(name, "pages") == export(name, "pages", v=1)


def test_a_lost_page_table_whose_file_is_gone_too_fails_the_build(name, crawl_files):
    dataset = ingest(name, crawl_files)
    storage.remove(dataset.shards.get(source=crawl_files[1].name).page_table)
    crawl_files[1].unlink()
    reindex(dataset)
    try_to_index(dataset)
    build = try_to_index(work_on(dataset, [Shard]))
    assert build.state == "failed"
    assert build.reason.startswith(f"The page table of {crawl_files[1].name} is missing from storage")
    assert (build_of(name).version, len(rows(name, "pages"))) == (1, 80)


def test_lost_pairs_are_named_and_can_be_imported_again(name, tmp_path):
    source = Source.named(str(*write_files(tmp_path, {"pairs.csv": b"de,en,3\n"})))
    storage.remove((dataset := import_pairs(name, source, public=True, patience=1)).particulars["file"])
    assert try_to_index(dataset).reason == f"The pairs of {name} are missing from storage. Import them again."
    assert len(rows(work_on(import_pairs(name, source, public=True, patience=1)), "language-pairs")) == 1

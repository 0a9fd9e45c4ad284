"""Page tables of an older version: read with the new ones, and replaced by `reread`."""

import pyarrow.parquet as pq
import pytest

from ingest import storage
from ingest.datasets import shard_results, shards
from ingest.datasets.shards import outdated_shards
from studies.versions.changes import reindex, reread
from tests.support.in_process import build_of, export, ingest, work_on


@pytest.fixture
def upgrade(monkeypatch):
    def raise_the_version():
        for module in (shard_results, shards):
            monkeypatch.setattr(module, "PAGE_TABLE_VERSION", module.PAGE_TABLE_VERSION + 1)

    return raise_the_version


@pytest.mark.slow
def test_only_older_page_tables_are_read_again_and_they_count_meanwhile(name, crawl_files, upgrade):
    ingest(name, crawl_files[:3])
    upgrade()
    dataset = ingest(name, crawl_files)
    old, new = build_of(name).manifest.page_table_versions
    newest = dataset.shards.get(page_table_version=new).page_table

    assert (reread(dataset), old + 1) == (3, new)
    assert dataset.shards.filter(state="done").count() == 4
    build = build_of(work_on(dataset))
    assert (build.version, build.manifest.page_table_versions, dataset.shards.count()) == (3, [new], 4)
    assert dataset.shards.filter(page_table=newest).exists()
    assert export(name, "pages") == export(name, "pages", v=2)
    assert (reread(dataset), build_of(work_on(dataset)).version) == (0, 3)


def test_a_file_that_is_gone_keeps_its_old_page_table(name, crawl_files, upgrade):
    dataset = ingest(name, crawl_files)
    upgrade()
    crawl_files[0].unlink()
    reread(dataset)
    assert build_of(work_on(dataset)).facts["pages"] == 80
    assert [shard.source for shard in outdated_shards(dataset)] == [crawl_files[0].name]


def test_a_column_that_a_page_table_lacks_is_read_as_empty(name, crawl_files):
    dataset = ingest(name, crawl_files[:2])
    path = storage.address(dataset.shards.order_by("source")[0].page_table)
    pq.write_table(pq.read_table(path).drop_columns("inline"), path)
    reindex(dataset)
    assert export(work_on(dataset), "widgets") != export(name, "widgets", v=1)
    assert export(name, "script-files") == export(name, "script-files", v=1)

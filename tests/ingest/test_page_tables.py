import io
import re
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from django.core.management import call_command

from explorer.fleet.spare_tables import remove_spare_tables
from ingest import storage
from ingest.formats.page_table import SCHEMA
from ingest.jobs.attempt import Attempt
from ingest.kinds.files import reader
from ingest.models import Dataset, Shard
from studies.versions.changes import remove_shards
from studies.versions.schedule import start_due_builds
from tests.support.archives import gzipped, response
from tests.support.in_process import add_files, ingest, work_on, write_files

MANUAL = (Path(__file__).parents[2] / "docs" / "page-tables.md").read_text(encoding="utf-8")
WHOLE = gzipped(response("<a href=//linked.org>", f"http://site{number}.com/") for number in range(10))


def as_documented(name, folder):
    """The pages, and the answer to the manual's query."""
    call_command("page_tables", name, stdout=(listed := io.StringIO()))
    (folder / "tables.txt").write_text(listed.getvalue())
    with duckdb.connect() as database:
        database.execute("SET file_search_path = ?", [str(folder)])
        answer = database.execute(re.search(r"```sql\n(.*?)```", MANUAL, re.DOTALL)[1]).fetchall()
        return database.execute("SELECT count(*) FROM pages").fetchone()[0], answer


def stored_after_tidying(dataset):
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    return len(list(Path(storage.address(dataset.pages_folder)).iterdir()))


def test_the_documented_query_counts_each_page_once_and_spare_tables_go(name, tmp_path):
    for files in ({"cut.gz": WHOLE[:-30]}, {"cut.gz": WHOLE[:-30]}, {"twin.gz": WHOLE[:-30]}):
        dataset = ingest(name, write_files(tmp_path, files))
        assert as_documented(name, tmp_path) == (9, [("linked.org", 9)])
    ingest(name, write_files(tmp_path, {"whole.gz": WHOLE}))
    assert as_documented(name, tmp_path) == (10, [("linked.org", 10)])
    assert stored_after_tidying(dataset) == 1
    assert as_documented(name, tmp_path)[0] == 10


def test_a_worker_killed_between_storing_and_committing(name, tmp_path, monkeypatch):
    dataset = add_files(name, write_files(tmp_path, {"a.gz": WHOLE}))
    attempt = Attempt(Shard.objects.claim(dataset.shards.get().pk, "doomed"))
    attempt.scratch.mkdir(parents=True)
    monkeypatch.setattr(attempt, "finishing", lambda **_: sys.exit())
    with pytest.raises(SystemExit):
        reader.read_shard(attempt)  # without `run`, nothing cleans up
    assert stored_after_tidying(dataset) == 1  # as far as anyone knows, it is about to commit
    dataset.shards.retry("its worker was killed")
    work_on(dataset)
    assert len(list(Path(storage.address(dataset.pages_folder)).iterdir())) == 2
    assert as_documented(name, tmp_path)[0] == 10
    assert stored_after_tidying(dataset) == 1


def test_no_table_goes_from_under_a_build(name, crawl_files):
    dataset = work_on(add_files(name, crawl_files[:2]), [Shard])
    start_due_builds()
    remove_shards(dataset.shards.filter(source=crawl_files[0].name))
    assert stored_after_tidying(dataset) == 2
    assert stored_after_tidying(work_on(dataset)) == 1


def athena_type(arrow):
    if pa.types.is_list(arrow):
        return f"array<{athena_type(arrow.value_type)}>"
    if pa.types.is_struct(arrow):
        fields = ", ".join(f"{field.name}: {athena_type(field.type)}" for field in arrow)
        return f"struct<{fields}>"
    return {pa.string(): "string", pa.int32(): "int", pa.float32(): "float", pa.bool_(): "boolean"}[arrow]


def test_the_manual_declares_the_real_schema_for_athena():
    declared = re.search(r"CREATE EXTERNAL TABLE pages \((.*?)\) STORED AS PARQUET", MANUAL, re.DOTALL)[1]
    assert " ".join(declared.split()) == ", ".join(f"{field.name} {athena_type(field.type)}" for field in SCHEMA)


def test_the_manual_describes_every_column():
    first_cells = "".join(re.findall(r"^\| (`.*?) \|", MANUAL, re.MULTILINE))
    assert re.findall(r"`(\w+)`", first_cells) == SCHEMA.names

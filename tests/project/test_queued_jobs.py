"""Work that was queued or under way before an upgrade is finished after it."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from explorer.fleet.celery_app import JOB_KINDS
from ingest.models import Dataset
from tests.project.stored.mended import mended
from tests.project.stored.write import publish_sources
from tests.support.in_process import build_of, export, work_on
from tests.support.installation import Installation

# Messages in a broker name these.
RELEASED_TASKS = {
    "ingest.tasks.read_directory_part": "atlas.directories",
    "ingest.tasks.choose_sites": "atlas.sites",
    "ingest.tasks.read_shard": "atlas.shards",
    "studies.tasks.cut_slice": "atlas.slices",
    "studies.tasks.build_index": "atlas.builds",
    "studies.tasks.run_study": "atlas.studies",
}
LEFT_UNDONE = """
    UPDATE ingest_dataset SET revision = revision + 1;
    UPDATE ingest_dataset SET next_directory_id = directory_id, directory_id = NULL WHERE name = 'web';
    UPDATE ingest_directorypart SET state = 'queued', file = '' WHERE id = (SELECT max(id) FROM ingest_directorypart);
    UPDATE ingest_sitechoice SET state = 'queued';
    UPDATE ingest_shard SET state = 'queued', page_table = '', sha256 = '', pages = 0
    WHERE source NOT LIKE 'part-%' AND source NOT LIKE '%part-00.warc.gz';
    UPDATE ingest_slice SET state = 'running', token = hex(zeroblob(16)), attempts = 1;
    UPDATE studies_study SET state = 'queued';
    INSERT INTO studies_build (
        state, reason, attempts, worker, not_before, revision, shard_count, provisional, folder, dataset_id, made
    ) SELECT 'queued', '', 0, '', '2020-01-01', revision, 0, 0, '', id, 0 FROM ingest_dataset WHERE name = 'paper';
"""
TABLES = {"crawl": "links", "part": "hosts", "sites": "selection", "web": "language-pairs", "paper": "language-pairs"}


def test_tasks_and_queues_keep_their_names():
    assert RELEASED_TASKS.items() <= {kind.task.name: kind.queue for kind in JOB_KINDS}.items()


@pytest.mark.slow
def test_a_job_of_each_type_is_finished_after_the_upgrade(tmp_path, stand_in):
    with tarfile.open(Path(__file__).with_name("stored") / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.executescript(LEFT_UNDONE)
    publish_sources(stand_in)
    with Installation(tmp_path / "home", PYTHONPATH=Path(__file__).parents[2], ATLAS_CC_URL=stand_in.url) as stored:
        stored.ok("shell", "--command", "import tests.project.test_queued_jobs as tests; tests.check()")


def check():
    for kind in JOB_KINDS:
        kind.model.objects.retry("its worker stopped answering")  # as the sweep does
        assert kind.model.objects.filter(state="queued").exists(), kind.model
    for name, table in TABLES.items():
        before = build_of(name).version
        work_on(work_on(Dataset.objects.get(name=name)))
        assert build_of(name).version == before + 1, name
        assert export(name, table) == mended(Path("exports") / f"{name}.{before}.{table}"), name
    assert {state for kind in JOB_KINDS for state in kind.model.objects.values_list("state", flat=True)} == {"done"}

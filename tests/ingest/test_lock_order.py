"""Whatever locks a dataset does so before its shards and its directory. In any other order, two could deadlock."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import OperationalError, connection, transaction

from ingest.models import Dataset, Directory, DirectoryPart, Shard
from studies.versions import changes
from tests.support.in_process import ingest, work_on, write_files
from tests.support.installation import Installation
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.web_graphs import CRAWL, publish_index


@pytest.mark.slow
def test_what_waits_for_a_dataset_holds_none_of_its_rows(tmp_path, stand_in, postgres_server, migrated_postgres):
    publish_index(stand_in, [("a.org", "eng"), ("b.org", "deu")])
    services = {"ATLAS_CC_URL": stand_in.url, "ATLAS_DATABASE_URL": postgres_server.new_database(migrated_postgres)}
    with Installation(tmp_path / "home", PYTHONPATH=Path(__file__).parents[2], **services) as atlas:
        atlas.ok("shell", "--command", "import tests.ingest.test_lock_order as tests; tests.check_changes()")


def check_changes():
    dataset = ingest("own", write_files(Path.cwd(), shard_files(random_crawl(seed=1, shards=1, pages=3))), "cld2")
    dataset.shards.update(page_table_version=1)
    steps = {
        "reread": lambda: changes.reread(dataset),
        "add a directory": lambda: changes.add_crawl_directory(dataset, CRAWL, changes.asking_for("own")),
        "read the directory": lambda: work_on(dataset, [DirectoryPart]),
    }
    for first_time in ("reread", "add a directory"):
        steps[first_time]()
    holding = [name for name, step in steps.items() if holds_rows_while_waiting(dataset, step)]
    assert holding == [], holding
    assert Dataset.objects.get(name="own").directory.crawl == CRAWL


def holds_rows_while_waiting(dataset, step):
    with ThreadPoolExecutor() as pool, transaction.atomic(), connection.cursor() as cursor:
        Dataset.objects.select_for_update().get(pk=dataset.pk)
        running = pool.submit(step)
        while not cursor.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount:
            assert not running.done(), running.result()
            time.sleep(0.02)
        try:
            with transaction.atomic():
                for model in (Shard, Directory):
                    list(model.objects.select_for_update(nowait=True))
        except OperationalError:
            return True
        return False

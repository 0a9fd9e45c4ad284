import errno
import logging
import os
from pathlib import Path

import pytest

from ingest import storage
from ingest.errors import TemporaryError
from ingest.jobs.attempt import Attempt, perform
from ingest.jobs.model import MAX_ATTEMPTS
from ingest.kinds.files import reader
from ingest.kinds.files.reader import read_shard
from ingest.models import Dataset, Shard
from studies.models import Build
from studies.versions import job as indexing
from tests.support.in_process import add_files, work_on


@pytest.fixture
def shard(name, crawl_files, configure):
    configure(ATLAS_COOL_DOWN_SECONDS=0)
    return add_files(name, crawl_files[:1]).shards.get()


def claim(shard):
    return Shard.objects.claim(shard.pk, "a worker")


def stored_files(dataset):
    return [path for path in Path(storage.address(dataset.folder)).rglob("*") if path.is_file()]


def failing_with(error):
    def work(_attempt):
        raise error

    return work


def test_a_job_is_claimed_once(shard):
    assert claim(shard).attempts == 1
    assert claim(shard) is None


def test_only_the_holder_of_the_claim_can_finish_and_a_loser_leaves_no_file(shard):
    stale = claim(shard)
    Shard.objects.filter(pk=shard.pk).retry("its lease lapsed")
    current = claim(shard)
    Attempt(stale).run(read_shard)
    shard.refresh_from_db()
    assert (shard.state, shard.token, stored_files(shard.dataset)) == ("running", current.token, [])
    Attempt(current).run(read_shard)
    shard.refresh_from_db()
    assert (shard.state, shard.pages, len(stored_files(shard.dataset))) == ("done", 20, 1)


def test_a_job_that_keeps_failing_ends_with_its_reason(shard):
    for _ in range(MAX_ATTEMPTS + 2):
        perform(Shard, shard.pk, failing_with(TemporaryError("the server answered 503")))
    shard.refresh_from_db()
    assert (shard.state, shard.attempts, "503" in shard.reason) == ("failed", MAX_ATTEMPTS, True)


def test_an_unforeseen_error_does_not_publish_its_text(shard):
    perform(Shard, shard.pk, failing_with(RuntimeError("/home/someone/secret")))
    shard.refresh_from_db()
    assert (shard.state, shard.reason) == ("queued", "RuntimeError; see the log")


def test_a_full_disk_uses_up_no_attempts(shard):
    for _ in range(MAX_ATTEMPTS + 2):
        perform(Shard, shard.pk, failing_with(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))))
    shard.refresh_from_db()
    assert (shard.state, shard.attempts, shard.reason) == ("queued", 0, "waiting for free disk space")


def test_a_paused_dataset_starts_nothing_until_it_is_resumed(shard):
    shard.dataset.pause()
    assert claim(shard) is None
    shard.dataset.resume()
    assert claim(shard)


def test_a_cancelled_shard_stays_cancelled_until_it_is_retried(shard):
    running = claim(shard)
    shard.dataset.cancel()
    Attempt(running).run(read_shard)
    assert shard.dataset.shards.get().state == "cancelled"
    shard.dataset.retry_failed()
    assert work_on(shard.dataset).shards.get().state == "done"


def test_deleting_a_dataset_frees_its_files(shard):
    dataset = work_on(shard.dataset)
    assert len(stored_files(dataset)) > 10
    dataset.delete()
    assert stored_files(dataset) == []


@pytest.mark.parametrize(
    ("module", "step"),
    [(reader, "reader_for"), (reader, "commit_reading"), (indexing, "gather_recipe"), (indexing, "_on_duckdb")],
)
def test_a_dataset_that_is_deleted_in_mid_work_leaves_one_line_in_the_log(shard, monkeypatch, caplog, module, step):
    def once_deleted(*arguments):
        Dataset.objects.get(pk=shard.dataset_id).delete()
        caplog.clear()
        return going_on(*arguments)

    going_on = getattr(module, step)
    monkeypatch.setattr(module, step, once_deleted)
    with pytest.raises(Dataset.DoesNotExist):
        work_on(shard.dataset, [Shard, Build])
    (line,) = caplog.records
    assert (line.levelno, line.exc_info, stored_files(shard.dataset)) == (logging.INFO, None, [])
    assert line.message.startswith(f"dataset {shard.dataset}, ")
    assert line.message.endswith(": stopped, since it was deleted")

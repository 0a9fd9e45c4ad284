import io
import zipfile

import frictionless
import pytest

from tests.support.in_process import body_of, ingest, write_files
from tests.support.random_crawls import random_crawl, shard_files


def faults_of_package(visitor, dataset, folder):
    zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{dataset}/dataset.zip")))).extractall(folder)
    report = frictionless.validate(str(folder / "datapackage.json"))
    assert any(task.stats.get("rows") for task in report.tasks)
    return {(task.name, error.note) for task in report.tasks for error in task.errors} | set(map(str, report.errors))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["warc", "wat"])
def test_a_crawls_package_is_valid(visitor, name, tmp_path, kind):
    ingest(name, write_files(tmp_path / "crawl", shard_files(random_crawl(seed=9, pages=10), kind)))
    assert faults_of_package(visitor, name, tmp_path / "package") == set()


def test_the_package_of_imported_pairs_is_valid(visitor, imported, tmp_path):
    assert faults_of_package(visitor, imported, tmp_path) == set()

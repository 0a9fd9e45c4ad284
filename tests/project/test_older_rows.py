"""What formats 1 and 2 kept in rows moves to folders, and is never lost on the way."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.installation import Installation

HELD = """
    SELECT codename, model FROM auth_group_permissions
    JOIN auth_permission ON auth_permission.id = permission_id
    JOIN django_content_type ON django_content_type.id = content_type_id
    WHERE group_id = 99
"""


@pytest.mark.slow
def test_rows_wait_for_their_storage_and_permissions_follow_their_model(tmp_path):
    with tarfile.open(Path(__file__).with_name("stored") / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.executescript("""
            INSERT INTO auth_group (id, name) VALUES (99, 'Readers of studies');
            INSERT INTO auth_group_permissions (group_id, permission_id)
            SELECT 99, id FROM auth_permission WHERE codename = 'view_study';
        """)
    with Installation(tmp_path / "home", ATLAS_STORAGE_URL=tmp_path / "not-mounted") as stored:
        refused = stored.run("export", "crawl", "scaling", "v=2")
        assert (refused.returncode, refused.stderr[:27]) == (1, b"Storage lacks manifest.json")

        del stored.environment["ATLAS_STORAGE_URL"]
        assert stored.ok("export", "crawl", "scaling", "v=2") == (tmp_path / "exports" / "crawl.2.scaling").read_bytes()
        assert stored.sql("SELECT DISTINCT older_manifest FROM studies_build") == [(None,)]
        assert stored.sql("SELECT DISTINCT older_results FROM studies_scalingrun") == [(None,)]
        assert stored.sql(HELD) == [("view_scalingrun", "scalingrun")]
    [network] = stored.home.rglob("*network.html")
    assert {file.name for file in network.parent.iterdir()} >= {"run.json", "sample-1.json", "members.parquet"}
    assert (network.parents[2] / "manifest.json").exists()

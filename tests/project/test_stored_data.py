"""What a released version stored must open whole in every later one."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.installation import Installation

EXPORT_ALL = """
from django.core.management import call_command
for name in {names!r}:
    dataset, version, table = name.split(".")
    call_command("export", dataset, table, "v=" + version)
"""


@pytest.fixture(params=sorted(Path(__file__).with_name("stored").glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    with Installation(tmp_path / "home") as installation:
        yield installation


def test_a_stored_home_gives_its_exports_and_its_page_tables_can_be_indexed_again(stored, tmp_path):
    files = sorted((tmp_path / "exports").iterdir())
    assert len(files) > 25
    assert b"version 3" in stored.ok("reindex", "crawl")
    script = EXPORT_ALL.format(names=[file.name for file in files])
    assert stored.ok("shell", "--verbosity", "0", "--command", script) == b"".join(map(Path.read_bytes, files))
    for table in ("pages", "links"):
        assert stored.ok("export", "crawl", table) == (tmp_path / "exports" / f"crawl.2.{table}").read_bytes()


def test_twins_that_were_stored_under_two_names_count_once_in_the_next_version(tmp_path):
    with tarfile.open(Path(__file__).with_name("stored") / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.executescript("""
            CREATE TEMP TABLE twin AS SELECT * FROM ingest_shard WHERE state = 'done' LIMIT 1;
            UPDATE twin SET id = 999, source = 'twin.warc.gz', location = '/gone/twin.warc.gz';
            INSERT INTO ingest_shard SELECT * FROM twin;
            UPDATE ingest_shard SET state = 'damaged', reason = source || ' is damaged: it is cut.'
            WHERE sha256 = (SELECT sha256 FROM twin);
        """)
    with Installation(tmp_path / "home") as stored:
        result = stored.run("ingest", "crawl")
        assert (b"version 3" in result.stdout, b"twin.warc.gz is the same file as" in result.stderr) == (True, True)
        assert stored.ok("export", "crawl", "pages") == (tmp_path / "exports" / "crawl.2.pages").read_bytes()
        assert stored.ok("export", "crawl", "shards", "v=2") == (tmp_path / "exports" / "crawl.2.shards").read_bytes()
        assert stored.sql("SELECT damage FROM ingest_shard WHERE state = 'damaged'") == [("it is cut",)]


def test_data_from_a_newer_version_is_refused(stored):
    with closing(sqlite3.connect(stored.home / "atlas.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('ingest', '9999_later', '2100-01-01')"
        )
    result = stored.run("export", "crawl", "pages")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr == b"This data was written by a newer version of Crawl Atlas. Upgrade to open it.\n"

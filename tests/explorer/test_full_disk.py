import subprocess

import pytest
from django.conf import settings

from ingest.recipes import connections
from studies.tables import reading
from studies.tables.declaration import Query
from tests.support.disks import fill
from tests.support.in_process import build_of
from tests.support.installation import PROGRAM, Installation


@pytest.mark.slow
@pytest.mark.parametrize("command", ["export {} language-pairs", "version"])
def test_a_command_whose_output_fills_the_disk_ends_with_one_sentence(imported, small_disk, monkeypatch, command):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)  # so that a short output is written only at the end
    with (small_disk / "output").open("wb") as output:
        fill(small_disk)
        result = subprocess.run([PROGRAM, *command.format(imported).split()], stdout=output, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (
        1,
        b"The command could not write all of its result: No space left on device.\n",
    )


def test_export_says_when_the_disk_of_its_home_is_full(imported, small_disk):
    # In another process, since closing the database's file here would drop the locks of this one's connections.
    subprocess.run(["cp", "atlas.sqlite3", "secret-key", small_disk], cwd=settings.ATLAS_HOME, check=True)
    fill(small_disk)
    result = Installation(small_disk).run("export", imported, "language-pairs")
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert result.stderr.decode().endswith(f"The disk that holds {small_disk} is full.\n")


@pytest.mark.parametrize(("spill_mb", "message"), [(1000, "disk is full"), (10, "more memory than is free")])
def test_a_sort_with_nowhere_to_spill_says_so(imported, small_disk, monkeypatch, spill_mb, message):
    database = connections.connect(4096, small_disk / "spill")
    database.execute("SET threads = 1")
    monkeypatch.setattr(reading, "_database", lambda is_limited: database)
    monkeypatch.setattr(reading, "_builds", {True: {}})
    reading.set_limits(memory_mb=64, spill_mb=spill_mb)
    with database, pytest.raises(reading.OverLimitError, match=message):
        list(reading.stream(build_of(imported), Query("SELECT md5(range::TEXT) FROM range(1e8::BIGINT) ORDER BY 1")))

"""A real disk that is small enough to fill."""

import shutil
import subprocess
from contextlib import suppress

import pytest


@pytest.fixture
def small_disk(tmp_path):
    (home := tmp_path / "home").mkdir()
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", home]).returncode
    ):
        pytest.skip("a disk that can fill needs the right to mount one")
    yield home
    subprocess.run(["umount", "--lazy", home], check=True)


def fill(disk):
    """The file that takes all the free space."""
    ballast = disk / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    return ballast

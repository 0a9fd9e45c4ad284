"""The folder of large exports, bounded in bytes.

Processes share it through file locks, which end with their holder. Whoever reads or writes a file holds a shared lock
on it, and only a file that nobody holds is removed, since removing an open one would free no space. Whoever adds
bytes or removes a file holds the folder's lock.
"""

import fcntl
import io
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

from ingest.errors import InputError
from studies.tables.reading import DISK_FULL, OverLimitError

PARTIAL = ".partial"

_WRITE_BYTES = 2**22
_SPARE_DISK_BYTES = 2**29  # or a twentieth of a small disk: the database and the jobs need it more


class ExportTooLargeError(InputError):
    """Not an `OverLimitError`, which tells a client to try again."""


@dataclass(frozen=True)
class ExportCache:
    folder: Path
    megabytes: int

    def open(self, name: str) -> IO[bytes] | None:
        """The file stays until it is closed."""
        try:
            file = (self.folder / name).open("rb")
        except FileNotFoundError:
            return None
        fcntl.flock(file, fcntl.LOCK_SH)
        if not os.fstat(file.fileno()).st_nlink:  # removed just before the lock
            file.close()
            return None
        os.utime(file.fileno())
        return file

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        """The file gets its name only once it is whole."""
        partial = self.folder / f"{uuid4().hex}{PARTIAL}"
        with self._locked():
            file = partial.open("wb")
            fcntl.flock(file, fcntl.LOCK_SH)
        with file:
            try:
                with io.BufferedWriter(_Growing(file, self._room_for), _WRITE_BYTES) as writer:
                    yield writer
                with self._locked():
                    if not (self.folder / name).exists():  # another process made it too, and may be sending it
                        partial.rename(self.folder / name)
            finally:
                with self._locked():
                    partial.unlink(missing_ok=True)

    def remove(self, is_unwanted: Callable[[str], bool]) -> None:
        """Files that are in use stay."""
        if self.folder.exists():
            with self._locked():
                for file in self.folder.iterdir():
                    if is_unwanted(file.name):
                        _remove_if_unused(file)

    @contextmanager
    def _room_for(self, more: int, written: int) -> Iterator[None]:
        limit = self.megabytes * 2**20
        if written + more > limit:
            raise ExportTooLargeError(
                f"This file is larger than the {self.megabytes:,} MB that this site keeps for downloads. "
                "Narrow the filters, or ask its staff to raise ATLAS_EXPORT_CACHE_MB."
            )
        with self._locked():
            files = {file: file.stat() for file in self.folder.iterdir()}
            disk = shutil.disk_usage(self.folder)
            in_cache = limit - sum(status.st_size for status in files.values())
            on_disk = disk.free - min(_SPARE_DISK_BYTES, disk.total // 20)
            lacking = more - min(in_cache, on_disk)
            for file in sorted(files, key=lambda file: files[file].st_mtime):
                if lacking > 0 and _remove_if_unused(file):
                    lacking -= files[file].st_size
            if lacking > 0:
                in_use = "Other downloads take up the space that this one needs. Try again in a minute."
                raise OverLimitError(DISK_FULL if on_disk < in_cache else in_use)
            yield

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


class _Growing(io.RawIOBase):
    """A file that gets room for each write before it makes it."""

    def __init__(self, file: IO[bytes], room_for: Callable[[int, int], Any]) -> None:
        self._file, self._room_for = file, room_for

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        with self._room_for(len(data), self._file.tell()):
            self._file.write(data)
            self._file.flush()
        return len(data)


def _remove_if_unused(path: Path) -> bool:
    with path.open("rb") as file, suppress(BlockingIOError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        path.unlink()
        return True
    return False

"""Finding the archives in a folder, by what its files hold."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse, islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from isal.isal_zlib import crc32

from ingest.formats.archives.wacz import ARCHIVE_ENDINGS, is_archive_name
from ingest.formats.readers.archive import why_no_archive

_UNFINISHED = (".open", ".part", ".crdownload")  # a crawler or a browser is still writing it
_CHUNK_BYTES = 2**14
_CHUNKS_LOOKED_AT = 2**8


class _Contents(NamedTuple):
    flaw: str  # why it is no archive
    packed: tuple[tuple[str, int, int], ...] = ()  # the path, size and checksum of each archive in a zip


def flaws_in(folder: Path) -> dict[Path, str]:
    """For each file that is meant as an archive, why it is none. That is empty for those that are."""
    return {file: _look_into(file).flaw for file in archives_meant_in(folder)}


def archives_meant_in(folder: Path) -> list[Path]:
    """With the files that are only named like one, so that whoever reads the folder is told what is wrong with them."""
    files = _files_in(folder)
    meant = [file for file in files if file.name.lower().endswith(ARCHIVE_ENDINGS) or not _look_into(file).flaw]
    return _without_packed_twins(meant)


def _files_in(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        if not file.name.startswith(".") and not file.name.endswith(_UNFINISHED) and file.is_file():
            yield file


def _without_packed_twins(files: list[Path]) -> list[Path]:
    """A crawler leaves its WARC files beside the WACZ that it packs them into."""
    packed = {
        (PurePosixPath(entry).name, size): (package, entry, checksum)
        for package in files
        for entry, size, checksum in _look_into(package).packed
    }

    def is_packed(file: Path) -> bool:
        status = file.stat()
        if not (twin := packed.get((file.name, status.st_size))):
            return False
        package, entry, checksum = twin
        return checksum == _checksum(file, status.st_ctime_ns) and _is_sound(package, entry, package.stat().st_ctime_ns)

    return list(filterfalse(is_packed, files)) if packed else files


@lru_cache(maxsize=2**17)
def _is_sound(package: Path, entry: str, stamp: object) -> bool:
    """A spoilt copy gives no pages, so the loose one is needed."""
    try:
        with zipfile.ZipFile(package) as entries, entries.open(entry) as data:
            while data.read(2**20):  # which checks the checksum at the end
                pass
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):  # the last if it is encrypted, or packed oddly
        return False
    return True


@lru_cache(maxsize=2**17)
def _checksum(file: Path, stamp: object) -> int:
    checksum = 0
    with file.open("rb") as data:
        while chunk := data.read(2**20):
            checksum = crc32(chunk, checksum)
    return checksum


def _look_into(file: Path) -> _Contents:
    try:
        status = file.stat()
        return _contents(file, status.st_size, status.st_ctime_ns)
    except OSError:
        return _Contents("is not a file that may be read")


@lru_cache(maxsize=2**17)
def _contents(file: Path, size: int, stamp: object) -> _Contents:
    """The admin's form asks again at every change, so the answer is kept while the stamp holds."""
    # A zip's archives may come after gigabytes of other files, so its directory is asked.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(file) as package:
        if entries := [entry for entry in package.infolist() if is_archive_name(entry.filename)]:
            return _Contents("", tuple((one.filename, one.file_size, one.CRC) for one in entries))
    with file.open("rb") as data:
        start = islice(iter(lambda: data.read(_CHUNK_BYTES), b""), _CHUNKS_LOOKED_AT)
        return _Contents(why_no_archive(start, is_whole_file=size <= _CHUNKS_LOOKED_AT * _CHUNK_BYTES))

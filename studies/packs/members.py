"""The files in a pack's zip. It is a stranger's, so nothing that it states of itself is trusted."""

import errno
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeVar, cast

import msgspec

from ingest.errors import InputError
from ingest.formats.pack_files import check_size
from studies.builds.manifest import FORMAT_VERSION
from studies.packs.format import (
    CHECKSUMS_FILE,
    CONTENTS_FILE,
    MAX_FILES,
    MAX_TEXT_BYTES,
    MEMBER_NAME,
    checksums_text,
)

T = TypeVar("T")

_CHUNK_BYTES = 2**20
_MOST_GROWTH = 2  # as it is unpacked, besides some text: Parquet is compressed already
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError, ValueError)


class PackError(InputError):
    pass


class _Format(msgspec.Struct):
    format: int


class Members:
    def __init__(self, file: IO[bytes], name: str) -> None:
        """`name` is for messages. To make one reads the zip's directory, and no more than two small files."""
        self.name, self.size = name, file.seek(0, os.SEEK_END)
        check_size(name, self.size)
        file.seek(0)
        if file.read(2) != b"PK":
            raise PackError(f"{name} is not a pack: it is {'no zip file' if self.size else 'empty'}.")
        with self._unzipping():
            self._zip = zipfile.ZipFile(cast("IO[bytes]", _InModestReads(file)))
        entries = [entry for entry in self._zip.infolist() if not entry.orig_filename.endswith("/")]
        self._entries = {entry.orig_filename: entry for entry in entries}
        self._check_directory(entries)
        if self.decode(CONTENTS_FILE, _Format).format > FORMAT_VERSION:
            raise self.newer()
        self._check_checksums()

    @property
    def names(self) -> set[str]:
        return set(self._entries)

    @property
    def unpacked_size(self) -> int:
        return sum(entry.file_size for entry in self._entries.values())

    def chunks(self, member: str) -> Iterator[bytes]:
        """The last is followed by an error if they fail their checksum."""
        with self._unzipping(), self._zip.open(self._entry(member)) as file:
            yield from iter(lambda: file.read(_CHUNK_BYTES), b"")

    def read(self, member: str) -> bytes:
        if self._entry(member).file_size > MAX_TEXT_BYTES:
            raise self.refusal(f"{member} is over the limit of {MAX_TEXT_BYTES // 2**20} MiB")
        return b"".join(self.chunks(member))

    def decode(self, member: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.read(member), type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self.refusal(f"{member} has the wrong shape ({str(error)[:200]!a})") from None

    def refusal(self, problem: str) -> PackError:
        return PackError(f"{self.name} cannot be opened: {problem}.")

    def newer(self) -> PackError:
        return PackError(f"A newer version of Crawl Atlas wrote {self.name}. Upgrade to open it.")

    def _entry(self, member: str) -> zipfile.ZipInfo:
        if member not in self._entries:
            raise self.refusal(f"it lacks {member[:80]!a}")
        return self._entries[member]

    def _check_directory(self, entries: list[zipfile.ZipInfo]) -> None:
        if CONTENTS_FILE not in self._entries:
            raise PackError(f"{self.name} is not a pack: it is a zip file with no {CONTENTS_FILE}.")
        if len(entries) > MAX_FILES:
            raise self.refusal(f"it holds more than {MAX_FILES:,} files")
        if len(entries) > len(self._entries):
            raise self.refusal("it holds two files of one name")
        for entry in entries:
            if not MEMBER_NAME.fullmatch(entry.orig_filename):
                raise self.refusal(f"it holds the path {entry.orig_filename[:80]!a}, which no pack may have")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack unbounded
                raise self.refusal(f"{entry.orig_filename} is compressed in a way that no pack is")
        if (size := self.unpacked_size) > _MOST_GROWTH * self.size + MAX_TEXT_BYTES:
            raise self.refusal(f"its {self.size:,} bytes would unpack to {size:,}, which is far more than a pack's do")

    def _check_checksums(self) -> None:
        found = checksums_text({name: one.CRC for name, one in self._entries.items() if name != CHECKSUMS_FILE})
        if differing := set(found.splitlines()) ^ set(self.read(CHECKSUMS_FILE).splitlines()):
            member = min(differing).partition(b" ")[0].decode("latin-1")[:80]
            raise self.refusal(f"it was altered after it was packed. {member!a} is changed, added or missing")

    @contextmanager
    def _unzipping(self) -> Iterator[None]:
        try:
            yield
        except (*_ZIP_ERRORS, OSError) as error:
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # as a wrong offset gives
                raise PackError(f"{self.name} cannot be read: {error.strerror}.") from None
            raise self.refusal("it is cut short or damaged. Copy or download it again") from None


class _InModestReads:
    """zipfile reads a directory in one piece, however large the file says that it is."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > MAX_TEXT_BYTES:
            raise zipfile.BadZipFile
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

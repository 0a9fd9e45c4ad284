"""The archives in a WACZ or another zip, in one pass from its start.

A zip library begins at the directory at the end, which a download has not reached and a cut file lacks. Those that
stream refuse a stored file whose size comes after it, and that is how browser-based crawlers write a WACZ.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from isal.isal_zlib import crc32

from ingest.formats.archives.decompression import GZIP_MAGIC, HELD_BYTES, BrokenPackingError, CutError, peek

ZIP_MAGIC = b"PK\3\4"
ARCHIVE_ENDINGS = (
    ".wacz",
    *(f".{kind}{packing}" for kind in ("warc", "wat", "wet", "arc") for packing in ("", ".gz", ".zst", ".zstd")),
)

_NOTES_ENDINGS = (".cdx", ".cdxj", ".idx", ".json", ".jsonl", ".log", ".txt")
_DIRECTORY_MAGIC = b"PK\1\2"
_DESCRIPTOR_MAGIC = b"PK\7\x08"
_HEADER = struct.Struct("<2xHH4xIIIHH")
# A descriptor has a checksum and two sizes, of four bytes each or of eight, and then the next part starts.
_DESCRIPTOR = re.compile(rb"(?:PK\x07\x08)?(.{4})(?:.{8}|.{16})(?=PK\x03\x04|PK\x01\x02)", re.DOTALL)
_DESCRIPTOR_BYTES = 28  # the longest, with the start of that part
_ENCRYPTED, _SIZE_COMES_LAST = 1, 8
_STORED, _DEFLATED = 0, 8
_ZIP64_FIELD, _SEE_ZIP64 = 1, 2**32 - 1
_STEP = 2**20
_MISMATCH = "its bytes do not match their checksum"


class _Entry(NamedTuple):
    name: str
    flags: int
    method: int
    checksum: int
    size: int  # as packed


class _Input:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._held, self.position = chunks, b"", 0

    def peek(self, size: int) -> bytes:
        """At least so many bytes, unless the file ends."""
        while len(self._held) < size and (chunk := next(self._chunks, None)) is not None:
            self._held += chunk
        return self._held

    def take(self, size: int) -> bytes:
        if len(self.peek(size)) < size:
            raise self.cut()
        data, self._held = self._held[:size], self._held[size:]
        self.position += size
        return data

    def take_up_to(self, most: int) -> bytes:
        return self.take(max(1, min(most, len(self.peek(1)))))

    def cut(self) -> CutError:
        return CutError(f"the package is cut at byte {self.position + len(self._held)}")


def is_archive_name(path: str) -> bool:
    *folders, name = path.lower().replace("\\", "/").split("/")
    is_meant_as_one = folders == ["archive"] and not name.removesuffix(".gz").endswith(_NOTES_ENDINGS)
    return bool(name) and not name.startswith(".") and (name.endswith(ARCHIVE_ENDINGS) or is_meant_as_one)


def packed_archives(chunks: Iterator[bytes]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each one's name and bytes. What is left unread of one is passed over."""
    source = _Input(chunks)
    while (magic := source.take(len(ZIP_MAGIC))) == ZIP_MAGIC:
        entry = _read_header(source)
        content = _Content(source, entry)
        if is_archive_name(entry.name):
            yield entry.name, _vouched_for(content)
        if not content.is_intact() and is_archive_name(entry.name):
            yield entry.name, _failing(_MISMATCH)
    if magic != _DIRECTORY_MAGIC:
        raise BrokenPackingError(f"the package is corrupt at byte {source.position - len(magic)}")


def _vouched_for(content: "_Content") -> Iterator[bytes]:
    """Unless it has checksums of its own, it waits for the package's, which comes last. A cut one has none to fail."""
    head, whole = peek(content, len(ZIP_MAGIC))
    if head.startswith((GZIP_MAGIC, ZIP_MAGIC)):
        yield from whole
        return
    with SpooledTemporaryFile(HELD_BYTES) as held:
        cut = None
        try:
            for piece in whole:
                held.write(piece)
            if not content.is_intact():
                raise BrokenPackingError(_MISMATCH)
        except CutError as error:
            cut = error
        held.seek(0)
        yield from iter(partial(held.read, _STEP), b"")
    if cut:
        raise cut


def _failing(fault: str) -> Iterator[bytes]:
    yield b""
    raise BrokenPackingError(fault)


def _read_header(source: _Input) -> _Entry:
    flags, method, checksum, size, _, name_length, extra_length = _HEADER.unpack(source.take(_HEADER.size))
    name, extra = source.take(name_length).decode(errors="replace"), source.take(extra_length)
    with suppress(struct.error):
        while size == _SEE_ZIP64 and extra:
            kind, length = struct.unpack_from("<HH", extra)
            size, extra = struct.unpack_from("<Q", extra, 12)[0] if kind == _ZIP64_FIELD else size, extra[4 + length :]
    if flags & _ENCRYPTED or method not in (_STORED, _DEFLATED):
        fault = "encrypted" if flags & _ENCRYPTED else "packed by a method other than Deflate"
        raise BrokenPackingError(f"{name[:200]!r} is {fault}, so unpack the file first")
    return _Entry(name, flags, method, checksum, size)


class _Content:
    """An entry's bytes. A fault in them ends the package too, since only they say where the next entry starts."""

    def __init__(self, source: _Input, entry: _Entry) -> None:
        self._source, self._entry, self._checksum = source, entry, 0
        self._fault: BrokenPackingError | None = None
        self._stated: int | None = None
        stored = self._up_to_descriptor if entry.flags & _SIZE_COMES_LAST else self._sized
        self._pieces = self._inflated() if entry.method == _DEFLATED else stored()

    def __iter__(self) -> "_Content":
        return self

    def __next__(self) -> bytes:
        try:
            piece = next(self._pieces)
        except BrokenPackingError as fault:
            self._fault = fault
            raise
        self._checksum = crc32(piece, self._checksum)
        return piece

    def is_intact(self) -> bool:
        for _ in self:
            pass
        if self._fault:
            raise self._fault
        if self._stated is None:
            self._stated = self._stated_checksum()
        return self._checksum == self._stated

    def _stated_checksum(self) -> int:
        if not self._entry.flags & _SIZE_COMES_LAST:
            return self._entry.checksum
        if not (descriptor := _DESCRIPTOR.match(ahead := self._source.peek(_DESCRIPTOR_BYTES))):
            corrupt = BrokenPackingError(f"the package is corrupt at byte {self._source.position}")
            raise self._source.cut() if len(ahead) < _DESCRIPTOR_BYTES else corrupt
        self._source.take(descriptor.end())
        return int.from_bytes(descriptor[1], "little")

    def _sized(self) -> Iterator[bytes]:
        end = self._source.position + self._entry.size
        while left := end - self._source.position:
            yield self._source.take_up_to(left)

    def _up_to_descriptor(self) -> Iterator[bytes]:
        """Its magic can stand in the data too. The true one states the number of bytes before it."""
        source, start = self._source, self._source.position
        while len(ahead := source.peek(_DESCRIPTOR_BYTES)) >= _DESCRIPTOR_BYTES:
            size = ((source.position - start) % 2**32).to_bytes(4, "little")
            if ahead.startswith(_DESCRIPTOR_MAGIC) and ahead[8:12] == size:
                return
            found = ahead.find(_DESCRIPTOR_MAGIC, 1)
            yield source.take(found if found > 0 else len(ahead) - len(_DESCRIPTOR_MAGIC))
        yield source.take(len(ahead))
        raise source.cut()

    def _inflated(self) -> Iterator[bytes]:
        source, start, inflater = self._source, self._source.position, zlib.decompressobj(-zlib.MAX_WBITS)
        while not inflater.eof:
            data = source.peek(1)
            try:
                piece = inflater.decompress(data, _STEP)
            except zlib.error:
                raise BrokenPackingError(f"the package is corrupt after byte {start}") from None
            if not (data or piece or inflater.eof):
                raise source.cut()
            source.take(len(data) - len(inflater.unused_data if inflater.eof else inflater.unconsumed_tail))
            yield piece

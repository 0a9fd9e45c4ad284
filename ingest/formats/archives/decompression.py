"""An archive's bytes with the gzip or Zstandard taken off, whether it covers each record, the whole file or nothing."""

import io
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from backports import zstd
from isal import isal_zlib
from isal.igzip_lib import IsalError

GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
HELD_BYTES = 2**23  # in memory, of what waits for its checksum

_DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"  # the skippable frame in which a WARC keeps its dictionary
_SKIPPABLE_MAGICS = tuple(bytes([first]) + _DICTIONARY_MAGIC[1:] for first in range(0x50, 0x60))
_FRAME_HEAD_BYTES = 8
_MAX_DICTIONARY_BYTES = 2**25
_GZIP_WINDOW = 31
_INPUT_STEP = 2**16  # both libraries copy what follows a member, so large steps cost time
_OUTPUT_STEP = 2**20


class BrokenPackingError(Exception):
    """Not an OSError or EOFError, which readers take for a fault of the disk or for a clean end."""


class CutError(BrokenPackingError):
    """Nothing speaks against the bytes that came before it."""


class _Gzip:
    name = "gzip"

    def start_member(self) -> None:
        self.member = isal_zlib.decompressobj(_GZIP_WINDOW)

    def unpack(self, data: bytes) -> Iterator[bytes]:
        yield self.member.decompress(data)


class _Zstandard:
    name = "Zstandard"

    def __init__(self, dictionary: zstd.ZstdDict | None) -> None:
        self._dictionary = dictionary

    def start_member(self) -> None:
        self.member = zstd.ZstdDecompressor(self._dictionary)

    def unpack(self, data: bytes) -> Iterator[bytes]:
        """In steps, since a few kilobytes can hold gigabytes."""
        yield self.member.decompress(data, _OUTPUT_STEP)
        while not (self.member.eof or self.member.needs_input):
            yield self.member.decompress(b"", _OUTPUT_STEP)


def decompressed(chunks: Iterable[bytes]) -> io.BufferedReader:
    return io.BufferedReader(ChunkStream(_plain_chunks(chunks)), buffer_size=2**16)


def peek(chunks: Iterable[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least so many of the first bytes, and all the chunks still."""
    rest = iter(chunks)
    taken: list[bytes] = []
    while size > 0 and (chunk := next(rest, None)) is not None:
        taken.append(chunk)
        size -= len(chunk)
    head = b"".join(taken)
    return head, chain([head], rest)


def _plain_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    head, whole = peek(chunks, _FRAME_HEAD_BYTES)
    if head.startswith(GZIP_MAGIC):
        yield from _members(whole, _Gzip())
    elif head.startswith(_DICTIONARY_MAGIC):
        size = int.from_bytes(head[len(_DICTIONARY_MAGIC) : _FRAME_HEAD_BYTES], "little")
        head, whole = peek(whole, end := _FRAME_HEAD_BYTES + min(size, _MAX_DICTIONARY_BYTES))
        yield from _members(whole, _Zstandard(_dictionary(head[_FRAME_HEAD_BYTES:end], size)))
    elif head.startswith((ZSTD_MAGIC, *_SKIPPABLE_MAGICS)):
        yield from _members(whole, _Zstandard(None))
    else:
        yield from whole


def _dictionary(frame: bytes, stated_size: int) -> zstd.ZstdDict:
    if len(frame) < min(stated_size, _MAX_DICTIONARY_BYTES) or not frame:
        raise BrokenPackingError("the file is cut inside its Zstandard dictionary")
    try:
        if frame.startswith(ZSTD_MAGIC):
            frame = zstd.ZstdDecompressor().decompress(frame, _MAX_DICTIONARY_BYTES + 1)
        if max(stated_size, len(frame)) > _MAX_DICTIONARY_BYTES:
            raise BrokenPackingError(f"its Zstandard dictionary is over the limit of {_MAX_DICTIONARY_BYTES >> 20} MiB")
        return zstd.ZstdDict(frame, is_raw=True)  # which takes a trained one too
    except (zstd.ZstdError, ValueError):
        raise BrokenPackingError("its Zstandard dictionary is corrupt") from None


def _members(chunks: Iterable[bytes], packing: _Gzip | _Zstandard) -> Iterator[bytes]:
    """Hold each member back until its checksum passes, so that corrupt bytes never become a page."""
    steps = (chunk[start : start + _INPUT_STEP] for chunk in chunks for start in range(0, len(chunk), _INPUT_STEP))
    member_start, position = None, 0
    with closing(_HeldMember(packing)) as held:
        try:
            for data in steps:
                position += len(data)
                while data := data if member_start is not None else data.lstrip(b"\0"):  # zeros may pad members
                    if member_start is None:
                        member_start = position - len(data)
                        packing.start_member()
                    held.take(data)
                    data = packing.member.unused_data
                    if packing.member.eof:
                        member_start = None
                        yield from held.release()
        except (IsalError, zstd.ZstdError) as error:  # type: ignore[misc]  # its stub declares an instance
            fault = "needs a window of over 128 MiB" if "too much memory" in str(error) else "is corrupt"
            raise BrokenPackingError(f"the {packing.name} data at byte {member_start} {fault}") from None
        except CutError:  # of the package around it
            yield from held.release()
            raise
        if member_start is not None:
            yield from held.release()
            raise CutError(f"the file is cut at byte {position}, inside {packing.name} data")


class _HeldMember:
    """A small one waits unpacked. A large one, such as a whole file, waits packed on disk and is unpacked twice."""

    def __init__(self, packing: _Gzip | _Zstandard) -> None:
        self._packing = packing
        self._packed: list[bytes] = []
        self._plain: list[bytes] = []
        self._size = 0
        self._file: IO[bytes] | None = None

    def take(self, data: bytes) -> None:
        self._packed.append(data)
        self._size += len(data)
        for piece in self._packing.unpack(data):
            self._size += len(piece)
            if self._size <= HELD_BYTES:
                self._plain.append(piece)
        if self._size > HELD_BYTES:
            self._file = self._file or TemporaryFile()  # noqa: SIM115 - `close` closes it
            self._file.writelines(self._packed)
            self._packed, self._plain = [], []

    def release(self) -> Iterator[bytes]:
        if self._file:
            self._file.seek(0)
            self._packing.start_member()
            for data in iter(partial(self._file.read, _INPUT_STEP), b""):
                yield from self._packing.unpack(data)
                if self._packing.member.eof:  # what follows is the start of the next
                    break
        else:
            yield b"".join(self._plain)
        self.close()

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._packed, self._plain, self._size, self._file = [], [], 0, None


class ChunkStream(io.RawIOBase):
    """Gives at most one chunk a read, so an error surfaces only after all that came before it."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if not self._rest:
            self._rest = memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        self._position += size
        return size

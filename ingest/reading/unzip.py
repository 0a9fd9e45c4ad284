"""An archive's bytes with the gzip taken off, whether it covers each record, the whole file or nothing."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

from isal import isal_zlib
from isal.igzip_lib import IsalError

_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WINDOW = 31
_INPUT_STEP = 2**16  # zlib copies what follows a member, so large steps cost time
_HELD_BYTES = 2**23


class BrokenGzipError(Exception):
    """Not an OSError or EOFError, which readers take for a fault of the disk or for a clean end."""


def unzipped(chunks: Iterable[bytes]) -> io.BufferedReader:
    return io.BufferedReader(ChunkStream(_plain_chunks(iter(chunks))), buffer_size=2**16)


def _plain_chunks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = b""
    while len(head) < len(_GZIP_MAGIC) and (chunk := next(chunks, b"")):
        head += chunk
    whole = chain([head], chunks)
    yield from _inflate(whole) if head.startswith(_GZIP_MAGIC) else whole


def _inflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Hold each member back until its checksum passes, so that corrupt bytes never become a page."""
    member = None
    held: list[bytes] = []
    position = member_start = held_bytes = 0
    for chunk in chunks:
        for start in range(0, len(chunk), _INPUT_STEP):
            data = chunk[start : start + _INPUT_STEP]
            position += len(data)
            while data:
                if member is None:
                    if not (data := data.lstrip(b"\0")):  # gzip allows zero padding
                        break
                    member, member_start = isal_zlib.decompressobj(_GZIP_WINDOW), position - len(data)
                try:
                    held.append(member.decompress(data))
                except IsalError:  # type: ignore[misc]  # its stub declares an instance, not a class
                    raise BrokenGzipError(f"the gzip data at byte {member_start} is corrupt") from None
                held_bytes += len(held[-1])
                data = member.unused_data
                if member.eof or held_bytes > _HELD_BYTES:
                    yield b"".join(held)
                    held, held_bytes = [], 0
                if member.eof:
                    member = None
    if member is not None:
        yield b"".join(held)
        raise BrokenGzipError(f"the file is cut at byte {position}, inside gzip data")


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

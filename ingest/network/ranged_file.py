"""A remote file of which only what is read is fetched, in as few requests as that allows."""

import io
from collections.abc import Callable, Iterable

from ingest.errors import InputError
from ingest.network.download import Download
from ingest.network.servers import is_common_crawl

FromMirror = Callable[[range, int], bytes | None]  # some bytes of a file of that size, if it has them

_TAIL_BYTES = 8  # where a Parquet file gives the length of its footer
_CRAWL_TAIL_BYTES = 2**16  # room for a footer, since Common Crawl counts requests and not bytes
_MAX_JOINED_BYTES = 2**25
_MAX_GAP_BYTES = 2**22


class RangedFile(io.RawIOBase):
    def __init__(self, download: Download, from_mirror: FromMirror | None = None) -> None:
        """The mirror is asked only for what is expected, so a Parquet file's footer is never its word."""
        self._download, self._from_mirror = download, from_mirror
        self._tail = b"".join(download.chunks(-(_CRAWL_TAIL_BYTES if is_common_crawl(download.url) else _TAIL_BYTES)))
        if download.size is None:  # some servers refuse a range that counts from the end
            self._fetch(0, 1)
        if download.size is None:
            raise InputError("The server does not state the size of its files, so they cannot be read in parts.")
        self._size, self._tail_start = download.size, download.size - len(self._tail)
        self._position = 0
        self._held_start, self._held = 0, b""
        self._spans: list[range] = []

    def expect(self, wanted: Iterable[range]) -> None:
        """Neighbours among these will be fetched together, as long as that at most doubles their bytes."""
        self._spans = []
        needed = 0
        for part in sorted(wanted, key=lambda part: part.start):
            needed += len(part)
            if self._spans and part.start - self._spans[-1].stop <= _MAX_GAP_BYTES:
                joined = range(self._spans[-1].start, part.stop)
                if len(joined) <= min(2 * needed, _MAX_JOINED_BYTES):
                    self._spans[-1] = joined
                    continue
            self._spans.append(part)
            needed = len(part)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = self._position
        stop = self._position = max(start, self._size if size < 0 else min(start + size, self._size))
        from_tail = self._tail[max(0, start - self._tail_start) : max(0, stop - self._tail_start)]
        return self._before_tail(start, stop - len(from_tail)) + from_tail

    def _before_tail(self, start: int, stop: int) -> bytes:
        if start == stop:
            return b""
        if not self._held_start <= start < stop <= self._held_start + len(self._held):
            expected = next((span for span in self._spans if start in span and stop <= span.stop), None)
            span = range(expected.start, min(expected.stop, self._tail_start)) if expected else range(start, stop)
            mirrored = self._from_mirror(span, self._size) if expected and self._from_mirror else None
            self._held_start, self._held = span.start, mirrored or self._fetch(span.start, span.stop)
        return self._held[start - self._held_start : stop - self._held_start]

    def _fetch(self, start: int, stop: int) -> bytes:
        return b"".join(self._download.chunks(start, stop))

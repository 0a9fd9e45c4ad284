import io

from ingest.errors import InputError
from ingest.network.download import Download


class RangedFile(io.RawIOBase):
    """A remote file that downloads only the ranges that are read, as Parquet needs."""

    def __init__(self, download: Download) -> None:
        self._download = download
        self._position = 0
        b"".join(download.chunks(0, 1))
        if download.size is None:
            raise InputError("The server does not state the size of its files, so they cannot be read in parts.")
        self._size = download.size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = self._position
        self._position = self._size if size < 0 else min(start + size, self._size)
        return b"".join(self._download.chunks(start, self._position)) if self._position > start else b""

"""The archives that a package holds, by their bytes. One that it holds twice is read once."""

import hashlib
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile

from ingest.reading.unzip import BrokenPackingError, peek

_START_BYTES = 256  # a WARC's first record has its unique id within these
_CHUNK_BYTES = 2**20


class Members:
    def __init__(self) -> None:
        self.refusals = 0  # of members that are no archive, or a package that lies too deep
        self._digests: dict[object, str] = {}  # the SHA-256 of each that came to its end, by its content
        self._starts: set[bytes] = set()

    @property
    def digests(self) -> set[str]:
        return set(self._digests.values())

    def forget(self, content: Iterator[bytes]) -> None:
        """What was not read here must count if it comes on its own."""
        self._digests.pop(content, None)

    def unless_repeated(self, content: Iterator[bytes]) -> Iterator[bytes]:
        """The same bytes, or none if an earlier member had them."""
        head, whole = peek(content, _START_BYTES)
        if (start := head[:_START_BYTES]) in self._starts:
            yield from self._once_known_to_be_new(self._noted(whole, content))
        else:
            self._starts.add(start)
            yield from self._noted(whole, content)

    def _noted(self, content: Iterator[bytes], member: object) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in content:
            digest.update(chunk)
            yield chunk
        self._digests[member] = digest.hexdigest()

    def _once_known_to_be_new(self, content: Iterator[bytes]) -> Iterator[bytes]:
        """Only its last byte can show that it is a repeat, so it waits on disk."""
        known, fault = len(self.digests), None
        with TemporaryFile() as held:
            try:
                held.writelines(content)
            except BrokenPackingError as error:
                fault = error
            if fault or len(self.digests) > known:
                held.seek(0)
                yield from iter(partial(held.read, _CHUNK_BYTES), b"")
        if fault:
            raise fault

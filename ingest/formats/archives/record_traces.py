"""A short trace of an archive's records, by which a cut copy is recognised without the bytes of either file."""

import hashlib
from typing import TYPE_CHECKING

from isal.isal_zlib import crc32

if TYPE_CHECKING:  # the models import this, and need no list of suffixes
    from ingest.formats.archives.record import Record


_CHECKSUM_LENGTH = 8


class Trace:
    """If one archive's records are the first ones of another, its `text` is the start of the other's.

    It is a row of checksums, each of all records so far. The first 32 records get one each, and then there are 16 for
    each doubling, so 100,000 records take under 2 KB and no more than their last sixteenth is left out.
    Traces are stored, so the way they are made must never change.
    """

    def __init__(self) -> None:
        self.text = ""
        self._records = 0
        self._digest = hashlib.sha256()

    @property
    def digest(self) -> str:
        """Of every record, to the last."""
        return self._digest.hexdigest() if self._records else ""

    def add(self, record: "Record") -> None:
        self._digest.update(f"{record.date} {record.url} {crc32(record.block)}\n".encode(errors="replace"))
        self._records += 1
        spacing = 2 ** max(0, self._records.bit_length() - 5)
        if self._records % spacing == 0:
            self.text += self._digest.hexdigest()[:_CHECKSUM_LENGTH]


def opening_of(trace: str) -> str:
    """The checksum of the first record."""
    return trace[:_CHECKSUM_LENGTH]

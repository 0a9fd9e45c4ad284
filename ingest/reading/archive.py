"""The pages of one archive, with an account of every record."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain

from ingest.reading.page import MAX_SCRIPTS, Page, Skip
from ingest.reading.records import DamagedArchiveError, Record, UnusableFileError, read_records
from ingest.reading.sandbox import Sandbox
from ingest.reading.urls import ascii_url
from ingest.reading.wat import is_wat, read_wat

_BATCH_BYTES = 2**21
_BATCH_RECORDS = 64


class ArchiveKind(StrEnum):
    FULL = "warc"  # whole pages: WARC and ARC
    WAT = "wat"


class Archive:
    """Opening one reads just far enough to know its kind, which is None if it has no captures."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.kind: ArchiveKind | None = None
        self.skipped: Counter[str] = Counter()
        self.damage = ""
        self._records = read_records(chunks)
        try:
            for record in self._records:
                if kind := _kind_shown_by(record):
                    self.kind, self._records = kind, chain([record], self._records)
                    break
                self.skipped[Skip.NOT_A_RESPONSE] += 1
        except DamagedArchiveError as error:
            self.damage = str(error)

    def pages(self, sandbox: Sandbox) -> Iterator[Page]:
        records = self._records
        outcomes = read_wat(records) if self.kind == ArchiveKind.WAT else _read_full_pages(records, sandbox)
        try:
            for outcome in outcomes:
                if isinstance(outcome, Skip):
                    self.skipped[outcome] += 1
                elif len(outcome.scripts) > MAX_SCRIPTS:
                    self.skipped[Skip.TOO_MANY_SCRIPTS] += 1
                else:
                    yield outcome if outcome.url.isascii() else outcome._replace(url=ascii_url(outcome.url))
        except DamagedArchiveError as error:
            self.damage = str(error)


def _kind_shown_by(record: Record) -> ArchiveKind | None:
    if record.type == "conversion":
        raise UnusableFileError("is a WET file, which has text but no links or scripts")
    if is_wat(record) and b'"Envelope"' in record.block:
        return ArchiveKind.WAT
    return ArchiveKind.FULL if record.type == "response" else None


def _read_full_pages(records: Iterable[Record], sandbox: Sandbox) -> Iterator[Page | Skip]:
    batch: list[Record] = []
    batch_bytes = 0
    try:
        for record in records:
            if record.type != "response":
                yield Skip.NOT_A_RESPONSE
                continue
            batch.append(record)
            batch_bytes += len(record.block)
            if batch_bytes >= _BATCH_BYTES or len(batch) >= _BATCH_RECORDS:
                yield from sandbox.parse(batch)
                batch, batch_bytes = [], 0
    except DamagedArchiveError:
        yield from sandbox.parse(batch)
        raise
    yield from sandbox.parse(batch)

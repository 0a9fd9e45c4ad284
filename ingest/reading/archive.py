"""The pages of one archive, with an account of every record."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from itertools import chain, islice

from ingest.reading.full_pages import PageReader
from ingest.reading.marks import Marks
from ingest.reading.members import Members
from ingest.reading.page import Page, Skip
from ingest.reading.record import DamagedArchiveError, Record, UnusableFileError
from ingest.reading.records import read_records
from ingest.reading.urls import ascii_url
from ingest.reading.wat import is_wat, read_wat


class ArchiveKind(StrEnum):
    FULL = "warc"  # whole pages: WARC and ARC
    WAT = "wat"


class Archive:
    """Opening one reads just far enough to know its kind, which is None if it has no captures."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.kind: ArchiveKind | None = None
        self.skipped: Counter[str] = Counter()
        self.damage = ""
        self.marks = Marks()
        self.members = Members()
        self._records = self._until_damage(read_records(chunks, self.members))
        for record in self._records:
            if kind := _kind_shown_by(record):
                self.kind, self._records = kind, self._marked(chain([record], self._records))
                break
            self.skipped[Skip.NOT_A_RESPONSE] += 1

    def pages(self, reader: PageReader) -> Iterator[Page]:
        """With the revisits that may turn out to be pages."""
        outcomes = read_wat(self._records) if self.kind == ArchiveKind.WAT else reader.read(self._captures())
        return pages_among(outcomes, self.skipped)

    def _until_damage(self, records: Iterator[Record]) -> Iterator[Record]:
        try:
            yield from records
        except DamagedArchiveError as error:
            self.damage = str(error)

    def _marked(self, records: Iterator[Record]) -> Iterator[Record]:
        """From the first capture on, since what comes before it can be the same in every file of a crawl."""
        for record in records:
            if self.kind == ArchiveKind.WAT and record.is_capture:
                raise UnusableFileError("holds both WAT records and full pages, so unpack it and name one kind")
            self.marks.add(record)
            yield record

    def _captures(self) -> Iterator[Record]:
        for record in self._records:
            if record.is_capture:
                yield record
            else:
                self.skipped[Skip.NOT_A_RESPONSE] += 1


def holds_archive(chunks: Iterable[bytes]) -> bool:
    """Whether the bytes start with a whole record, and are no WET file."""
    types = []
    with suppress(DamagedArchiveError, UnusableFileError):
        for record in islice(read_records(chunks), 2):  # the first may only describe the file
            types.append(record.type)
    return bool(types) and "conversion" not in types


def pages_among(outcomes: Iterable[Page | Skip], skipped: Counter[str]) -> Iterator[Page]:
    for outcome in outcomes:
        if isinstance(outcome, Skip):
            skipped[outcome] += 1
        else:
            yield outcome if outcome.url.isascii() else outcome._replace(url=ascii_url(outcome.url))


def _kind_shown_by(record: Record) -> ArchiveKind | None:
    if record.type == "conversion":
        raise UnusableFileError("is a WET file, which has text but no links or scripts")
    if is_wat(record) and b'"Envelope"' in record.block:
        return ArchiveKind.WAT
    return ArchiveKind.FULL if record.is_capture else None

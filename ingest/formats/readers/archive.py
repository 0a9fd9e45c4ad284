"""The pages of one archive, with an account of every record."""

import io
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, groupby, islice
from operator import itemgetter

from ingest.formats.archives.headers import read_fields
from ingest.formats.archives.record import DamagedArchiveError, Record, UnusableFileError
from ingest.formats.archives.record_traces import Trace
from ingest.formats.archives.records import read_records
from ingest.formats.archives.sections import Section, SectionTally, all_skipped
from ingest.formats.hosts.urls import ascii_url, with_scheme, without_credentials
from ingest.formats.page import Page, Skip
from ingest.formats.readers.full_pages import PageReader
from ingest.formats.readers.requests import (
    MOST_WAITING,
    Part,
    objection_to_request,
    objection_to_resource_type,
    with_objections,
)
from ingest.formats.readers.wat import is_wat, read_wat

_FILE_HEADERS = ("warcinfo", "arc_header")
_MOST_JOINED = 1000  # some tools write a header before every record
_REQUEST_HEAD_BYTES = 2**16
_IS_WET = "is a WET file, which has text but no links or scripts"


class ArchiveKind(StrEnum):
    FULL = "warc"  # whole pages: WARC and ARC
    WAT = "wat"


class Archive:
    """Opening one reads just far enough to know its kind, which is None if it has no captures."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.kind: ArchiveKind | None = None
        self.damage = ""
        self.trace = Trace()
        self.is_package = False
        self._tallies: list[SectionTally] = []
        self._current: SectionTally | None = None
        self._first_requests: deque[Part] = deque(maxlen=MOST_WAITING)
        self._records = self._in_sections(chunks)
        for tally, record in self._records:
            if self.kind:
                self._records = chain([(tally, record)], self._records)
                break
            tally.skipped[Skip.NOT_A_RESPONSE] += 1
            if request := _part_of(record):
                self._first_requests.append(request)

    @property
    def sections(self) -> list[Section]:
        return [tally.result() for tally in self._tallies]

    @property
    def skipped(self) -> Counter[str]:
        return all_skipped(self.sections)

    def pages(self, reader: PageReader) -> Iterator[Page]:
        """With the revisits that may turn out to be pages."""
        for tally, group in groupby(self._records, itemgetter(0)):
            records = (record for _, record in group)
            if self.kind == ArchiveKind.WAT:
                outcomes = read_wat(records)
            else:
                outcomes = reader.read(_captures(records, self._first_requests, tally.skipped))
            for page in pages_among(outcomes, tally.skipped):
                tally.pages += page.revisit is None
                tally.revisits += page.revisit is not None
                yield page
            self._first_requests.clear()

    def _in_sections(self, chunks: Iterable[bytes]) -> Iterator[tuple[SectionTally, Record]]:
        try:
            for record in read_records(chunks, self._end_member):
                tally = self._section_of(record)
                self.kind = self.kind or _kind_shown_by(record)
                if self.kind == ArchiveKind.WAT and record.is_capture:
                    raise UnusableFileError("holds both WAT records and full pages, so unpack it and name one kind")
                # A trace starts at the first capture, since all before it can be the same in every file of a crawl.
                tally.add(record, record.is_capture or _is_extract(record))
                if self.kind:
                    self.trace.add(record)
                yield tally, record
        except DamagedArchiveError as error:
            self.damage = str(error)
            self._end_section(True)

    def _section_of(self, record: Record) -> SectionTally:
        is_joined_on = record.type in _FILE_HEADERS and len(self._tallies) < _MOST_JOINED
        if not self._current or (is_joined_on and self._current.has_captures):
            self._current = SectionTally()
            self._tallies.append(self._current)
        return self._current

    def _end_member(self, is_damaged: bool) -> None:
        self.is_package = True
        self._end_section(is_damaged)

    def _end_section(self, is_damaged: bool) -> None:
        if self._current:
            self._current.is_damaged = is_damaged
        self._current = None


def _captures(records: Iterable[Record], earlier: Iterable[Part], skipped: Counter[str]) -> Iterator[Record]:
    for record, objection in with_objections(((_part_of(record), record) for record in records), earlier):
        if record.is_capture:
            yield record._replace(url=with_scheme(record.url), objection=objection)
        else:
            skipped[Skip.NOT_A_RESPONSE] += 1


def _part_of(record: Record) -> Part | None:
    if record.type == "request":
        head = io.BytesIO(record.block)
        method = head.readline(_REQUEST_HEAD_BYTES).partition(b" ")[0].decode("latin-1")
        objection = objection_to_request(method, read_fields(head, _REQUEST_HEAD_BYTES))
    elif record.is_capture:
        objection = objection_to_resource_type(record.resource_type)
    else:
        return None
    return Part(record.type == "request", record.url, record.record_id, record.concurrent_to, objection)


def why_no_archive(chunks: Iterable[bytes], *, is_whole_file: bool) -> str:
    """Empty if the bytes start with a record, and are no WET file. The reason goes after the file's name."""
    types, flaw = [], "holds no record"
    try:
        for record in islice(read_records(chunks), 2):  # the first may only describe the file
            types.append(record.type)
    except DamagedArchiveError as error:
        flaw = f"is damaged: {error}" if is_whole_file else ""  # its first record may only be long
    except UnusableFileError as error:
        flaw = str(error)
    return _IS_WET if "conversion" in types else "" if types else flaw


def pages_among(outcomes: Iterable[Page | Skip], skipped: Counter[str]) -> Iterator[Page]:
    for outcome in outcomes:
        if isinstance(outcome, Skip):
            skipped[outcome] += 1
        else:
            url = without_credentials(ascii_url(outcome.url))
            yield outcome if url == outcome.url else outcome._replace(url=url)


def _kind_shown_by(record: Record) -> ArchiveKind | None:
    if record.type == "conversion":
        raise UnusableFileError(_IS_WET)
    if _is_extract(record):
        return ArchiveKind.WAT
    return ArchiveKind.FULL if record.is_capture else None


def _is_extract(record: Record) -> bool:
    return is_wat(record) and b'"Envelope"' in record.block

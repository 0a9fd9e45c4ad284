"""The archives within a file: each member of a package, and each of several that were joined end to end."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from ingest.formats.archives.record_traces import Trace, opening_of
from ingest.formats.page import newly_skipped

if TYPE_CHECKING:  # the models import this, and need no list of suffixes
    from ingest.formats.archives.record import Record


class Section(msgspec.Struct, frozen=True):
    """Known by its records, so it is the same in every packing. Its rows follow those of the section before it."""

    digest: str
    trace: str = msgspec.field(name="marks")  # none if it has no capture
    pages: int
    revisits: int
    skipped: dict[str, int]
    is_damaged: bool

    @property
    def rows(self) -> int:
        return self.pages + self.revisits

    @property
    def records(self) -> int:
        return self.rows + sum(self.skipped.values())

    @property
    def opening(self) -> str:
        return opening_of(self.trace)

    def is_damaged_start_of(self, other: "Section") -> bool:
        return self.is_damaged and self.is_start_of(other)

    def is_start_of(self, other: "Section") -> bool:
        has_as_many = other.pages + newly_skipped(other.skipped) >= self.pages  # whichever release read this one
        return bool(self.trace) and other.trace.startswith(self.trace) and has_as_many


def all_skipped(sections: Sequence[Section]) -> Counter[str]:
    return sum((Counter(section.skipped) for section in sections), Counter[str]())


class SectionTally:
    """A section while it is being read."""

    def __init__(self) -> None:
        self.pages = self.revisits = 0
        self.skipped: Counter[str] = Counter()
        self.is_damaged = False
        self._trace, self._preamble = Trace(), Trace()

    def add(self, record: "Record", is_capture: bool) -> None:
        (self._trace if is_capture or self._trace.text else self._preamble).add(record)

    @property
    def has_captures(self) -> bool:
        return bool(self._trace.text)

    def result(self) -> Section:
        digest = self._trace.digest or self._preamble.digest
        return Section(digest, self._trace.text, self.pages, self.revisits, dict(self.skipped), self.is_damaged)

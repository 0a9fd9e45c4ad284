"""Pages from the records of captures: parsed in the sandbox, then given their language."""

import sys
from collections.abc import Iterable, Iterator

from ingest.formats.archives.record import Record
from ingest.formats.batches import batches, packed_size
from ingest.formats.language.detectors import load_detector
from ingest.formats.page import Page, Parsed, Skip
from ingest.formats.readers.sandbox import Sandbox

_PARSED_BYTES = 2**23
_DETECTED_BYTES = 2**21


class PageReader:
    def __init__(self, detector: str, model_path: str) -> None:
        self._detector = load_detector(detector, model_path)
        self._sandbox = Sandbox(self._detector.excerpt_lengths)

    def read(self, responses: Iterable[Record]) -> Iterator[Page | Skip]:
        """One outcome for each response, in their order."""
        outcomes = (
            outcome for batch in batches(responses, _size, _PARSED_BYTES) for outcome in self._sandbox.parse(batch)
        )
        # A detector is twice as fast on many texts in a row, while its model stays in the processor's cache.
        for batch in batches(outcomes, packed_size, _DETECTED_BYTES):
            yield from [self._with_language(one) if isinstance(one, Parsed) else one for one in batch]

    def close(self) -> None:
        self._sandbox.close()

    def _with_language(self, parsed: Parsed) -> Page:
        language, confidence = self._detector.judge(parsed.excerpts)
        return parsed.page._replace(language=language, confidence=confidence)


def _size(record: Record) -> int:
    return sum(map(sys.getsizeof, record))

"""A record of an archive, and what can be wrong with a file of them."""

import io
from typing import NamedTuple

from ingest.formats.hosts.urls import with_scheme
from ingest.formats.page import MAX_PAGE_BYTES, Skip

NO_RECORD = "(the file is cut, or a length is wrong)"

_MAX_LENGTH_DIGITS = 100  # int() refuses thousands


class UnusableFileError(Exception):
    """The file holds nothing to count. The message completes a sentence that starts with its name."""


class DamagedArchiveError(Exception):
    """The file is cut or corrupt from here on. The records before this one were whole."""


class Record(NamedTuple):
    """Its text is as written."""

    type: str
    url: str
    content_type: str
    identified_type: str | None
    block: bytes  # only its start, when the record is too large
    too_large: bool
    date: str = ""
    digest: str = ""  # of the payload
    is_segment: bool = False
    # These three are a revisit's.
    profile: str = ""
    refers_to_url: str = ""
    refers_to_date: str = ""
    # These tie it to its request, and tell why it was fetched.
    record_id: str = ""
    concurrent_to: str = ""
    resource_type: str = ""
    objection: Skip | None = None

    @property
    def is_capture(self) -> bool:
        """Tools also keep their logs and screenshots as resources, under other schemes."""
        if self.type != "resource":
            return self.type in ("response", "revisit")
        is_page_with_no_scheme = "html" in self.content_type.lower() and with_scheme(self.url) != self.url
        return self.url[:6].lower().startswith(("http:", "https:")) or is_page_with_no_scheme


def target_url(written: str) -> str:
    """Wget 1.19 wrote it in angle brackets, and some crawlers leave spaces in."""
    return (written[1:-1] if written.startswith("<") and written.endswith(">") else written).replace(" ", "%20")


def valid_length(written: str, offset: int) -> int:
    if not written.isdecimal() or len(written) > _MAX_LENGTH_DIGITS:
        raise damage("the record", offset, "has no valid length")
    return int(written)


def read_block(stream: io.BufferedReader, length: int, offset: int) -> bytes:
    block = stream.read(min(length, MAX_PAGE_BYTES))
    missing = length - len(block)
    while missing and (skipped := stream.read(min(missing, 2**20))):
        missing -= len(skipped)
    if missing:
        raise damage("the record", offset, "is cut")
    return block


def damage(subject: str, offset: int, fault: str) -> DamagedArchiveError:
    return DamagedArchiveError(f"{subject} at uncompressed byte {offset} {fault}")

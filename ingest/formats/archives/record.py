"""A record of an archive, and what can be wrong with a file of them."""

import io
from typing import NamedTuple

from ingest.formats.page import MAX_PAGE_BYTES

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
    # The rest are a revisit's.
    profile: str = ""
    refers_to_url: str = ""
    refers_to_date: str = ""

    @property
    def is_capture(self) -> bool:
        """Tools also keep their logs and screenshots as resources, under other schemes."""
        is_web_resource = self.type == "resource" and self.url[:6].lower().startswith(("http:", "https:"))
        return self.type in ("response", "revisit") or is_web_resource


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

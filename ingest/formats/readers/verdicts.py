"""Whether an answer is a page, by what WARC, ARC and WAT all say of it."""

import re
from collections.abc import Mapping

from ingest.formats.page import Skip

_WHOLE_RANGE = re.compile(r"bytes[ =]*0-(\d{1,18})/(\d{1,18})", re.ASCII | re.IGNORECASE)
_OF_OPTIONS = ("allow", "access-control-allow-methods")
_OF_REPLAYS = ("memento-datetime", "x-archive-")
# As Wayback, OpenWayback and pywb write it: a time, perhaps a modifier such as id_, and then the original's address.
_REPLAY = re.compile(
    r"https?://(?:(?:web|wayback)\.archive\.org(?::\d+)?/web/\d{4,14}(?:[a-z]{2}_)?/."
    r"|[^?#]*?/\d{14}(?:\d{3})?(?:[a-z]{2}_)?/https?(?::|%3A))",
    re.ASCII | re.IGNORECASE,
)


def plain_status(status: str | None, headers: Mapping[str, str]) -> str | None:
    """A part that runs from the first byte to the last is as good as a 200."""
    stated = status == "206" and _WHOLE_RANGE.fullmatch(headers.get("content-range", ""))
    return "200" if stated and int(stated[1]) + 1 == int(stated[2]) else status


def objection_to_answer(url: str, headers: Mapping[str, str], *, is_empty: bool) -> Skip | None:
    """Where no request was kept, an empty answer's headers still show that it was to a HEAD or an OPTIONS."""
    if _REPLAY.match(url) and any(name.startswith(_OF_REPLAYS) for name in headers):
        return Skip.REPLAY
    if not is_empty:
        return None
    promises_body = headers.get("content-length", "").strip("0 ") or "transfer-encoding" in headers
    return Skip.NO_BODY if promises_body or any(name in headers for name in _OF_OPTIONS) else None

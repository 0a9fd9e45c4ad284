"""When a page was captured, and the years, months and days that people name. All are ISO 8601, in UTC."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, date, datetime

from ingest.errors import InputError

_FIRST_YEAR = 1990  # an earlier capture had a clock that was never set
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-?(\d\d))?Z?", re.ASCII)
_PERIOD = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?|(\d{4})(\d\d)(\d\d)", re.ASCII)


def capture_time(written: str) -> str | None:
    """To the second, from a WARC's date or an ARC's digits. A year, a month or a day stands for its start."""
    if coarse := _YEAR_OR_MONTH.fullmatch(written):
        written = f"{coarse[1]}-{coarse[2] or '01'}-01"
    text = f"{written[:8]}T{written[8:14].ljust(6, '0')}" if written.isdecimal() else written.upper()
    try:
        time = datetime.fromisoformat(text)
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        return None
    return f"{time.isoformat()[:19]}Z" if time.year >= _FIRST_YEAR else None


def typed_period(text: str) -> str:
    """A year, a month or a day. One that starts with its day or its month could mean two things."""
    if found := _PERIOD.fullmatch(text.strip()):
        period = "-".join(part.zfill(2) for part in found.groups() if part)
        with suppress(ValueError):
            first_day(period)
            return period
    raise InputError(f"{text[:40]!r} is not a date. Put the year first, as in 2024, 2024-03 or 2024-03-31.")


def first_day(period: str) -> date:
    return date.fromisoformat(f"{period}-01-01"[:10])


def last_day(period: str) -> date:
    year, month, day = (*map(int, period.split("-")), 0, 0)[:3]
    return date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])


def describe_span(first: str, last: str) -> str:
    if first != last:
        return f"from {first} to {last}"
    return f"{'on' if first.count('-') == 2 else 'in'} {first}"

"""When a dataset's data is from."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from msgspec.structs import replace

from studies.index.manifest import Provenance

_CRAWL_WEEK = re.compile(r"CC-MAIN-(\d{4})-(\d\d)")


def with_capture_dates(provenance: Provenance, facts: Mapping[str, int]) -> Provenance:
    """Facts are whole numbers, so they hold a day as 20240331, and 0 if no page has one."""
    if not facts["median_day"]:
        return provenance
    first, median, last = (str(date.fromisoformat(str(facts[f"{day}_day"]))) for day in ("first", "median", "last"))
    return replace(provenance, date=median, captured_from=first, captured_until=last)


def month_of_crawls(crawls: Sequence[str]) -> str | None:
    """That of the middle one. A crawl's id ends in the number of a week in which it ran."""
    weeks = sorted((int(found[1]), int(found[2])) for crawl in crawls if (found := _CRAWL_WEEK.fullmatch(crawl)))
    if not weeks:
        return None
    year, week = weeks[(len(weeks) - 1) // 2]
    return f"{date.fromisocalendar(year, 1, 4) + timedelta(weeks=week - 1):%Y-%m}"

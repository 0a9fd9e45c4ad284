"""When a dataset's data is from."""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from msgspec.structs import replace

from ingest.recipes.origin import Provenance

_CRAWL_WEEK = re.compile(r"CC-MAIN-(20\d\d)-(\d\d)\b")


def with_capture_dates(provenance: Provenance, facts: Mapping[str, int]) -> Provenance:
    """Facts are whole numbers, so they hold a day as 20240331, and 0 if no page has one."""
    if not facts["median_day"]:
        return provenance
    first, median, last = (str(date.fromisoformat(str(facts[f"{day}_day"]))) for day in ("first", "median", "last"))
    return replace(provenance, date=median, captured_from=first, captured_until=last)


def crawls_named(text: str) -> list[tuple[int, int]]:
    """The year and week of each, in order."""
    return sorted({(int(year), int(week)) for year, week in _CRAWL_WEEK.findall(text)})


def month_of_crawls(text: str) -> str | None:
    """That of the middle one of those that it names. A crawl's id ends in the number of a week in which it ran."""
    if not (weeks := crawls_named(text)):
        return None
    return f"{day_of_crawl(*weeks[(len(weeks) - 1) // 2]):%Y-%m}"


def day_of_crawl(year: int, week: int) -> date:
    """The Thursday of the week that its id names."""
    return date.fromisocalendar(year, 1, 4) + timedelta(weeks=week - 1)

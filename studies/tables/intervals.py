"""95% intervals: a share `x` has the columns `x_low` and `x_high`. The arithmetic is in intervals.sql."""

from pathlib import Path
from typing import NamedTuple

from studies.builds.needs import HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.tables.declaration import Column, Row
from studies.tables.description import quoted_title
from studies.tables.formatting import listed, percent

MACROS = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")

_SIDES = {"low": -1, "high": 1}


class Interval(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{percent(self.low)} to {percent(self.high)}"


def interval_of(row: Row, name: str) -> Interval | None:
    low, high = (row.get(f"{name}_{side}") for side in _SIDES)
    return None if low is None or high is None else Interval(low, high)


def interval_clause(row: Row, name: str) -> str:
    """To follow a share, or what stands in brackets after it."""
    return as_clause(interval_of(row, name))


def as_clause(interval: Interval | None) -> str:
    return f"; 95% interval {interval}" if interval else ""


def interval_columns(share: Column, need: Need | None = HAS_PAGES) -> list[Column]:
    return [
        Column(
            f"{share.name}_{side}",
            share.unit,
            f"The {side} end of the 95% interval of the {share.heading}.",
            need,
            label=f"{share.heading}, {side}",
        )
        for side in _SIDES
    ]


def bounds_sql(share: str, size: str) -> str:
    return ", ".join(f"share_bound({share}, {size}, {sign}) AS {share}_{side}" for side, sign in _SIDES.items())


def has_intervals(build: OpenBuild) -> bool:
    """A web graph and imported pairs have none, nor have pages whose spread over domains was not counted."""
    return build.has(HAS_PAGES) and "page_share_low" in build.manifest.columns.get("libraries", {})


def interval_caveats(*builds: OpenBuild, of_links: bool = False) -> list[str]:
    if not (bounded := list(filter(has_intervals, builds))):
        return []
    names = list(dict.fromkeys(quoted_title(build, bounded) for build in bounded))
    not_random = "is no random sample" if len(names) == 1 else "are no random samples"
    covered = (
        "Intervals cover sampling error alone"
        if any(build.manifest.is_sample for build in bounded)
        else f"{listed(names)} {not_random}, so intervals describe sites like these"
    )
    links = ", and links to hosts of unknown language" if of_links else ""
    return [f"{covered}. They leave out the crawl's own bias{links}."]

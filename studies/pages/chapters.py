"""How a study declares its part of the report."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from studies.builds.reader import OpenBuild
from studies.charts.declaration import AnyChart
from studies.tables.declaration import AnyTable


class Exhibit(NamedTuple):
    """A chart with its table, or a table alone. It is left out where the data has no answer, or no row."""

    shown: AnyChart | AnyTable
    columns: Sequence[str] = ()  # of the table, which must fit a sheet of paper; with none, a chart stands alone
    values: Mapping[str, str] = {}  # as its URL would take them
    text: str = ""  # a paragraph that leads up to it
    title: str = ""  # of the table, in place of its own
    rows: int = 10


class Chapter(NamedTuple):
    """It is left out if all of its exhibits are."""

    title: str
    finding: str  # which the report's summary repeats, so it must stand by itself
    text: Sequence[str] = ()  # paragraphs that say what is counted, to a reader who has never seen the site
    exhibits: Sequence[Exhibit] = ()


# It gives None, or raises `NotInDataError`, if the build has nothing to say.
WriteChapter = Callable[[OpenBuild], Chapter | None]

"""What a series is about. Each topic gets a trend and a comparison, and each of those a table and a chart."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from studies.builds.needs import HAS_PAIRS, Need
from studies.builds.reader import OpenBuild
from studies.series.basis import Comparing, Series, Trending
from studies.tables.declaration import AnyTable, Column, Query, Row
from studies.tables.presentation import Doubt


class Nouns(NamedTuple):
    one: str
    several: str


@dataclass(frozen=True)
class Measure:
    """A share, and the count behind it. Their descriptions have {} for the dataset."""

    share: Column
    count: Column
    counted_as: str
    meaning: str
    is_of_domains: bool = False  # and so grows with the pages that were read from each


class Topic(ABC):
    """A line is one thing that has a share in each dataset: a language, a pair of them, or a library."""

    own_table: AnyTable  # has these shares in one dataset, and gives its name to the tables of a series
    chart_name: str
    nouns: Nouns
    notable_nouns: Nouns
    keys: Sequence[Column]  # tell one line from another
    measures: Sequence[Measure]  # a comparison has the first
    filters: type[Trending]
    chart_options: type[Trending]
    comparing: type[Comparing] = Comparing
    is_of_links: bool = False
    shown_with: Need = HAS_PAIRS  # the page of a comparison has it if any of the datasets meets this

    gap_means: str
    thin_means: str
    narrowing_means: str = ""  # with {} for its `narrowing`
    caution: str = ""  # which the page shows above all its figures
    is_thin_by_line: bool  # or else all of a dataset's shares are thin, or none
    compares_gaps: bool  # whether a comparison has the lines that only one of its datasets measured

    # SQL for the order of each table's lines, and the same in words.
    standing: str  # of a row's line among all lines. The highest comes first.
    trend_order_means: str
    comparison_order: str
    comparison_order_means: str

    of_whole: str  # SQL for which of the `wholes` a line's share is of

    @abstractmethod
    def require(self, build: OpenBuild, filters: Any = None) -> None:
        """Raises if it lacks the figures."""

    @abstractmethod
    def lines(self, series: Series, filters: Any) -> Iterable[Row]:
        """The keys of those that any point has. They may repeat."""

    @abstractmethod
    def figures(self, series: Series, build: OpenBuild, filters: Any) -> Query:
        """For each of `lines` that it measured, if only as zero: each measure with its interval, and `thin`."""

    def wholes(self, series: Series) -> str:
        """If its shares have intervals: SQL for each `whole` that they are of, by `of_whole` and `domain_group`."""
        raise NotImplementedError

    def parts(self, series: Series, build: OpenBuild) -> str:
        """Likewise, SQL for each line's `part` of its whole, by `domain_group`."""
        raise NotImplementedError

    @abstractmethod
    def caveats(self, series: Series) -> Iterator[str]: ...

    @abstractmethod
    def doubts(self, row: Mapping[str, Any], builds: Sequence[OpenBuild]) -> list[Doubt]:
        """Of a row that rests on these builds."""

    @abstractmethod
    def name(self, row: Row, between: str = "→") -> str: ...

    @abstractmethod
    def subject(self, filters: Any, names: Sequence[str]) -> str:
        """What a chart of the lines with these names is about, if the filters narrow that."""

    def settled(self, series: Series, filters: Any) -> Series:
        """With its way of counting."""
        return series

    def own_rows(self, row: Row, series: Series, filters: Any) -> tuple[str, dict[str, str]]:
        """The table and the filters that find a line in one dataset."""
        return self.own_table.name, {column.name: row[column.name] for column in self.keys}

    def narrowing(self, filters: Any) -> str:
        """To follow a line's name, if the filters count only a part of it."""
        return ""

    def measure(self, options: Any) -> Measure:
        return self.measures[0]

    def is_notable(self, row: Row) -> bool:
        """The other lines are drawn and quoted only on their own."""
        return True

    @property
    def title(self) -> str:
        return self.nouns.several.capitalize()

    @property
    def key_sql(self) -> str:
        return ", ".join(column.name for column in self.keys)

    def key_of(self, row: Row) -> tuple[str, ...]:
        return tuple(row[column.name] for column in self.keys)

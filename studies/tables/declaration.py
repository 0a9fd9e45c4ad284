from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Generic

import pyarrow as pa
from typing_extensions import TypeVar

from studies.builds.needs import HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.folders import declared
from studies.tables.basis import Basis, one_build
from studies.tables.parameters import Parameters
from studies.tables.presentation import Presentation

P = TypeVar("P", bound=Parameters)
B = TypeVar("B", bound=Basis, default=Basis)

Row = dict[str, Any]

NOT_IN_DATA = "not in this data"  # stands for a figure that was not measured, which is never 0

# Something that has a page of its own: its kind, then what identifies it, as in ("pair", "de", "fr").
Subject = tuple[str, ...]


class Unit(StrEnum):
    TEXT = "text"
    URL = "URL"
    LANGUAGE = "language code"
    COUNT = "count"
    PERCENT = "percent"
    NUMBER = "number"
    FLAG = "true or false"

    @property
    def is_numeric(self) -> bool:
        return self in (Unit.COUNT, Unit.PERCENT, Unit.NUMBER)


_ARROW_TYPES = {Unit.COUNT: pa.int64(), Unit.PERCENT: pa.float64(), Unit.NUMBER: pa.float64(), Unit.FLAG: pa.bool_()}


def identifier(name: str) -> str:
    """A column's name in SQL. It may be any text, since a list's headings become columns."""
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Column:
    name: str  # in exports and URLs
    unit: Unit
    description: str  # explains it by itself, and names no column
    need: Need | None = None  # without it, every cell is "not in this data"
    subject: str | None = None  # the kind of page that a cell leads to
    blank: str = ""  # what an empty cell means
    lower_bound: bool = False
    evidence: Callable[[Row], Subject | None] | None = None  # where the things that a cell counts are listed
    label: str = ""  # a short heading, where the name is no plain word
    words: Mapping[str, str] = field(default_factory=dict)  # what readers see in place of these values
    holds: str | None = None  # the `subject` that it would have, if it led anywhere: it tells how a value may be typed
    on_site: str = ""  # for an address, the column of its domain, by which a query finds its rows far sooner

    @property
    def heading(self) -> str:
        return self.label or self.name

    @property
    def arrow_type(self) -> pa.DataType:
        return _ARROW_TYPES.get(self.unit, pa.string())

    def holds_names_of(self, *subjects: str) -> bool:
        return self.subject in subjects or self.holds in subjects

    def subject_of(self, row: Row) -> Subject | None:
        if self.evidence:
            return self.evidence(row)
        return (self.subject, row[self.name]) if self.subject and row[self.name] else None


@dataclass(frozen=True)
class Query:
    """SQL over a build's files. What a reader supplies goes in `arguments`, never in the text."""

    sql: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    frames: Mapping[str, pa.Table] = field(default_factory=dict)
    # If it only picks rows of one product: that product, and the `-- order` of it that is the table's order too.
    follows: tuple[str, str] | None = None
    # To join several builds: with {"older": build}, `older_pages` is that build's `pages`.
    beside: Mapping[str, OpenBuild] = field(default_factory=dict)


@dataclass(frozen=True)
class Table(Generic[P, B]):
    name: str
    title: str
    description: str
    columns: Sequence[Column]
    order: str  # total, so that the same data always gives the same bytes; with no window, which `only` would change
    query: Callable[[B, P], Query]
    parameters: type[P]
    need: Need | None = HAS_PAGES
    further_need: Need | None = None
    reads: Sequence[str] = ()  # the products that its query, parameters and charts read; builds store these
    # To compare it between datasets: the page facts, lists and relations of a recipe that can move its figures.
    made_from: Sequence[str] = ()
    row_subject: Callable[[Row], Subject] | None = None  # of a pair, whose ends are the first two columns
    # If so, its first rows and its count come from one run of the query, which is cached.
    costly: bool | Callable[[P], bool] = False
    in_package: bool = True  # `dataset.zip` holds it
    is_live: bool = False  # unless a version is pinned, its rows are the dataset's as they now are
    # A much quicker query for the rows that come first by a `sort`, or by none: as many as it can be sure of.
    shortcut: Callable[[B, P, str], Query | None] = lambda basis, parameters, sort: None
    known_count: Callable[[B, P], int | None] = lambda basis, parameters: None  # of its rows, with no query
    rests_on: Callable[[OpenBuild, P], B] = one_build  # type: ignore[assignment]  # it gives the default B
    caveats: Callable[[B, P], Sequence[str]] = lambda basis, parameters: ()  # what a reader must know to quote it
    present: Callable[[B, P], Presentation] = lambda basis, parameters: Presentation()
    own_columns: Callable[[OpenBuild], Sequence[Column]] = lambda build: ()  # that one build adds after the others

    def as_in(self, build: OpenBuild) -> "Table[P, B]":
        """Itself, unless a study has a stand-in for it in such a build."""
        stand_ins = (one for study in declared("study") for one in study.stand_ins if one.name == self.name)
        return next((one for one in stand_ins if build.has(one.need)), self)

    def with_columns_of(self, build: OpenBuild) -> "Table[P, B]":
        own = self.own_columns(build)
        return replace(self, columns=[*self.columns, *own], own_columns=lambda _: ()) if own else self

    @property
    def definitions(self) -> dict[str, str]:
        """As a build or a study records them, so that its exports never change."""
        return {column.name: column.description for column in self.columns}

    @property
    def takes(self) -> list[str]:
        """The names of its own parameters, and of those that every table has."""
        return [*self.parameters.form_fields(), "only", "sort"]

    def is_in(self, build: OpenBuild) -> bool:
        table = self.as_in(build)
        return build.has(table.need) and build.has(table.further_need) and build.holds(table.reads)

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)


AnyTable = Table[Any, Any]


def computed_rows(columns: Sequence[Column], rows: Sequence[Row]) -> Query:
    """A query for rows that Python made. `position` keeps their order."""
    schema = pa.schema({column.name: column.arrow_type for column in columns} | {"position": pa.int64()})
    numbered = [row | {"position": position} for position, row in enumerate(rows)]
    return Query("FROM computed", frames={"computed": pa.Table.from_pylist(numbered, schema)})

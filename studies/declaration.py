from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from studies.builds.products import PythonProduct
from studies.builds.reader import OpenBuild
from studies.charts.counted import CountedTable
from studies.charts.declaration import AnyChart
from studies.tables.declaration import AnyTable
from studies.tables.description import Publication


@dataclass(frozen=True)
class Study:
    """What a study counts. Its .sql files, its lists and its pages are found beside it, in its folder."""

    title: str
    tables: Sequence[AnyTable | CountedTable]
    charts: Sequence[AnyChart] = ()  # besides those that its counted tables bring
    products: Sequence[PythonProduct] = ()
    # Each answers for another study's table of its name, with the same parameters, in a build that meets its need.
    stand_ins: Sequence[AnyTable] = ()
    keeps: Sequence[str] = ()  # products to store, besides those that its tables read
    constants: Mapping[str, int] = field(default_factory=dict)  # the $names in its SQL
    spans_datasets: bool = False  # its tables are of several, so no dataset's overview lists them
    contents: Callable[[OpenBuild], str] = lambda build: ""  # the size of a build that no other study counts
    caveat: Callable[[OpenBuild], str] = lambda build: ""  # that goes with every figure of such a build
    methods: Callable[[OpenBuild], str] = lambda build: ""  # its sentences in a paper: what it measured, and what not
    publication: Callable[[OpenBuild], Publication | None] = lambda build: None  # whose counts the build holds

    @property
    def all_tables(self) -> list[AnyTable]:
        return [one.table if isinstance(one, CountedTable) else one for one in self.tables]

    @property
    def all_charts(self) -> list[AnyChart]:
        return [*(one.chart for one in self.tables if isinstance(one, CountedTable)), *self.charts]

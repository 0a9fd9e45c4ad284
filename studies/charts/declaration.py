from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic

from studies.builds.reader import OpenBuild
from studies.tables.declaration import B, P, Row, Table
from studies.tables.selection import Selection


@dataclass(frozen=True)
class Drawing:
    """Values for a spec. A row may carry a `tip` to read out and a `subject` to lead to."""

    title: str
    note: str  # how to read it; a page shows the first sentence, and folds the rest
    spec: str
    data: Mapping[str, list[Row]]
    signals: Mapping[str, object] = field(default_factory=dict)
    height: int = 740  # about how many pixels it takes in an article's column
    log_scales: tuple[str, ...] = ()  # Vega takes no signal for a scale's type
    warning: str = ""  # why not to quote it, which is never folded
    is_square: bool = False  # in a column that is narrower than its height

    @property
    def is_empty(self) -> bool:
        return not any(self.data.values())


@dataclass(frozen=True)
class Chart(Generic[P, B]):
    name: str
    description: str
    table: Table[Any, B]
    draw: Callable[[Selection[P, B]], Drawing]
    parameters: type[P]  # its table's, or a subclass that adds the chart's own options

    def __post_init__(self) -> None:
        if not issubclass(self.parameters, self.table.parameters):
            raise TypeError(f"The chart {self.name} must take the parameters of its table.")

    def select(self, build: OpenBuild, values: Mapping[str, str]) -> Selection[P, B]:
        return Selection(replace(self.table, parameters=self.parameters), build, values)


AnyChart = Chart[Any, Any]

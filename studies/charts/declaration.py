from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from studies.index.versions import Index
from studies.tables.declaration import Row, Table
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection


@dataclass(frozen=True)
class Drawing:
    """Values for a spec. A row may carry a `tip` to read out and a `subject` to lead to."""

    title: str
    note: str  # how to read it
    spec: str
    data: Mapping[str, list[Row]]
    signals: Mapping[str, object] = field(default_factory=dict)
    height: int = 740  # about how many pixels it takes in an article's column
    log_scales: tuple[str, ...] = ()  # Vega takes no signal for a scale's type

    @property
    def is_empty(self) -> bool:
        return not any(self.data.values())


@dataclass(frozen=True)
class Chart:
    name: str
    description: str
    table: Table
    draw: Callable[[Selection], Drawing]
    options: type[Parameters] | None = None  # extends the table's parameters

    @property
    def parameters(self) -> type[Parameters]:
        return self.options or self.table.parameters

    def select(self, index: Index, values: Mapping[str, str]) -> Selection:
        return Selection(self.table, index, values, self.parameters)

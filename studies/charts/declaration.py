from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic

from studies.builds.reader import OpenBuild
from studies.charts.titles import Titling
from studies.tables.declaration import B, P, Row, Table
from studies.tables.parameters import ParameterError
from studies.tables.selection import Selection


@dataclass(frozen=True)
class Drawing:
    """Values for a spec. A row may carry a `tip` to read out and a `subject` to lead to."""

    title: str  # ours, which says what is drawn and how it was filtered
    note: str  # how to read it; a page shows the first sentence, and folds the rest
    spec: str
    data: Mapping[str, list[Row]]
    signals: Mapping[str, object] = field(default_factory=dict)
    height: int = 740  # about how many pixels it takes in an article's column
    log_scales: tuple[str, ...] = ()  # Vega takes no signal for a scale's type
    warning: str = ""  # why not to quote it, which is never folded
    is_square: bool = False  # in a column that is narrower than its height
    readers_title: str = ""

    @property
    def heading(self) -> str:
        return self.readers_title or self.title

    @property
    def subheading(self) -> str:
        """Anyone can make a link with any title, so it must not pass for ours."""
        return f"Titled by whoever shared it. The chart shows: {self.title}" if self.readers_title else ""

    @property
    def full_title(self) -> str:
        """Where there is only one line, as in a citation."""
        return (
            f"{self.title} (titled “{self.readers_title}” by whoever shared it)" if self.readers_title else self.title
        )

    @property
    def is_empty(self) -> bool:
        return not any(self.data.values())


@dataclass(frozen=True)
class Chart(Generic[P, B]):
    name: str
    description: str
    table: Table[Any, B]
    drawer: Callable[[Selection[P, B]], Drawing]
    parameters: type[P]  # its table's, or a subclass that adds the chart's own options

    def __post_init__(self) -> None:
        if not issubclass(self.parameters, self.table.parameters):
            raise TypeError(f"The chart {self.name} must take the parameters of its table.")

    @property
    def takes(self) -> list[str]:
        """The names of its own parameters, and of the one that every chart has."""
        return [*self.parameters.form_fields(), *Titling.form_fields()]

    def select(self, build: OpenBuild, values: Mapping[str, str]) -> Selection[P, B]:
        if values.get("only"):  # its title and its notes would be false of a part of the rows
            raise ParameterError(f"A chart does not take the parameter only. Its table, {self.table.name}, does.")
        selection = Selection(replace(self.table, parameters=self.parameters), build, values)
        if title := Titling.read(values, build).title:
            selection.given["title"] = title
        return selection

    def draw(self, selection: Selection[P, B]) -> Drawing:
        return replace(self.drawer(selection), readers_title=selection.given.get("title", ""))


AnyChart = Chart[Any, Any]

"""What pages and charts add to a table's rows. Exports hold the rows as they are."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Doubt(NamedTuple):
    """A reason not to quote a row."""

    mark: str  # short enough to stand beside a figure
    meaning: str


THIN = Doubt("thin", "thin evidence")


def thin_doubts(row: Mapping[str, Any]) -> list[Doubt]:
    return [THIN] if row["thin"] else []


@dataclass(frozen=True)
class Presentation:
    doubts: Callable[[Mapping[str, Any]], list[Doubt]] = lambda row: []
    formats: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)  # by column, in place of its unit's
    note: str = ""  # what a reader must know about those formats
    caveats: Sequence[str] = ()
    headings: Mapping[str, str] = field(default_factory=dict)  # by column, in place of its own
    named: Collection[str] = ()  # the columns whose format names a value, and neither rounds nor cuts it
    title: str = ""  # in place of the table's own, where that would be false

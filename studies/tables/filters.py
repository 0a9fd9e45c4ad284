"""Conditions that choose rows, and the commonest ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce

from studies.tables.declaration import Query
from studies.tables.fields import text_field
from studies.tables.parameters import Parameters


@dataclass(frozen=True)
class Condition:
    sql: str = "true"
    arguments: Mapping[str, object] = field(default_factory=dict)

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(f"({self.sql}) AND ({other.sql})", {**self.arguments, **other.arguments})

    def applied_to(self, rows: str, follows: tuple[str, str] | None = None) -> Query:
        return Query(f"FROM {rows} WHERE {self.sql}", self.arguments, follows=follows)


def all_of(conditions: Iterable[Condition]) -> Condition:
    return reduce(Condition.__and__, conditions, Condition())


def equal_to_given(**values: str) -> Condition:
    """Each column equals the value of its name, unless that is empty."""
    given = {name: value for name, value in values.items() if value}
    return Condition(" AND ".join(f"{name} = ${name}" for name in given) or "true", given)


@dataclass(frozen=True)
class Search(Parameters):
    q: str = text_field("Search", "Text that the name contains, in any letter case.")

    def matching(self, column: str) -> Condition:
        return Condition(f"contains(lower({column}::VARCHAR), $q)", {"q": self.q.lower()}) if self.q else Condition()

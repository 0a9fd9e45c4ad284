"""Conditions that choose rows, and the commonest ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from studies.tables.declaration import Query
from studies.tables.parameters import Parameters, text_field


@dataclass(frozen=True)
class Condition:
    sql: str = "true"
    arguments: Mapping[str, object] = field(default_factory=dict)

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(f"({self.sql}) AND ({other.sql})", {**self.arguments, **other.arguments})

    def applied_to(self, rows: str) -> Query:
        return Query(f"FROM {rows} WHERE {self.sql}", self.arguments)


def equal_to_given(parameters: Parameters, *names: str) -> Condition:
    """Each column equals the parameter of the same name, if that was given."""
    given = {name: parameters.get(name) for name in names if parameters.get(name) not in (None, "")}
    return Condition(" AND ".join(f"{name} = ${name}" for name in given) or "true", given)


class Search(Parameters):
    q = text_field("Search", "Text that the name contains, in any letter case.")

    def matching(self, column: str) -> Condition:
        text = self.get("q").lower()
        return Condition(f"contains(lower({column}), $q)", {"q": text}) if text else Condition()


def searching(rows: str, column: str) -> Callable[[Search], Query]:
    return lambda search: search.matching(column).applied_to(rows)

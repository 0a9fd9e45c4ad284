"""The columns that a pack's files may have. `shapes.txt` lists those of every release, and lines are only added."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pyarrow as pa

FACTS = "facts"  # those of a manifest, which have no version

Shape = frozenset[str]  # of NAME:TYPE


def shape_of(schema: pa.Schema) -> Shape:
    return frozenset(f"{column.name}:{_family(column.type)}" for column in schema)


def shape_of_facts(facts: Iterable[str]) -> Shape:
    return frozenset(f"{name}:number" for name in facts)


def is_listed(relation: str, version: int, shape: Shape) -> bool:
    return shape in _listed().get((relation, version), [])


def misfit(relation: str, version: int, shape: Shape) -> str:
    """What is wrong, if anything. An installation's own studies may add relations and columns, which pass."""
    if not (listed := _listed().get((relation, version))):
        return f"is of version {version}, which no release has" * any(relation == known for known, _ in _listed())
    names = {_name(column) for one in listed for column in one}
    known = {column for column in shape if _name(column) in names}
    nearest = min(listed, key=lambda one: len(one ^ known))
    if lacking := nearest - known:
        name, _, family = min(lacking).partition(":")
        return f"lacks {name} of the type {family}"
    return f"should not have {_name(min(extra))}" if (extra := known - nearest) else ""


def _name(column: str) -> str:
    return column.partition(":")[0]


def _family(type_: pa.DataType) -> str:
    """The engines differ in the width of their numbers."""
    if pa.types.is_list(type_) or pa.types.is_large_list(type_):
        return f"[{_family(type_.value_type)}]"
    if pa.types.is_struct(type_):
        return f"({','.join(f'{part.name}:{_family(part.type)}' for part in type_)})"
    if pa.types.is_integer(type_) or pa.types.is_floating(type_) or pa.types.is_decimal(type_):
        return "number"
    return "text" if pa.types.is_string(type_) or pa.types.is_large_string(type_) else str(type_)


@cache
def _listed() -> dict[tuple[str, int], list[Shape]]:
    listed = defaultdict(list)
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        relation, version, *columns = line.split()
        listed[relation, int(version)].append(frozenset(columns))
    return dict(listed)

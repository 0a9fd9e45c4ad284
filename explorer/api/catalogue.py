"""Which tables a build has, and finding one by its name."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

from studies.builds.errors import NotFoundError, NotInDataError
from studies.builds.reader import OpenBuild
from studies.registry import STUDIES
from studies.tables.declaration import AnyTable
from studies.tables.selection import Selection

T = TypeVar("T")


def named(kind: str, name: str, declared: Mapping[str, T]) -> T:
    """With _ or -, so that a name from SQL serves too."""
    if found := declared.get(str(name).replace("_", "-")):
        return found
    raise no_such(kind, str(name), list(declared), f"The dataset's `.{kind}s` lists them.")


def no_such(kind: str, name: str, names: list[str], advice: str) -> NotFoundError:
    nearest = "".join(f" Did you mean {one}?" for one in get_close_matches(name, names, 1))
    return NotFoundError(f"There is no {kind} named {name[:80]}.{nearest} {advice}")


def offered_tables(build: OpenBuild) -> list[AnyTable]:
    """With those that need a second dataset."""
    return [
        table
        for study in STUDIES
        for table in study.all_tables
        if (table.is_in(build) if study.spans_datasets else whole(table, build))
    ]


def whole(table: AnyTable, build: OpenBuild) -> Selection | None:
    """None if it is not in this data. No query is run to find out."""
    try:
        return Selection(table, build, {})
    except NotInDataError:
        return None

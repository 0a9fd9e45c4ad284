"""Pairs in which one library needs the other. That they share pages follows from the rules, so it is no finding."""

from collections.abc import Iterator

from studies.builds.reader import OpenBuild
from studies.scripts.tables.parameters import LIBRARIES, Combination, Items
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Unit
from studies.tables.parameters import Parameters
from studies.tables.presentation import Doubt, Presentation
from studies.tables.reading import fetch_once

NEEDS = "library_needs"

OF_A_PAIR = Column(
    "dependency", Unit.FLAG, "Whether one of the two cannot run without the other, so that the pair is no finding."
)
OF_A_COMPANION = Column(
    "dependency",
    Unit.FLAG,
    "Whether it needs a library that was searched for, or is needed by one, so that the pair is no finding.",
)
_DEPENDENCY = Doubt("dependency", "a pair in which one needs the other, which is no finding")
_BOTH_WAYS = f"(SELECT library AS one, need AS two FROM {NEEDS} UNION ALL SELECT need, library FROM {NEEDS})"


def reads(items: Items) -> list[str]:
    return [NEEDS] if items == LIBRARIES else []


def pair_cell(items: Items) -> str:
    """Over the columns `library` and `other`."""
    return f"(library, other) IN (SELECT (one, two) FROM {_BOTH_WAYS})" if reads(items) else "NULL"


def companion_cell(items: Items) -> str:
    """Over the column `name` and the argument `searched`."""
    paired = f"SELECT one FROM {_BOTH_WAYS} WHERE list_contains($searched::VARCHAR[], two)"
    return f"name IN ({paired})" if reads(items) else "NULL"


def present(_: Basis, __: Parameters) -> Presentation:
    return Presentation(lambda row: [_DEPENDENCY] if row.get("dependency") else [])


def remarks(build: OpenBuild, search: Combination) -> Iterator[str]:
    """On the names of a search whose count the rules decide."""
    if not search.having or not reads(search.items):
        return
    query = Query(
        f"FROM {NEEDS} WHERE library IN $having AND need IN $named ORDER BY library, need",
        {"having": list(search.having), "named": [*search.having, *search.lacking]},
    )
    for row in fetch_once(build, query):
        unless = f" unless {row['stand_ins']} is seen" if row["stand_ins"] else ""
        yield f"{row['library']} needs {row['need']}{unless}, so this pair is no finding."

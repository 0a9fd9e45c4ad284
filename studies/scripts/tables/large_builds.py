"""In a large build, a page shows a table's first rows without making the rest."""

from studies.builds.reader import OpenBuild
from studies.tables.declaration import Query
from studies.tables.reading import fetch_once

_MANY_PAGES = 100_000  # below that, making all the rows is quick
_FIRST_LAYOUTS = 2000  # their domains have more rows than most readers page through


def is_large(build: OpenBuild) -> bool:
    return build.facts["pages"] >= _MANY_PAGES


def early_domain(build: OpenBuild) -> str:
    """One that comes so early by name that the rows up to it are quick to make. A small build has none."""
    query = Query(f"SELECT domain FROM layouts ORDER BY domain LIMIT 1 OFFSET {_FIRST_LAYOUTS}")
    return next((row["domain"] for row in fetch_once(build, query)), "") if is_large(build) else ""

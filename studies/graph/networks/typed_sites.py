"""The types of a study's drawn sites. They are those of its build, so no study stores them."""

from studies.builds.reader import OpenBuild
from studies.graph.results import Run
from studies.site_types.typed_rows import has_types
from studies.tables.declaration import Query, Row
from studies.tables.reading import fetch_once

_OF_LEVEL = {
    "domain": "SELECT domain AS site, type FROM domains WHERE list_contains($sites, domain)",
    "host": "SELECT host AS site, type FROM hosts WHERE list_contains($sites, host)",
}


def typed_sites(build: OpenBuild, run: Run) -> list[Row]:
    """`type` is None if the build has no types."""
    types = {}
    if has_types(build) and run.drawn_sites:
        query = Query(_OF_LEVEL[run.level], {"sites": [site["site"] for site in run.drawn_sites]})
        types = {row["site"]: row["type"] for row in fetch_once(build, query)}
    return [site | {"type": types.get(site["site"])} for site in run.drawn_sites]

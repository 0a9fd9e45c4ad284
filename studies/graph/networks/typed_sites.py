"""The types of a study's drawn sites. They are those of its build, so no study stores them."""

from studies.models import Study
from studies.tables.declaration import Query, Row
from studies.tables.reading import fetch_once
from studies.versions.access import Index

_OF_LEVEL = {
    "domain": "SELECT domain AS site, type FROM domains WHERE list_contains($sites, domain)",
    "host": "SELECT host AS site, type FROM hosts WHERE list_contains($sites, host)",
}


def typed_sites(index: Index, study: Study) -> list[Row]:
    """`type` is None if the build has no types."""
    types = {}
    if index.has_types and study.drawn_sites:
        query = Query(_OF_LEVEL[study.level], {"sites": [site["site"] for site in study.drawn_sites]})
        types = {row["site"]: row["type"] for row in fetch_once(index, query)}
    return [site | {"type": types.get(site["site"])} for site in study.drawn_sites]

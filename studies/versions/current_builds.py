"""The `Builds` that the kinds of dataset are handed."""

from typing import IO

from ingest.jobs.model import State
from ingest.kinds.builds import Arrival, Version
from ingest.models import Dataset
from ingest.recipes.connections import Connection
from ingest.recipes.dates import month_of_crawls
from ingest.recipes.relations import RANKS
from studies.builds.needs import page_fact
from studies.builds.reader import OpenBuild, readable_manifest
from studies.builds.recipe import stored_recipe
from studies.versions.schedule import current_build, is_awaiting_index

is_awaited = is_awaiting_index


def arrival(pack: IO[bytes], name: str, folder: str) -> Arrival:
    from studies.versions.unpacking import Unpacking  # which few processes need

    return Unpacking(pack, name, folder)


def is_whole(dataset: Dataset) -> bool:
    row = dataset.builds.filter(state=State.DONE).order_by("pk").last()
    if not (row and readable_manifest(row.folder)):
        return False
    return not OpenBuild.of_folder(row.folder).products.lost_files()


def date(dataset: Dataset) -> str | None:
    """That of its latest count, or else of the crawls that it is from."""
    row = dataset.builds.filter(state=State.DONE).order_by("pk").last()
    origin = manifest.provenance if row and (manifest := readable_manifest(row.folder)) else None
    return (origin and (origin.date or month_of_crawls(origin.source))) or month_of_crawls(dataset.crawl)


def number(dataset: Dataset) -> int | None:
    return row.number if (row := current_build(dataset)) else None


def open(dataset: Dataset) -> Version | None:
    if not (row := current_build(dataset)) or row.state != State.DONE:
        return None
    build = OpenBuild(dataset.name, row.number, row.folder)

    def define_hosts(connection: Connection) -> None:
        build.check_files()
        build.products.define(connection, ["hosts", "subsites", *build.products.queries.keys() & {"other_languages"}])

    recipe = stored_recipe(row.folder) if build.manifest.ranking else None
    ranks = recipe.tables[RANKS] if recipe else []
    has_types = build.has(page_fact("traits")) and build.holds(["site_types"])
    return Version(row.number, build.manifest, build.facts, has_types, define_hosts, ranks)

"""A whole dataset as a zip of Parquet files with a Frictionless descriptor."""

import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import IO

from explorer.exports.json_format import provenance
from explorer.exports.parquet_format import MEDIA_TYPE, parquet_writer
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.registry import TABLES
from studies.tables.basis import one_build
from studies.tables.declaration import Column, Unit
from studies.tables.description import describe_source
from studies.tables.selection import Selection

_FIELD_TYPES = {Unit.COUNT: "integer", Unit.PERCENT: "number", Unit.NUMBER: "number", Unit.FLAG: "boolean"}


def write_package(build: OpenBuild, target: IO[bytes]) -> None:
    build = replace(build, pinned=build.version is not None)  # so that its files are listed as they were
    # Studies and comparisons are left out: a package holds one build, and never changes.
    tables = [one for one in TABLES.values() if one.rests_on is one_build and one.name in build.manifest.columns]
    selections = []
    for table in tables:
        with suppress(NotInDataError):
            if (selection := Selection(table, build, {})).query:
                selections.append(selection)
    descriptor = json.dumps(_descriptor(build, selections), indent=2)

    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(zipfile.ZipInfo("datapackage.json"), descriptor)
        for selection in selections:
            with archive.open(zipfile.ZipInfo(f"{selection.table.name}.parquet"), "w", force_zip64=True) as file:
                parquet_writer(selection)(file)


def _descriptor(build: OpenBuild, selections: list[Selection]) -> dict[str, object]:
    return {
        "name": build.name.lower(),
        "title": f"Crawl Atlas dataset {build.name}",
        "description": describe_source(build),
        **({"version": f"{build.version}.0.0"} if build.version else {}),
        "sources": [{"title": build.manifest.provenance.source}],
        "provenance": provenance(build),
        "resources": [_resource(selection) for selection in selections],
    }


def _resource(selection: Selection) -> dict[str, object]:
    table = selection.table
    return {
        "name": table.name,
        "title": table.title,
        "description": table.description,
        "path": f"{table.name}.parquet",
        "format": "parquet",
        "mediatype": MEDIA_TYPE,
        "schema": {"fields": [_field(selection.build, column) for column in selection.columns]},
    }


def _field(build: OpenBuild, column: Column) -> dict[str, object]:
    kind = _FIELD_TYPES.get(column.unit, "string")
    field: dict[str, object] = {"name": column.name, "type": kind, "description": column.description}
    if kind == "integer" and (column.blank or not build.has(column.need)):
        # Frictionless reads Parquet through pandas, in which an empty whole number is NaN. It is said field by
        # field, since in text `nan` is a language.
        field["missingValues"] = ["", "nan"]
    return field

"""A version and its leading study as a zip of Parquet files with a Frictionless descriptor."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

from explorer.exports.json_format import provenance
from explorer.exports.parquet_format import MEDIA_TYPE, parquet_writer
from studies.builds.errors import NotInDataError
from studies.builds.reader import FoundRun, OpenBuild
from studies.builds.runs import read_finished_run
from studies.pages.citation import abstract, spdx_id
from studies.registry import TABLES
from studies.tables.basis import one_build
from studies.tables.declaration import AnyTable, Column, Unit
from studies.tables.selection import Selection

_FIELD_TYPES = {Unit.COUNT: "integer", Unit.PERCENT: "number", Unit.NUMBER: "number", Unit.FLAG: "boolean"}


def write_package(build: OpenBuild, target: IO[bytes]) -> None:
    build = replace(build, pinned=build.version is not None)  # so that its files are listed as they were
    study = build.find_run(finished[-1].number) if (finished := build.finished_runs()) else None
    selections = list(_selections(build, study))
    descriptor = json.dumps(_descriptor(build, study, selections), indent=2)

    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(zipfile.ZipInfo("datapackage.json"), descriptor)
        for selection in selections:
            with archive.open(zipfile.ZipInfo(f"{selection.table.name}.parquet"), "w", force_zip64=True) as file:
                parquet_writer(selection)(file)


def _selections(build: OpenBuild, study: FoundRun | None) -> Iterator[Selection]:
    """Comparisons are left out, since they rest on other builds too."""
    offered = [table for table in TABLES.values() if table.in_package]
    tables = [table for table in offered if table.rests_on is one_build and table.name in build.manifest.columns]
    for table in [*tables, *filter(_is_of_a_study, offered if study else [])]:
        with suppress(NotInDataError):
            if (selection := Selection(table, build, {"study": str(study.number)} if study else {})).query:
                yield selection


def _is_of_a_study(table: AnyTable) -> bool:
    return "study" in table.parameters.form_fields()


def _descriptor(build: OpenBuild, study: FoundRun | None, selections: list[Selection]) -> dict[str, object]:
    about = build.about
    properties = {
        "name": build.name.lower(),
        "id": about.doi_url,
        "title": about.title or f"Crawl Atlas dataset {build.name}",
        "description": abstract(build),
        "version": build.version and f"{build.version}.0.0",
        "contributors": [{"title": author, "role": "author"} for author in about.authors],
        "licenses": about.licence and [_licence(spdx_id(about) or about.licence)],
        "sources": [{"title": build.manifest.provenance.source}],
        "provenance": provenance(build),
        "study": study and _request(study),
        "resources": [_resource(selection, study) for selection in selections],
    }
    return {name: value for name, value in properties.items() if value}


def _licence(text: str) -> dict[str, str]:
    """Frictionless wants an address or an id, so a licence in words is only the title of one."""
    if re.fullmatch(r"https?://\S+", text):
        return {"path": text}
    return {"name": text} if re.fullmatch(r"[-A-Za-z0-9._]+", text) else {"name": "other", "title": text}


def _request(study: FoundRun) -> dict[str, object]:
    run = read_finished_run(study.folder)
    return {"number": study.number, "sizes": run.sizes, "repeats": run.repeats, "seed": run.seed, "level": run.level}


def _resource(selection: Selection, study: FoundRun | None) -> dict[str, object]:
    table = selection.table
    return {
        "name": table.name,
        "title": table.title,
        "description": table.description,
        **({"study": study.number} if study and _is_of_a_study(table) else {}),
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

"""A whole dataset as a zip of Parquet files with a Frictionless descriptor, made while it downloads."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from explorer.exports.json_format import provenance
from studies.comparison.tables import Comparing
from studies.crawl.description import describe_source
from studies.graph.parameters import OneStudy
from studies.index import Index, NotInDataError
from studies.registry import TABLES
from studies.tables.declaration import Unit
from studies.tables.selection import Selection

_FIELD_TYPES = {Unit.COUNT: "integer", Unit.PERCENT: "number", Unit.NUMBER: "number", Unit.FLAG: "boolean"}


class _Outbox(io.RawIOBase):
    """Holds what the zip file has written until it is sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def package_chunks(index: Index) -> Iterator[bytes]:
    index = replace(index, pinned=index.version is not None)  # so that its files are listed as they were
    # Studies and comparisons are left out: a package holds one build, and never changes.
    tables = [table for table in TABLES.values() if not issubclass(table.parameters, OneStudy | Comparing)]
    selections = []
    for table in tables:
        with suppress(NotInDataError):
            if (selection := Selection(table, index, {})).query:
                selections.append(selection)
    descriptor = json.dumps(_descriptor(index, selections), indent=2)

    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as archive:
        archive.writestr(zipfile.ZipInfo("datapackage.json"), descriptor)
        yield outbox.take()
        for selection in selections:
            schema = pa.schema({column.name: column.arrow_type for column in selection.table.columns})
            entry = zipfile.ZipInfo(f"{selection.table.name}.parquet")
            with (
                archive.open(entry, "w", force_zip64=True) as file,
                pq.ParquetWriter(file, schema, compression="zstd") as writer,
            ):
                for batch in selection.batches():
                    writer.write_batch(batch.cast(schema))
                    yield outbox.take()
    yield outbox.take()


def _descriptor(index: Index, selections: list[Selection]) -> dict[str, object]:
    return {
        "name": index.dataset.name.lower(),
        "title": f"Crawl Atlas dataset {index.dataset}",
        "description": describe_source(index),
        **({"version": f"{index.version}.0.0"} if index.version else {}),
        "sources": [{"title": index.manifest.provenance.source}],
        "provenance": provenance(index),
        "resources": [
            {
                "name": table.name,
                "title": table.title,
                "description": table.description,
                "path": f"{table.name}.parquet",
                "format": "parquet",
                "mediatype": "application/vnd.apache.parquet",
                "schema": {
                    "fields": [
                        {
                            "name": column.name,
                            "type": _FIELD_TYPES.get(column.unit, "string"),
                            "description": column.description,
                        }
                        for column in table.columns
                    ]
                },
            }
            for table in (selection.table for selection in selections)
        ],
    }

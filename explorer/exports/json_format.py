from collections.abc import Callable

import msgspec

from studies.tables.selection import Selection
from studies.versions.access import Index

DEFAULT_PAGE_ROWS = 1000
MAX_PAGE_ROWS = 10_000


def json_page(selection: Selection, page: int, per_page: int, page_url: Callable[[int], str]) -> bytes:
    table, index, total = selection.table, selection.index, selection.count()
    columns = [
        {
            "name": column.name,
            "unit": column.unit,
            "description": column.description,
            "in_this_data": selection.has(column),
        }
        for column in selection.columns
    ]
    return msgspec.json.encode(
        {
            "dataset": index.dataset.name,
            "version": index.version,
            "table": table.name,
            "description": selection.export_description,
            "parameters": selection.given | selection.basis.pins(),
            "provenance": provenance(index),
            "caveats": table.caveats(selection.basis, selection.parameters),
            "columns": columns,
            "total": total,
            "page": page,
            "next": page_url(page + 1) if page * per_page < total else None,
            "rows": selection.rows(per_page, (page - 1) * per_page),
        }
    )


def provenance(index: Index) -> dict[str, object] | None:
    if index.build is None:
        return None
    stated: dict[str, object] = msgspec.to_builtins(index.manifest.provenance)
    return stated | {
        "pages": index.facts.get("pages"),
        "provisional": index.build.provisional,
    }

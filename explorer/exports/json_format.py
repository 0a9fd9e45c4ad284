from collections.abc import Callable

import msgspec

from studies.builds.reader import OpenBuild
from studies.tables.selection import Selection

DEFAULT_PAGE_ROWS = 1000
MAX_PAGE_ROWS = 10_000


def json_page(selection: Selection, page: int, per_page: int, page_url: Callable[[int], str]) -> bytes:
    table, build, total = selection.table, selection.build, selection.count()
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
            "dataset": build.name,
            "version": build.version,
            "about": msgspec.structs.asdict(build.about),
            "table": table.name,
            "description": table.description,
            "parameters": selection.given | selection.basis.pins(),
            "provenance": provenance(build),
            "caveats": table.caveats(selection.basis, selection.parameters),
            "columns": columns,
            "total": total,
            "page": page,
            "next": page_url(page + 1) if page * per_page < total else None,
            "rows": selection.rows(per_page, (page - 1) * per_page),
        }
    )


def provenance(build: OpenBuild) -> dict[str, object] | None:
    if not build.exists:
        return None
    stated = msgspec.to_builtins(build.manifest.provenance)
    lists = stated.pop("lists", {})
    return {
        **stated,
        **lists,
        "pages": build.facts.get("pages"),
        "provisional": build.is_provisional,
    }

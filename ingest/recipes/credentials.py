"""Page tables of released formats kept user names and passwords in addresses, and so do the products made of them."""

from ingest.formats.hosts.urls import CREDENTIALS
from ingest.recipes.connections import Connection, literal

_ADDRESS_COLUMNS = ("url", "example", "page", "script")


def cleaned(connection: Connection, files: str) -> str:
    """A query for their rows without them. They go before any filter, which could find them."""
    changes = [f"{change} AS {column}" for column, change in _changes(connection, files).items()]
    return f"SELECT * REPLACE ({', '.join(changes)}) FROM {files}" if changes else f"FROM {files}"


def has_credentials(connection: Connection, files: str) -> bool:
    tests = " OR ".join(f"{change} <> {column}" for column, change in _changes(connection, files).items())
    return bool(tests and connection.execute(f"SELECT 1 FROM {files} WHERE {tests} LIMIT 1").fetchone())


def _changes(connection: Connection, files: str) -> dict[str, str]:
    """An expression for each column that may have some."""
    changes = {}
    for column, kind, *_ in connection.execute(f"DESCRIBE FROM {files}").fetchall():
        if column in _ADDRESS_COLUMNS and kind == "VARCHAR":
            changes[column] = _without(column)
        elif column in ("scripts", "deferred") and kind.startswith("STRUCT(src "):
            one = f"struct_update(one, src := {_without('one.src')}, url := {_without('one.url')})"
            changes[column] = f"list_transform({column}, lambda one: {one})"
        elif column == "revisit":
            changes[column] = f"if(revisit IS NULL, NULL, struct_update(revisit, url := {_without('revisit.url')}))"
    return changes


def _without(url: str) -> str:
    return rf"if(contains({url}, '@'), regexp_replace({url}, {literal(CREDENTIALS)}, '\1'), {url})"

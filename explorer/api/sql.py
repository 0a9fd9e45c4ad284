"""Running someone's own SQL, in a DuckDB of its own. It can read and write her files, so no URL may lead here."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from explorer.api.sql_tables import SqlTables
from ingest.errors import InputError
from ingest.recipes.connections import Connection
from studies.builds.reader import OpenBuild
from studies.tables import reading

Node = dict[str, Any]

_QUERIES = {"SELECT", "EXPLAIN", "MULTI"}  # DuckDB's types of statement. Any with a PIVOT in it is the last.
_CHANGE = re.compile(r"(copy|create|insert)\b", re.IGNORECASE)
_MISSING_TABLE = re.compile(r"Catalog Error: Table with name (.+) does not exist!")
_CATALOGUES = re.compile(r"(duckdb_(tables|views|columns)|sqlite_master)$|information_schema$", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_AGGREGATES = {"count", "count_star", "sum", "avg", "min", "max", "median"}


@contextmanager
def answering(build: OpenBuild, query: str) -> Iterator[duckdb.DuckDBPyRelation]:
    """The rows are to be read within the block."""
    with reading.connect_without_limits() as connection:
        connection.execute("SET python_enable_replacements = false; SET TimeZone = 'UTC'")
        connection.execute("SET preserve_insertion_order = true")
        try:
            with reading.until_abandoned(connection):
                yield _bound(connection, build, _one_query(connection, query))
        except (duckdb.Error, OSError) as error:  # Arrow's reader turns each of DuckDB's into an OSError
            if getattr(error, "errno", None):
                raise
            build.check_files()
            raise _refusal(error) from None


def _refusal(error: Exception, hint: str = "") -> InputError:
    """DuckDB may quote a value from the crawl, whose control characters a terminal would obey."""
    return InputError(f"The query cannot be run. {_CONTROL.sub(' ', str(error))}{hint}")


def _one_query(connection: Connection, query: str) -> str:
    if not isinstance(query, str) or "\0" in query or re.search("[\ud800-\udfff]", query):
        raise InputError("The query must be text.")
    try:
        statements = connection.extract_statements(query)
    except duckdb.ParserException as error:
        hint = "\nIn SQL, a table's name has _ for -." if 'near "-"' in str(error) else ""
        raise _refusal(error, hint) from None
    is_one_query = len(statements) == 1 and statements[0].type.name in _QUERIES
    if not is_one_query or _CHANGE.match(_after_comments(query)):
        raise InputError("Give one query, such as SELECT, FROM, PIVOT, DESCRIBE or SHOW TABLES.")
    return statements[0].query


def _after_comments(query: str) -> str:
    start = next(offset for offset, kind in duckdb.tokenize(query) if kind != duckdb.token_type.comment)
    return query.encode()[start:].decode()


def _bound(connection: Connection, build: OpenBuild, query: str) -> duckdb.DuckDBPyRelation:
    """DuckDB says which table it misses next, so a column or a step with a table's name sets nothing up."""
    tables, nodes = SqlTables(connection, build), _syntax(connection, query)
    if any(map(_lists_tables, nodes)):
        tables.outline(but=set(re.findall(r"\w+", query.lower())))
    in_order = {node["from_table"].get("table_name", "").lower() for node in nodes if _shows_order(node)}
    while True:
        try:
            return connection.sql(query)
        except duckdb.CatalogException as error:
            if not (missing := _MISSING_TABLE.match(str(error))) or missing[1].lower() in tables.defined:
                raise
        tables.define(name := missing[1].lower(), in_order=name in in_order)


def _syntax(connection: Connection, query: str) -> list[Node]:
    """Every node of a SELECT's tree. Other queries have none."""
    nodes: list[Node] = []

    def keep(node: Node) -> Node:
        nodes.append(node)
        return node

    ((tree,),) = connection.execute("SELECT json_serialize_sql(?, skip_null := true)", [query]).fetchall()
    json.loads(tree, object_hook=keep)
    return nodes


def _lists_tables(node: Node) -> bool:
    if node.get("type") == "SHOW_REF":
        return "query" not in node
    return any(_CATALOGUES.match(node.get(key, "")) for key in ("table_name", "schema_name", "function_name"))


def _shows_order(node: Node) -> bool:
    """Whether a SELECT passes its table's rows on as they come. DuckDB would sort them for any other too."""
    if node.get("type") != "SELECT_NODE":
        return False
    is_grouped = node["group_expressions"] or node["aggregate_handling"] != "STANDARD_HANDLING"
    is_totalled = any(
        one.get("function_name", "").lower() in _AGGREGATES and one["class"] == "FUNCTION"
        for one in node["select_list"]
    )
    is_reordered = any(one["type"] in ("ORDER_MODIFIER", "DISTINCT_MODIFIER") for one in node["modifiers"])
    return not (is_grouped or is_totalled or is_reordered)

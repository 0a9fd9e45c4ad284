"""A .sql file: a comment that says what a row is, `-- key: value` lines, and one SELECT."""

import json
import re
from collections.abc import Iterator, Mapping, Set
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from ingest.recipes.connections import literal
from studies.builds.products import SqlProduct

_STUDIES = Path(__file__).parents[1]
_INPUT = re.compile(r"\b(FROM|JOIN) [a-z_]+\.([a-z_]+)")
_SETTING = re.compile(r"([a-z]+): (.+)")

# What `-- counts: KEYS` stands for: the pages and the domains of the file's own rows, for each value of those columns.
_COUNTED = "SELECT {keys}, sum(pages) AS pages, count(DISTINCT domain) AS domains FROM (\n{rows}) GROUP BY {keys}"
_AS_COUNTED = {"split": "domain", "sums": "pages, domains", "order": "pages DESC"}

# What `-- parts: KEYS` stands for: the same for each top-level domain, in each language and in all, and then the sums.
_BY_PART = """
WITH by_language AS (
    SELECT {keys}, domain, language, sum(pages) AS pages FROM (\n{rows}) GROUP BY {keys}, domain, language
),
by_domain AS (
    SELECT {keys}, domain, language, pages FROM by_language
    UNION ALL
    SELECT {keys}, domain, '', sum(pages) FROM by_language GROUP BY {keys}, domain
)
SELECT language, split_part(domain, '.', -1) AS tld, {keys}, sum(pages) AS pages, count(*) AS domains
FROM by_domain GROUP BY language, tld, {keys}
"""
_OF_ALL_PARTS = (
    "SELECT {keys}, sum(pages) AS pages, sum(domains) AS domains FROM {parts} WHERE language = '' GROUP BY {keys}"
)


class SqlFile(NamedTuple):
    path: Path
    study: str
    comment: str
    settings: dict[str, str]
    sql: str

    @property
    def version(self) -> int:
        return int(self.settings["version"])

    def listed(self, key: str) -> tuple[str, ...]:
        return tuple(self.settings[key].split(", ")) if key in self.settings else ()


@cache
def product_files() -> list[SqlFile]:
    settings = {"version", "split", "sums", "order", "runs", "counts", "parts", "again", "shared"}
    files = [one for file in _sql_files("sql/**/*.sql", settings) for one in _with_parts(file)]
    repeated = [file for file in files if "again" in file.settings]
    names = {file.path.stem for file in files} | {f"{file.path.stem}_{file.settings['again']}" for file in repeated}
    return [*(_again(file, names) for file in repeated), *files]


def _with_parts(file: SqlFile) -> list[SqlFile]:
    """`-- parts: KEYS` makes a second product, NAME_by_part, of which the first is the sum."""
    if not (keys := file.settings.get("parts")):
        return [file]
    by_part = file._replace(
        path=file.path.with_stem(f"{file.path.stem}_by_part"),
        comment=f"{file.comment} It is counted by language and top-level domain.",
        settings=file.settings | _AS_COUNTED | {"order": "language, tld"},
        sql=_BY_PART.format(keys=keys, rows=file.sql),
    )
    whole = _OF_ALL_PARTS.format(keys=keys, parts=f"{file.study}.{by_part.path.stem}")
    return [by_part, file._replace(settings=file.settings | {"order": _AS_COUNTED["order"]}, sql=whole)]


def _again(file: SqlFile, names: Set[str]) -> SqlFile:
    """`-- again: WAY` makes a second product, NAME_WAY, which reads INPUT_WAY for each input that has such a twin."""
    way = file.settings["again"]
    return file._replace(
        path=file.path.with_stem(f"{file.path.stem}_{way}"),
        comment=f"{file.comment} It is counted {way.replace('_', ' ')}.",
        sql=_INPUT.sub(lambda read: f"{read[0]}_{way}" if f"{read[2]}_{way}" in names else read[0], file.sql),
    )


@cache
def product_versions() -> dict[str, int]:
    """Today's, by short name. A stand-in has its product's."""
    return {file.path.stem: file.version for file in product_files()}


@cache
def adapter_files() -> list[SqlFile]:
    return list(_sql_files("older/**/*.sql", {"version", "from"}))


@cache
def sql_products() -> list[SqlProduct]:
    """What each one reads is found in its SQL."""
    with duckdb.connect() as parser:
        return [_product(file, _nodes(parser, file)) for file in product_files()]


def _sql_files(pattern: str, keys: Set[str]) -> Iterator[SqlFile]:
    """The files that match in every study's folder. Those that lie deeper come last."""
    for path in sorted(_STUDIES.glob(f"*/{pattern}"), key=lambda path: (len(path.parts), path)):
        sql = path.read_text(encoding="utf-8")
        head = [line.removeprefix("--").strip() for line in takewhile(lambda line: line[:2] == "--", sql.splitlines())]
        comment = " ".join(takewhile(lambda line: not _SETTING.fullmatch(line), head))
        settings = {found[1]: found[2] for found in map(_SETTING.fullmatch, head) if found}
        if not comment or not settings.get("version", "").isdecimal() or settings.keys() - keys:
            allowed = ", ".join(sorted(keys))
            raise ValueError(f"{path.name} must start with a comment and `-- version: N`, and may set only {allowed}.")
        if "counts" in settings:
            sql, settings = _COUNTED.format(keys=settings["counts"], rows=sql), _AS_COUNTED | settings
        yield SqlFile(path, path.relative_to(_STUDIES).parts[0], comment, settings, sql)


def _product(file: SqlFile, nodes: list[dict[str, Any]]) -> SqlProduct:
    if file.settings.get("split", "domain") != "domain":
        raise ValueError(f"{file.path.name} can be split only by domain.")
    # A table with no study before its name is one of the query's own steps.
    tables = [node for node in nodes if node.get("type") == "BASE_TABLE" and node["schema_name"]]
    return SqlProduct(
        name=f"{file.study}.{file.path.stem}",
        version=file.version,
        row=file.comment,
        reads=tuple(sorted({f"{table['schema_name']}.{table['table_name']}" for table in tables})),
        split="split" in file.settings,
        sums=file.listed("sums"),
        order=file.settings.get("order") or file.settings.get("runs", ""),
        in_runs="runs" in file.settings,
        sql=file.sql,
        is_shared="shared" in file.settings,
    )


def _nodes(parser: duckdb.DuckDBPyConnection, file: SqlFile) -> list[dict[str, Any]]:
    """Every node of the query's syntax tree, and last its root."""
    nodes: list[dict[str, Any]] = []
    json.loads(parser.sql(f"SELECT json_serialize_sql({literal(file.sql)})").fetchall()[0][0], object_hook=nodes.append)
    if nodes[-1]["error"]:
        raise ValueError(f"{file.path.name}: {nodes[-1]['error_message']}")
    return nodes


def over_part_of_inputs(products: list[str], given: Mapping[str, str]) -> str:
    """Products' own SQL over the `given` parts of their inputs, so that a reader's filter cannot count in another way.

    It is a WITH clause, in which each product has its short name.
    """
    steps: dict[str, str] = {}

    def add(name: str) -> None:
        if name in given:
            steps.setdefault(name, f"{name} AS NOT MATERIALIZED ({given[name]})")
        elif name not in steps:
            for _, read in _INPUT.findall(sql := _sql_by_name()[name]):
                add(read)
            steps[name] = f"{name} AS (\n" + _INPUT.sub(r"\1 \2", sql) + "\n)"

    for name in products:
        add(name)
    return f"WITH {', '.join(steps.values())}"


@cache
def _sql_by_name() -> dict[str, str]:
    return {file.path.stem: file.sql for file in reversed(product_files())}  # stand-ins come last, and lose

"""The parameter `only`, which keeps those rows of any table that have given values."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from django import forms

from ingest.formats.hosts.urls import parse_url, site_of_typed
from ingest.formats.language.names import covers
from studies.builds.errors import NotInDataError, NotInVersionError
from studies.builds.reader import OpenBuild
from studies.tables.declaration import AnyTable, Column, Query, Unit, identifier
from studies.tables.fields import ending_of, has_controls, language_code, top_level_domain, verbatim_field
from studies.tables.filters import Condition, all_of
from studies.tables.parameters import Parameters, join_list, split_list
from studies.tables.reading import fetch_once

MOST_VALUES = 50
MOST_CHARACTERS = 10_000  # room for the longest URL that a table holds

Value = str | int | float | bool | None

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SQL_TYPES = {Unit.COUNT: "BIGINT", Unit.PERCENT: "DOUBLE", Unit.NUMBER: "DOUBLE", Unit.FLAG: "BOOLEAN"}


@dataclass(frozen=True)
class Only(Parameters):
    only: str = verbatim_field(
        "Only rows with",
        "Columns and their values, with commas between, such as language:German,language:Welsh. A host or domain that "
        "starts with a dot stands for all under it, as in host:.de.",
        MOST_CHARACTERS,
        placeholder="column:value",
    )


class Term(NamedTuple):
    column: str
    value: Value  # none for an empty cell


def write_only(pairs: Iterable[tuple[str, object]]) -> str:
    """From columns' names and cells as they are exported."""

    def spelled(value: object) -> str:
        return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    return join_list(f"{name}:{spelled(value)}" for name, value in pairs)


def meant_as_only(table: AnyTable, values: Mapping[str, str]) -> str:
    """What someone meant who took columns, or the end of a name, for parameters. Empty if they name none."""
    site = next((one.name for one in table.columns if one.name in ("host", "domain")), None)
    meant = []
    for name, text in values.items():
        for value in [] if has_controls(text) else split_list(text):
            if name in table.definitions:
                meant.append((name, value))
            elif site and name in ("domain", "suffix"):
                meant.append((site, f".{value.removeprefix('.')}"))
    return write_only(meant)


def read_only(values: Mapping[str, str], table: AnyTable, build: OpenBuild, columns: Sequence[Column]) -> list[Term]:
    """`columns` are those that the table has in this version."""
    items = split_list(Only.read(values, build).only) if values.get("only") else []
    try:
        if len(items) > MOST_VALUES:
            raise forms.ValidationError(f"It takes at most {MOST_VALUES} values.")
        return list(dict.fromkeys(_term(item, table, build, columns) for item in items))
    except forms.ValidationError as problem:
        raise Only.refusal("only", problem.messages[0]) from None


def _term(item: str, table: AnyTable, build: OpenBuild, columns: Sequence[Column]) -> Term:
    by_name = {column.name: column for column in columns}
    name, colon, text = (part.strip() for part in item.partition(":"))
    if named := [one for one in by_name if item.startswith(f"{one}:")]:  # a list's heading may hold a colon
        name = max(named, key=len)
        text = item.removeprefix(f"{name}:").strip()
    if not colon:
        raise forms.ValidationError(
            f"“{item[:40]}” is not a column, a colon and a value. Name the column again for each value, and write a "
            "comma within a value as \\,."
        )
    by_heading = {column.heading: column for column in columns}  # which is all that a page shows
    if (column := by_name.get(name) or by_heading.get(name)) is None:
        if name in table.definitions:
            raise NotInVersionError(f"The column {name} is not in this version, so it cannot choose rows.")
        raise forms.ValidationError(f"There is no column “{name[:40]}”. The columns are {', '.join(by_name)}.")
    if not build.has(column.need):  # no rows at all would read as a finding
        raise NotInDataError(f"The column {name} is not in this data, so it cannot choose rows.")
    return Term(column.name, _value(column, text) if text else None)


def _value(column: Column, text: str) -> Value:
    if column.unit == Unit.LANGUAGE:
        return language_code(text)
    if column.unit == Unit.FLAG:
        if text.lower() not in _FLAGS:
            raise _refusal(column, "true or false", text)
        return _FLAGS[text.lower()]
    if column.unit == Unit.COUNT:
        if not (whole := re.fullmatch(r"(-?[0-9]{1,18})(\.0*)?", text)):  # pandas adds .0 where a cell is empty
            raise _refusal(column, "whole numbers", text)
        return int(whole[1])
    if column.unit.is_numeric:
        if not re.fullmatch(r"-?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?", text) or math.isinf(float(text)):
            raise _refusal(column, "numbers", text)
        return float(text)
    return _text(column, text)


def _text(column: Column, text: str) -> str:
    if _is_an_ending(column, text):
        if not (ending := ending_of(text)):
            raise _refusal(column, "names with endings such as .de or .example.org", text)
        return f".{ending}"
    if column.holds_names_of("suffixes"):
        with suppress(forms.ValidationError):  # the data may hold one that has since been given up
            return top_level_domain(text)
    shown_as = {words: value for value, words in column.words.items()}
    return text if text in column.words else shown_as.get(text, text)


def _refusal(column: Column, expected: str, text: str) -> forms.ValidationError:
    return forms.ValidationError(f"The column {column.name} holds {expected}, which “{text[:40]}” is not.")


def _is_an_ending(column: Column, value: Value) -> bool:
    """Such as `.de` or `.example.org`, which stands for that name and all under it. No name starts with a dot."""
    return column.holds_names_of("domain", "script-host") and str(value).startswith(".")


def keep(rows: Query, terms: Sequence[Term], table: AnyTable, build: OpenBuild) -> Query:
    """Those that have, in each column that is named, one of the values given for it."""
    if not terms:
        return rows
    condition = all_of(
        _has_one_of(column, place, values, rows, build)
        for place, column in enumerate(table.columns)
        if (values := [term.value for term in terms if term.column == column.name])
    )
    return replace(
        rows,
        sql=f"FROM ({rows.sql}) WHERE {condition.sql}",
        arguments={**rows.arguments, **condition.arguments},
        follows=None,
    )


def _has_one_of(column: Column, place: int, values: list[Value], rows: Query, build: OpenBuild) -> Condition:
    sql_type = _SQL_TYPES.get(column.unit, "VARCHAR")
    cell = f"{identifier(column.name)}::{sql_type}"
    stated: list[Value] = [value for value in values if value is not None]
    arguments: dict[str, Value] = {}

    def bound(value: Value) -> str:
        arguments[name := f"kept_{place}_{len(arguments)}"] = value
        return f"${name}"

    tests = [f"ends_with('.' || {cell}, {bound(one)})" for one in stated if _is_an_ending(column, one)]
    stated = [one for one in stated if not _is_an_ending(column, one)]
    if column.unit == Unit.LANGUAGE:
        stated += _covered(list(map(str, stated)), cell, rows, build)
        tests += [f"starts_with({cell}, {bound(f'{code}-')})" for code in stated]
    if column.holds_names_of("domain"):
        stated += [site.host for text in stated if (site := site_of_typed(str(text))) and site.host != text]
    if stated:
        spelled = "lower({})".format if column.holds_names_of("library", "owner", "script-host") else str
        tests.append(f"{spelled(cell)} IN ({', '.join(spelled(bound(one)) for one in stated)})")
    if None in values:
        tests.append(f"coalesce({cell}, '') = ''" if sql_type == "VARCHAR" else f"{cell} IS NULL")
    elif column.on_site:
        sites = ", ".join(map(bound, _sites_above(stated))) or "NULL"
        return Condition(f'({" OR ".join(tests)}) AND "{column.on_site}" IN ({sites})', arguments)
    return Condition(" OR ".join(tests), arguments)


def _sites_above(addresses: list[Value]) -> list[str]:
    """Every ending of their hosts, since the list of suffixes may have changed since the version was made."""
    hosts = [url.hostname.removesuffix(".").split(".") for one in addresses if (url := parse_url(str(one)))]
    return sorted({".".join(labels[start:]) for labels in hosts for start in range(len(labels))})


def _covered(codes: list[str], cell: str, rows: Query, build: OpenBuild) -> list[str]:
    """What a script or a region covers does not always start with its code, so it is looked for among the rows."""
    if not (qualified := [code for code in codes if "-" in code]):
        return []
    sql = f"SELECT DISTINCT {cell} AS code FROM ({rows.sql}) WHERE contains({cell}, '-')"
    found = sorted(row["code"] for row in fetch_once(build, replace(rows, sql=sql, follows=None)))
    return [code for code in found if any(covers(asked, code) for asked in qualified)]

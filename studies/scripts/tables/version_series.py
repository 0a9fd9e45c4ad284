"""Versions in series, such as 3.x. A site may load several of one series, so their counts cannot be added up."""

import re
from dataclasses import dataclass

from django import forms

from studies.builds.reader import OpenBuild
from studies.scripts.tables.parameters import OneLibrary
from studies.tables.declaration import Query
from studies.tables.fields import choice_field, text_field
from studies.tables.filters import Condition, equal_to_given
from studies.tables.reading import fetch_once

# As the product library_versions, with each version's major series in its place.
BY_MAJOR = """(
    SELECT library, version, sum(pages)::BIGINT AS pages, count(DISTINCT domain) AS domains
    FROM (
        SELECT DISTINCT library, split_part(version, '.', 1) || '.x' AS version, layout, domain, pages
        FROM loads WHERE library IS NOT NULL
    )
    GROUP BY library, version
)"""

_ANY = ".x"
_TYPED = re.compile(r"v?(?:([0-9]+(?:\.[0-9]+)?)(?:\.[x*]){0,2}|([0-9]+\.[0-9]+[\w.+-]*))", re.ASCII)


@dataclass(frozen=True)
class VersionFilters(OneLibrary):
    major: str = choice_field(
        "Versions", "With 1, a row is a major series such as 3.x.", [("0", "As stated"), ("1", "By major series")]
    )


def _typed(_: OpenBuild, text: str) -> str:
    if found := _TYPED.fullmatch(text.lower()):
        return found[2] or found[1] + _ANY
    if text:
        raise forms.ValidationError("It must be a series such as 3.x, or a version such as 3.6.0.")
    return ""


def series_field() -> str:
    help_text = "Only this series of the library, such as 3 or 3.x, or this one version, such as 3.6.0."
    return text_field("Library version", help_text, 100, check=_typed)


def meant_version(build: OpenBuild, library: str, typed: str) -> str:
    """v1.12.4 is 1.12.4, and 1.12 is the series 1.12.x, unless a page states just what was typed."""
    if not (found := _TYPED.fullmatch(typed.lower())) or (meant := found[2] or found[1] + _ANY) == typed:
        return typed
    stated = equal_to_given(library=library, version=typed.lower().removeprefix("v")).applied_to("library_versions")
    rows = fetch_once(build, Query(f"SELECT version {stated.sql} LIMIT 1", stated.arguments))
    return str(rows[0]["version"]) if rows else meant


def is_series(version: str) -> bool:
    return version.endswith(_ANY)


def of_version(version: str) -> Condition:
    """One version, or all of a series."""
    test = "starts_with(version || '.', $version)" if is_series(version) else "version = $version"
    return Condition(test, {"version": version.removesuffix("x") if is_series(version) else version})

"""Choosing libraries and files by name, in any letter case."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

from django import forms

from studies.builds.reader import OpenBuild
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.near_matches import library_hint
from studies.tables.declaration import Query
from studies.tables.fields import Names, host_field, list_field, text_field
from studies.tables.formatting import sentences
from studies.tables.parameters import Parameters
from studies.tables.reading import fetch_once

MAX_TERMS = 30
COMMON_NAMES = 63  # one bit each in the signed 64-bit masks of name_sets
TOP_FILES = 100  # whose pairs are stored; a search finds the companions of any other

# The label and the help of each field that libraries and files both have.
_AMONG = "Heat map of", "Only pairs among these names, with commas."
_HAVING = "With all of", "Names, with commas, that a page must load."
_LACKING = "And none of", "Names, with commas, that a page must not load."


class Items(NamedTuple):
    """One of the two things that pages load, and the product that counts it."""

    column: str  # and its `kind` in the products that hold both
    counts: str
    naming: tuple[str, ...]  # the products against which typed names are checked
    names: Names


LIBRARIES = Items("library", "libraries", ("libraries", "known_libraries"), Names.LIBRARIES)
FILES = Items("file", "script_files", ("script_files",), Names.FILES)


def _stored_names(items: Items, build: OpenBuild, typed: tuple[str, ...]) -> tuple[str, ...]:
    """Each name as the index spells it. A misspelled library is refused: leaving it out would exclude nothing."""
    if len(typed) > MAX_TERMS:
        raise forms.ValidationError(f"It takes at most {MAX_TERMS} names.")
    wanted = tuple(name.lower() for name in typed)
    if items == FILES or not wanted:
        return wanted
    known = fetch_once(build, Query("SELECT library FROM known_libraries ORDER BY library"))
    spelling = {row["library"].lower(): row["library"] for row in known}
    if unknown := [name for name in wanted if name not in spelling]:
        hint = library_hint(unknown[0], spelling)
        raise forms.ValidationError(sentences(f"No rule and no page knows a library named “{unknown[0]}”.", hint))
    return tuple(spelling[name] for name in wanted)


def most_used(build: OpenBuild, items: Items, count: int) -> list[str]:
    query = Query(f"SELECT {items.column} AS name FROM {items.counts} ORDER BY pages DESC, name LIMIT {count:d}")
    return [row["name"] for row in fetch_once(build, query)]


def _stored_library(build: OpenBuild, typed: str) -> str:
    return typed and _stored_names(LIBRARIES, build, (typed,))[0]


def _paired_files(build: OpenBuild, typed: tuple[str, ...]) -> tuple[str, ...]:
    """No rows for a rarer file would read as "it runs with nothing"."""
    names = _stored_names(FILES, build, typed)
    if rare := names and set(names) - set(most_used(build, FILES, TOP_FILES)):
        raise forms.ValidationError(
            f"Pairs are kept for the {TOP_FILES} most used files, and {min(rare)} is not one. A search covers all."
        )
    return names


def _paired_file(build: OpenBuild, typed: str) -> str:
    return typed and _paired_files(build, (typed,))[0]


def _names_field(items: Items, label: str, help_text: str) -> tuple[str, ...]:
    return list_field(label, help_text, check=partial(_stored_names, items), names=items.names)


def library_field(help_text: str) -> str:
    return text_field("Library", help_text, check=_stored_library, names=Names.LIBRARIES)


@dataclass(frozen=True)
class OneLibrary(Parameters):
    library: str = library_field("Only this library, in any letter case.")


@dataclass(frozen=True)
class LibraryPairs(OneLibrary):
    items: ClassVar[Items] = LIBRARIES

    among: tuple[str, ...] = _names_field(LIBRARIES, *_AMONG)

    @property
    def first(self) -> str:
        return self.library


@dataclass(frozen=True)
class FilePairs(Parameters):
    items: ClassVar[Items] = FILES

    file: str = text_field("File", "Only this file, in any letter case.", check=_paired_file, names=Names.FILES)
    among: tuple[str, ...] = list_field(*_AMONG, check=_paired_files, names=Names.FILES)

    @property
    def first(self) -> str:
        return self.file


Pairs = LibraryPairs | FilePairs


@dataclass(frozen=True)
class Combination(PageChoice):
    foremost = ("having", "lacking")
    items: ClassVar[Items]

    having: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()

    def in_words(self) -> str:
        having, lacking = " and ".join(self.having), " or ".join(self.lacking)
        return (having or f"any {self.items.column}") + (f" but not {lacking}" if lacking else "")


@dataclass(frozen=True)
class LibraryCombination(Combination):
    items = LIBRARIES

    having: tuple[str, ...] = _names_field(LIBRARIES, *_HAVING)
    lacking: tuple[str, ...] = _names_field(LIBRARIES, *_LACKING)


@dataclass(frozen=True)
class FileCombination(Combination):
    items = FILES

    having: tuple[str, ...] = _names_field(FILES, *_HAVING)
    lacking: tuple[str, ...] = _names_field(FILES, *_LACKING)


@dataclass(frozen=True)
class ScriptHost(Parameters):
    host: str = host_field("Script host", "Only this host and those under it.")

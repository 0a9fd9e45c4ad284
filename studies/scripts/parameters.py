"""Choosing libraries and files by name, in any letter case."""

from typing import NamedTuple

from django import forms

from studies.index import Index
from studies.tables.declaration import Query
from studies.tables.filters import Search
from studies.tables.parameters import HostField, Parameters, split_list, text_field
from studies.tables.reading import fetch

MAX_TERMS = 30


class Items(NamedTuple):
    """One of the two things that pages load, and the index file that counts it."""

    column: str
    counts: str


LIBRARIES = Items("library", "libraries")
FILES = Items("file", "script_files")


def stored_names(index: Index, items: Items, typed: list[str]) -> list[str]:
    """Each name as the index spells it. One that no page loads stays as typed, and matches nothing."""
    if len(typed) > MAX_TERMS:
        raise forms.ValidationError(f"It takes at most {MAX_TERMS} names.")
    if items == FILES or not typed:
        return [name.lower() for name in typed]
    query = Query(
        "SELECT library FROM libraries WHERE list_contains($names, lower(library))",
        {"names": [name.lower() for name in typed]},
    )
    spelling = {row["library"].lower(): row["library"] for row in fetch(index, query)}
    return [spelling.get(name.lower(), name) for name in typed]


class ScriptParameters(Parameters):
    def caveats(self) -> list[str]:
        pages, domains = self.index.facts["pages"], self.index.facts["crawled_domains"]
        return [
            f"Lower bounds from static HTML, out of {pages:,} pages on {domains:,} domains: "
            "bundled and injected scripts are not seen."
        ]


class ScriptSearch(ScriptParameters, Search):
    pass


class OneLibrary(ScriptParameters):
    library = text_field("Library", "Only this library, in any letter case.")

    def clean_library(self) -> str:
        return self.get("library") and stored_names(self.index, LIBRARIES, [self.get("library")])[0]


class OneFile(ScriptParameters):
    file = text_field("File", "Only this file, in any letter case.")

    def clean_file(self) -> str:
        return str(self.get("file")).lower()


class LibraryCombination(ScriptParameters):
    items = LIBRARIES

    having = text_field("With all of", "Names, with commas, that a page must load.", 2000)
    lacking = text_field("And none of", "Names, with commas, that a page must not load.", 2000)

    def clean_having(self) -> list[str]:
        return stored_names(self.index, self.items, split_list(self.get("having")))

    def clean_lacking(self) -> list[str]:
        return stored_names(self.index, self.items, split_list(self.get("lacking")))

    def in_words(self) -> str:
        having, lacking = " and ".join(self.get("having")), " or ".join(self.get("lacking"))
        return (having or f"any {self.items.column}") + (f" but not {lacking}" if lacking else "")


class FileCombination(LibraryCombination):
    items = FILES


class ScriptHost(ScriptParameters):
    host = HostField(label="Script host", help_text="Only this host and those under it.", required=False)

"""Choosing libraries and files by name, in any letter case."""

from difflib import get_close_matches
from typing import NamedTuple

from django import forms

from studies.index.versions import Index
from studies.scripts.sets import TOP_FILES
from studies.tables.declaration import Query
from studies.tables.filters import Search
from studies.tables.parameters import HostField, Parameters, split_list, text_field
from studies.tables.reading import fetch

MAX_TERMS = 30


class Items(NamedTuple):
    """One of the two things that pages load, and the product that counts it."""

    column: str  # and its `kind` in the products that hold both
    counts: str
    naming: tuple[str, ...]  # the products against which typed names are checked


LIBRARIES = Items("library", "libraries", ("libraries", "known_libraries"))
FILES = Items("file", "script_files", ("script_files",))


def stored_names(index: Index, items: Items, typed: list[str]) -> list[str]:
    """Each name as the index spells it. A misspelled library is refused: leaving it out would exclude nothing."""
    if len(typed) > MAX_TERMS:
        raise forms.ValidationError(f"It takes at most {MAX_TERMS} names.")
    wanted = [name.lower() for name in typed]
    if items == FILES or not wanted:
        return wanted
    known = fetch(index, Query("SELECT library FROM known_libraries ORDER BY library"))
    spelling = {row["library"].lower(): row["library"] for row in known}
    if unknown := [name for name in wanted if name not in spelling]:
        guesses = [f" Did you mean {spelling[close]}?" for close in get_close_matches(unknown[0], spelling, n=1)]
        raise forms.ValidationError(f"No rule and no page knows a library named “{unknown[0]}”.{''.join(guesses)}")
    return [spelling[name] for name in wanted]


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


class LibraryPairs(OneLibrary):
    among = text_field("Heat map of", "Only pairs among these names, with commas.", 2000)

    def clean_among(self) -> list[str]:
        return stored_names(self.index, LIBRARIES, split_list(self.get("among")))


class FilePairs(ScriptParameters):
    file = text_field("File", "Only this file, in any letter case.")
    among = text_field("Heat map of", "Only pairs among these names, with commas.", 2000)

    def clean_file(self) -> str:
        return self.get("file") and self._paired([self.get("file")])[0]

    def clean_among(self) -> list[str]:
        return self._paired(split_list(self.get("among")))

    def _paired(self, typed: list[str]) -> list[str]:
        """No rows for a rarer file would read as "it runs with nothing"."""
        names = stored_names(self.index, FILES, typed)
        if rare := names and set(names) - set(most_used(self.index, FILES, TOP_FILES)):
            raise forms.ValidationError(
                f"Pairs are kept for the {TOP_FILES} most used files, and {min(rare)} is not one. A search covers all."
            )
        return names


def most_used(index: Index, items: Items, count: int) -> list[str]:
    query = Query(f"SELECT {items.column} AS name FROM {items.counts} ORDER BY pages DESC, name LIMIT {count:d}")
    return [row["name"] for row in fetch(index, query)]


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

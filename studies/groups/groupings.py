"""What sites can be grouped by: what we know of each, or a column of the list."""

from collections.abc import Callable
from itertools import compress, pairwise
from typing import NamedTuple

from django import forms
from django.utils.text import Truncator

from ingest.formats.language.codes import language_name
from ingest.formats.language.names import code_of
from ingest.formats.type_names import UNKNOWN, type_in_words
from studies.builds.needs import Need
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_TEXT, HAS_TRAITS, HAS_WEB_RANKS
from studies.tables.declaration import Query
from studies.tables.parameters import ParameterError, parameter
from studies.tables.reading import fetch_once

BLANK = "(blank)"  # the group of an empty cell, as spreadsheets name it

_LONGEST_QUOTE = 100  # characters; a cell may be a long remark

# What was not measured of an unread site is null.
ALL_SITES = "(FROM read_sites UNION ALL BY NAME SELECT *, 0 AS pages FROM unread_sites)"

_LAST_RANKS = (10**3, 10**4, 10**5, 10**6)
_REST = "the rest"
_BAND = "CASE " + "".join(f"WHEN rank <= {last} THEN 'top {last:,}' " for last in _LAST_RANKS) + f"ELSE '{_REST}' END"
_BANDS = {  # as files name them, and as pages do
    **{f"top {last:,}": f"ranks {before + 1:,} to {last:,}" for before, last in pairwise((0, *_LAST_RANKS))},
    _REST: _REST,
}


class Grouping(NamedTuple):
    name: str  # as `by` takes it
    label: str  # within a sentence
    sql: str  # a site's group, over `ALL_SITES`
    in_words: Callable[[str], str] = str
    need: Need | None = None
    is_listed: bool = False  # so its label and its groups are someone's own words
    scale: tuple[str, ...] = ()  # its groups, if they have an order of their own

    @property
    def is_of_pages(self) -> bool:
        """If so, a site that was not read is in no group."""
        return self in (LANGUAGE, TYPE)

    @property
    def unknown(self) -> str | None:
        """The group of those that belong to none."""
        return UNKNOWN if self.is_of_pages else None

    def place(self, group: str | None) -> int:
        return self.scale.index(group) if group in self.scale else 0

    def named(self, group: str | None) -> str:
        return BLANK if group is None else self.in_words(group)

    def stored(self, typed: str) -> str:
        """The group that a reader means, by its name on a page or in a file."""
        if self == RANK:
            return _band_named(typed)
        if self != LANGUAGE:
            return typed.removeprefix(".") if self == SUFFIX else typed
        if not (code := code_of(typed)):
            raise ParameterError("Group: It must be a language, such as German or de.")
        return code

    def quoted(self, words: str) -> str:
        """For a sentence, in which someone's words must not pass for ours."""
        return f"“{Truncator(words).chars(_LONGEST_QUOTE)}”" if self.is_listed else words


LANGUAGE = Grouping("language", "language", "language", language_name, HAS_TEXT)
SUFFIX = Grouping("suffix", "suffix", "suffix", ".{}".format)
TYPE = Grouping("type", "estimated type", "type", type_in_words, HAS_TRAITS)
RANK = Grouping("rank", "rank", _BAND, lambda band: _BANDS.get(band, band), HAS_WEB_RANKS, scale=tuple(_BANDS))


def _band_named(typed: str) -> str:
    for band, in_words in _BANDS.items():
        if _plain(typed.replace(",", "")) in (_plain(name.replace(",", "")) for name in (band, in_words)):
            return band
    raise ParameterError(f"Group: It must be one of {'; '.join(_BANDS)}.")


def groupings(build: OpenBuild) -> list[Grouping]:
    listed = [
        Grouping(heading, heading, f"if(lower(cells[{place}]) = '{BLANK}', NULL, cells[{place}])", is_listed=True)
        for place, heading in enumerate(build.manifest.headings, 1)
    ]
    return [*listed, LANGUAGE, SUFFIX, TYPE, RANK]


def grouping_of(build: OpenBuild, by: str) -> Grouping:
    """`by` is as its field gives it."""
    return next(one for one in groupings(build) if one.name == by) if by else _most_telling(build)


def _most_telling(build: OpenBuild) -> Grouping:
    """The first column of the list that makes groups, as one of names does not."""
    if listed := [one for one in groupings(build) if one.is_listed]:
        counts = ", ".join(f"count(DISTINCT {one.sql}) BETWEEN 2 AND count({one.sql}) / 2" for one in listed)
        (row,) = fetch_once(build, Query(f"SELECT [{counts}] AS tells FROM {ALL_SITES}"))
        if telling := list(compress(listed, row["tells"])):
            return telling[0]
    return LANGUAGE if build.has(HAS_TEXT) and not build.manifest.chosen_language else SUFFIX


def _as_spelled(build: OpenBuild, typed: str) -> str:
    if not typed:
        return ""
    known = groupings(build)
    if not (meant := next((one for one in known if _plain(one.name) == _plain(typed)), None)):
        raise forms.ValidationError(f"It must be one of {', '.join(one.quoted(one.name) for one in known)}.")
    build.require(meant.need)
    return meant.name


def _plain(name: str) -> list[str]:
    return name.casefold().split()


def _offers(build: OpenBuild) -> list[tuple[str, str]]:
    possible = [_most_telling(build), *(one for one in groupings(build) if build.has(one.need))]
    return list({one.name: one.label if one.is_listed else one.label.capitalize() for one in possible}.items())


def grouping_field() -> str:
    help_text = (
        "What makes a group: language, suffix, type, rank or a column of the list, in any letter case. By default, the "
        "first column of the list that makes groups, or else language."
    )
    return parameter(forms.CharField(label="Group by", help_text=help_text, max_length=500), "", _as_spelled, _offers)

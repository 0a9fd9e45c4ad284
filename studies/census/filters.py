"""What a reader may choose of a census."""

from collections.abc import Sequence
from dataclasses import dataclass

from django import forms

from ingest.formats.criteria import is_under
from ingest.formats.hosts.urls import site_of_name, suffix_name
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.census.needs import why_no_share
from studies.languages.filters import OnePairFilters, Tie
from studies.languages.pair_charts import ChordOptions
from studies.tables.declaration import Subject
from studies.tables.fields import choice_field, host_suffix_field, integer_field, language_field, language_list_field
from studies.tables.filters import Condition
from studies.tables.parameters import Parameters

_SHARING = Tie(
    counted_as={"domain_share": "shared domain"},
    roles=("first", "second"),
    between="with",
    involving="with",
    chord_title="Which {nouns} share their sites",
    ribbon="A ribbon joins two languages on the same sites, and its width is {width}.",
    matrix_title="The matrix of shared sites",
    cell="A cell is the share of the row's domains that also publish in the column's language, in percent, at least.",
    is_mutual=True,
)


def domain_of_suffix(suffix: str) -> str:
    """The one domain that it lies in. Empty if many share it."""
    site = site_of_name(suffix) if suffix else None
    return site.domain if site and is_under(suffix, site.domain) else ""


def _check_suffix(_: OpenBuild, suffix: str) -> str:
    if domain := domain_of_suffix(suffix):
        raise forms.ValidationError(
            f"{domain} is a single domain. Give an ending that many share, such as .{domain.partition('.')[2]}."
        )
    return suffix


@dataclass(frozen=True)
class Under(Parameters):
    suffix: str = host_suffix_field(
        "Suffix", "Only domains that end in this, such as .ua or .gov.uk. Shares are then of those.", _check_suffix
    )

    @property
    def under_suffix(self) -> Condition:
        if not self.suffix:
            return Condition()
        return Condition("suffix = $suffix OR ends_with(suffix, '.' || $suffix)", {"suffix": self.suffix})

    @property
    def where(self) -> str:
        """To follow a noun."""
        return f" under {suffix_name(self.suffix)}" if self.suffix else ""


@dataclass(frozen=True)
class OfLanguage(Under):
    language: str = language_field("Language", "Only this language.")


@dataclass(frozen=True)
class DomainFilters(OfLanguage):
    foremost = ("language", "also", "suffix")

    also: str = language_field("Also in", "Only domains that publish in this language too.")
    apart: str = choice_field(
        "Domains",
        "With 1, those that have so many languages that they are counted apart.",
        [("0", "The usual ones"), ("1", "Those counted apart")],
    )

    def __post_init__(self) -> None:
        if self.also and self.apart == "1":
            raise self.refusal("also", "Domains that are counted apart are in no pair of languages.")


@dataclass(frozen=True)
class SharedFilters(Under, OnePairFilters):
    """Those of language pairs, so that one address serves both."""

    foremost = ("suffix", "focus", "exclude")
    product, tie = "shared_sites", _SHARING

    measure: str = choice_field("Measure", "Shares are always of domains.", [("domain_share", "Share of domains")])
    min_count: int = integer_field("Minimum count", "Here this too is the least number of shared domains.", 0)
    min_domains: int = integer_field("Minimum domains", "The least number of shared domains.", 0)
    same: str = choice_field(
        "Same language", "It changes nothing, since a pair has two languages.", [("1", "Shown"), ("0", "Hidden")]
    )
    exclude: tuple[str, ...] = language_list_field("Pairs without", "Languages, with commas, to leave out of pairs.")
    focus: str = language_field("Pairs with", "Only pairs that have this language.")

    @property
    def unit(self) -> str:
        return ""

    def subject_of(self, *codes: str) -> Subject:
        return ("published" if len(codes) == 1 else "shared", *codes)

    def covered(self, build: OpenBuild, asked: Sequence[str]) -> list[str]:
        return list(asked)


@dataclass(frozen=True)
class DrawnFilters(SharedFilters):
    """A chart has only the pairs that have a share."""

    def condition(self, build: OpenBuild) -> Condition:
        if reason := why_no_share(build, self.source):
            raise NotInDataError(reason)
        return super().condition(build) & Condition("domain_share IS NOT NULL")


@dataclass(frozen=True)
class SharedChordOptions(DrawnFilters, ChordOptions):
    direction: str = choice_field(
        "View",
        "Whose colour a ribbon takes: that of the language where it starts, or where it ends.",
        [("outgoing", "Outgoing"), ("incoming", "Incoming")],
    )

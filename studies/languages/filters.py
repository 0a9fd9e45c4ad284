"""The filters that every view of language pairs shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from django import forms

from ingest.formats.language.codes import language_name
from ingest.formats.language.names import covers
from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.languages.families import by_family
from studies.languages.linking import Way, linking_field, settled
from studies.tables.declaration import Query, Subject
from studies.tables.fields import choice_field, integer_field, language_field, language_list_field, percent_field
from studies.tables.filters import Condition, all_of
from studies.tables.formatting import PAIRS_SHOWN, counted, listed
from studies.tables.parameters import Parameters
from studies.tables.reading import fetch_once

# Each measure's share column, and the count behind it.
COUNT_OF = {"pair_share": "pairs", "domain_share": "domains"}
COUNTED_AS = {"pair_share": "link", "domain_share": "linking domain"}
COUNT_NAMES = {"pair_share": "links", "domain_share": "domains"}


class Tie(NamedTuple):
    """What joins the two ends of a pair, in the words of charts. By default it is links."""

    counted_as: Mapping[str, str] = COUNTED_AS
    roles: tuple[str, str] = ("linking", "linked")  # of the source and the target
    between: str = "to"
    involving: str = "to or from"
    chord_title: str = "Which {nouns} link to which"
    ribbon: str = "A ribbon points where links go, and its width is {width}."
    matrix_title: str = "The matrix of {noun} links"
    cell: str = "Rows link to columns, and a cell is {share}, in percent."
    is_mutual: bool = False  # a pair has the same count in both directions


def _refuse_without_domains(build: OpenBuild) -> None:
    if not build.has(HAS_LINKS):
        raise forms.ValidationError("Domains are not in this data, which has counts of pairs only.")


def _check_measure(build: OpenBuild, measure: str) -> str:
    if measure == "domain_share":
        _refuse_without_domains(build)
    return measure


def _check_min_domains(build: OpenBuild, least: int) -> int:
    if least:
        _refuse_without_domains(build)
    return least


@dataclass(frozen=True)
class OfPairs(Parameters):
    """What the pairs are pairs of: languages, unless a subclass says otherwise."""

    noun: ClassVar[str] = "language"
    nouns: ClassVar[str] = "languages"
    product: ClassVar[str] = "language_pairs"
    linked_sites: ClassVar[str] = "sites of known language"  # whose links are a share's denominator
    linked_hosts: ClassVar[str] = "two hosts of known language"
    tie: ClassVar[Tie] = Tie()

    @property
    def way(self) -> Way:
        return Way.HOSTS

    @property
    def unit(self) -> str:
        """A sentence on what counts as one."""
        return self.way.unit

    @property
    def where(self) -> str:
        """To end a title, if only a part of the data is counted."""
        return ""

    def name_of(self, code: str) -> str:
        return language_name(code)

    def short_name_of(self, code: str) -> str:
        language, _, region = code.partition("-")
        return f"{language_name(language)} ({region})" if region else language_name(code)

    def grouped(self, codes: Sequence[str]) -> dict[str, list[str]]:
        """As a matrix orders them."""
        return by_family(codes)

    def subject_of(self, *codes: str) -> Subject:
        return ("language" if len(codes) == 1 else "pair", *codes)

    def covered(self, build: OpenBuild, asked: Sequence[str]) -> list[str]:
        """The dataset's codes that any of these stands for."""
        codes = [row["language"] for row in fetch_once(build, Query("SELECT language FROM languages ORDER BY ALL"))]
        return [code for code in codes if any(covers(language, code) for language in asked)]

    def conditions(self, build: OpenBuild) -> dict[str, Condition]:
        """The filters in use, by parameter."""
        return {}

    def condition(self, build: OpenBuild) -> Condition:
        return all_of(self.conditions(build).values())


@dataclass(frozen=True)
class Ends(OfPairs):
    source: str = language_field("From", "Only pairs from this language.")
    target: str = language_field("To", "Only pairs to this language.")

    def ends(self) -> dict[str, str]:
        """Those in use."""
        return {end: code for end, code in {"source": self.source, "target": self.target}.items() if code}

    def end_conditions(self, build: OpenBuild, column: str = "{}") -> dict[str, Condition]:
        """`column` holds an end's code, with {} for the end."""
        return {
            end: Condition(
                f"list_contains(${end}::VARCHAR[], {column.format(end)})", {end: self.covered(build, [code])}
            )
            for end, code in self.ends().items()
        }

    def conditions(self, build: OpenBuild) -> dict[str, Condition]:
        return self.end_conditions(build) | super().conditions(build)


@dataclass(frozen=True)
class PairFilters(OfPairs):
    foremost = ("min_share", "focus", "exclude")

    measure: str = choice_field(
        "Measure",
        "Whether shares and minimums count links or linking domains.",
        [("pair_share", "Share of links"), ("domain_share", "Share of domains")],
        check=_check_measure,
    )
    min_share: float = percent_field("Minimum share, %", "The least share, in percent from 0 to 100.")
    min_count: int = integer_field(
        "Minimum count", "The least number of links, or of domains if those are the measure.", 0
    )
    min_domains: int = integer_field(
        "Minimum domains", "The least number of linking domains.", 0, check=_check_min_domains
    )
    exclude: tuple[str, ...] = language_list_field("Leave out", "Languages, with commas, to leave out at both ends.")
    same: str = choice_field(
        "Same language", "Whether to show the links within a language.", [("1", "Shown"), ("0", "Hidden")]
    )
    focus: str = language_field("Focus", "Only pairs with this language at one end.")

    def conditions(self, build: OpenBuild) -> dict[str, Condition]:
        share = next(measure for measure in COUNT_OF if measure == self.measure)
        floors = [
            ("min_share", share, self.min_share),
            ("min_count", COUNT_OF[share], self.min_count),
            ("min_domains", "domains", self.min_domains),
        ]
        used = {name: Condition(f"{column} >= ${name}", {name: least}) for name, column, least in floors if least}
        if self.exclude:
            test = "NOT list_has_any([source, target], $exclude::VARCHAR[])"
            used["exclude"] = Condition(test, {"exclude": self.covered(build, self.exclude)})
        if self.focus:
            test = "list_has_any([source, target], $focus::VARCHAR[])"
            used["focus"] = Condition(test, {"focus": self.covered(build, [self.focus])})
        if self.same == "0":
            used["same"] = Condition("source <> target")
        return used

    def hides_flows(self, build: OpenBuild) -> bool:
        """Whether a pair of different languages may be left out."""
        return bool(self.conditions(build).keys() - {"same"})

    def in_words(self) -> str:
        phrases = list(self._phrases())
        return f"{PAIRS_SHOWN} {'; '.join(phrases)}." if phrases else ""

    def _phrases(self) -> Iterator[str]:
        if self.min_share:
            yield f"a share of at least {self.min_share:.15g}% of {COUNT_NAMES[self.measure]}"
        if self.min_count:
            yield f"at least {counted(self.min_count, self.tie.counted_as[self.measure])}"
        if self.min_domains:
            yield f"at least {counted(self.min_domains, self.tie.counted_as['domain_share'])}"
        if self.exclude:
            yield f"without {listed([self.name_of(code) for code in self.exclude])}"
        if self.focus:
            yield f"{self.tie.involving} {self.name_of(self.focus)}"
        if self.same == "0":
            yield f"between different {self.nouns}"


@dataclass(frozen=True)
class OnePairFilters(Ends, PairFilters):
    def _phrases(self) -> Iterator[str]:
        if self.source:
            yield f"from {self.name_of(self.source)}"
        if self.target:
            yield f"to {self.name_of(self.target)}"
        yield from super()._phrases()


@dataclass(frozen=True)
class OfLinks(OfPairs):
    """Links between languages, which can be counted in two ways."""

    linking: str = linking_field(settled)

    @property
    def way(self) -> Way:
        return Way(self.linking)


@dataclass(frozen=True)
class LinkFilters(OfLinks, PairFilters):
    pass


@dataclass(frozen=True)
class OneLinkFilters(OfLinks, OnePairFilters):
    pass

"""Links between top-level domains. They need no language, so every link between hosts takes part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart
from studies.languages.filters import OnePairFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.pair_charts import ChordOptions, draw_chord, draw_matrix
from studies.languages.tables import LANGUAGE_PAIRS
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Subject, Table, Unit
from studies.tables.fields import choice_field, suffix_field, suffix_list_field
from studies.tables.presentation import Doubt, Presentation, thin_doubts

PLATFORMS = Doubt("platforms", "links that mostly go to platforms and not to the country, as with youtu.be")


@dataclass(frozen=True)
class SuffixFilters(OnePairFilters):
    noun, nouns, product = "suffix", "suffixes", "suffix_pairs"
    linked_sites, linked_hosts = "other domains", "two domains"

    source: str = suffix_field("From", "Only pairs from this top-level domain.")
    target: str = suffix_field("To", "Only pairs to this top-level domain.")
    exclude: tuple[str, ...] = suffix_list_field("Leave out", "Suffixes, with commas, to leave out at both ends.")
    same: str = choice_field(
        "Same suffix", "Whether to show the links within a suffix.", [("1", "Shown"), ("0", "Hidden")]
    )
    focus: str = suffix_field("Focus", "Only pairs with this top-level domain at one end.")

    def name_of(self, code: str) -> str:
        return f".{code}"

    def short_name_of(self, code: str) -> str:
        return self.name_of(code)

    def grouped(self, codes: Sequence[str]) -> dict[str, list[str]]:
        return {"": list(codes)}

    def subject_of(self, *codes: str) -> Subject:
        return ("suffixes", *codes)

    def covered(self, build: OpenBuild, asked: Sequence[str]) -> list[str]:
        return list(asked)


@dataclass(frozen=True)
class SuffixChordOptions(SuffixFilters, ChordOptions):
    pass


def _doubts(pair: Mapping[str, Any]) -> list[Doubt]:
    is_country = len(pair["target"]) == 2
    return thin_doubts(pair) + [PLATFORMS] * (is_country and pair["platform_share"] > 50)


def _caveats(basis: Basis, _: SuffixFilters) -> list[str]:
    assets = "" if basis.build.has(HAS_PAGES) else " Hosts that serve scripts, fonts and images are left out."
    return [f"Links to platforms count, so each one to facebook.com is one to .com.{assets}"]


def _as_for_languages(name: str, description: str) -> Column:
    return replace(LANGUAGE_PAIRS.column(name), description=description)


SUFFIX_PAIRS = Table(
    "suffix-pairs",
    "Suffix pairs",
    "Links from the hosts of one top-level domain to the hosts of another. Filters hide rows, and change no share.",
    [
        Column("source", Unit.TEXT, "The top-level domain of the linking hosts.", subject="suffixes", label="from"),
        Column("target", Unit.TEXT, "The top-level domain of the linked hosts.", subject="suffixes", label="to"),
        _as_for_languages(
            "pairs", "The links from one suffix to the other. All links between the same two hosts count as one."
        ),
        _as_for_languages("source_pairs", "All links from the linking suffix to other domains."),
        _as_for_languages("pair_share", "Of the links from one suffix, the share that goes to the other."),
        LANGUAGE_PAIRS.column("domains"),
        _as_for_languages(
            "source_domains",
            "All domains with the linking suffix: those that were read or, in a web graph, those that link out.",
        ),
        _as_for_languages(
            "domain_share",
            "Of the domains with one suffix, the share that links to the other. More pages would show more links, so "
            "the true share is at least this.",
        ),
        Column(
            "platform_share",
            Unit.PERCENT,
            "The share of the links that go to listed platforms, such as facebook.com.",
            label="to platforms",
        ),
        Column(
            "thin", Unit.FLAG, f"Whether the links come from fewer than {THIN_DOMAINS} domains.", label="thin evidence"
        ),
    ],
    order="pairs DESC, source, target",
    query=lambda basis, filters: filters.condition(basis.build).applied_to(filters.product),
    parameters=SuffixFilters,
    need=HAS_LINKS,
    reads=["suffix_pairs"],
    row_subject=lambda row: ("suffix-links", row["source"], row["target"]),
    caveats=_caveats,
    present=lambda _, filters: Presentation(_doubts, dict.fromkeys(["source", "target"], filters.name_of)),
)

SUFFIX_CHORD = Chart(
    "suffix-chord",
    "The chord diagram of links between top-level domains.",
    SUFFIX_PAIRS,
    draw_chord,
    SuffixChordOptions,
)
SUFFIX_MATRIX = Chart("suffix-matrix", "Suffix pairs as a heat map.", SUFFIX_PAIRS, draw_matrix, SuffixFilters)

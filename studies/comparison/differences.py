"""Every difference between the recipes of two builds, in words."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ingest.models import Dataset
from ingest.recipes.origin import Provenance
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild

RATIO_WORTH_SAYING = 1.25  # both sizes are always stated, in the descriptions of the datasets


class Aspect(StrEnum):
    """What a difference is about. The value names it for the reader."""

    SAMPLE = "sample"
    KIND = "kind of dataset"
    CHOICE = "choice of pages"
    DOMAIN_LIST = "list of domains"
    DETECTOR = "language detector"
    DIRECTORY = "language directory"
    RULES = "library rules"
    TYPE_MODEL = "model of site types"
    SCRIPT_NOTES = "owners or advisories"
    PAGE_TABLES = "version of the reader"
    PLATFORM_LIST = "platform list"
    SUFFIX_LIST = "public suffix list"
    ASSET_LIST = "asset list"
    MISSING_ORIGINALS = "revisits without their originals"
    PAGES_PER_DOMAIN = "pages per domain"


class Difference(NamedTuple):
    aspect: Aspect
    sentence: str = ""  # pinned exports hold these, so their wording stays
    sides: tuple[str, str] | None = None  # what each build has, where a reader could make sense of that


def differences(first: OpenBuild, second: OpenBuild) -> list[str]:
    return [difference.sentence for difference in find_differences(first, second)]


def find_differences(first: OpenBuild, second: OpenBuild) -> list[Difference]:
    found = [*_of_sources(first.manifest.provenance, second.manifest.provenance), *_of_directories(first, second)]
    if first.has(HAS_PAGES) and second.has(HAS_PAGES):
        found += _of_pages(first, second)
    if first.has(HAS_LINKS) and second.has(HAS_LINKS):  # no list touches imported pairs
        found += _of_hosts(first.manifest.provenance, second.manifest.provenance)
    return found


def _between(aspect: Aspect, plural: str, one: str, two: str) -> Difference:
    return Difference(aspect, f"The {plural} differ: {one} and {two}.", (one, two))


def _of_sources(one: Provenance, two: Provenance) -> Iterator[Difference]:
    if one.kind != two.kind:
        yield _between(Aspect.KIND, "formats", Dataset.Kind(one.kind).label, Dataset.Kind(two.kind).label)
    if (one.kind == Dataset.Kind.GRAPH) != (two.kind == Dataset.Kind.GRAPH):
        yield Difference(
            Aspect.KIND,
            "A web graph has links of every kind, such as images and scripts, where pages give hyperlinks only.",
        )
    if one.source != two.source:
        yield _between(Aspect.SAMPLE, "sources", one.source, two.source)
    elif one.domain_list != two.domain_list:
        yield Difference(Aspect.DOMAIN_LIST, "Their lists of domains differ.")
    elif one.seed != two.seed:
        seeds = ["no seed" if seed is None else f"seed {seed}" for seed in (one.seed, two.seed)]
        yield Difference(Aspect.SAMPLE, f"Their files were drawn with {seeds[0]} and with {seeds[1]}.")
    if one.detector != two.detector:
        yield _between(
            Aspect.DETECTOR, "language detectors", one.detector or "not stated", two.detector or "not stated"
        )
    elif one.model_sha256 != two.model_sha256:
        yield Difference(Aspect.DETECTOR, f"They were read with different {one.detector} models.")


def _of_directories(first: OpenBuild, second: OpenBuild) -> Iterator[Difference]:
    one, two = first.manifest.provenance.directory, second.manifest.provenance.directory
    if one != two:
        yield _between(Aspect.DIRECTORY, "language directories", one or "none", two or "none")
    elif first.manifest.directory_key != second.manifest.directory_key:
        yield Difference(Aspect.DIRECTORY, f"Each has a language directory named {one}, and they may not be the same.")


def _of_pages(first: OpenBuild, second: OpenBuild) -> Iterator[Difference]:
    one, two = first.manifest.provenance, second.manifest.provenance
    sizes = first.facts["pages"], second.facts["pages"]
    if max(sizes) > RATIO_WORTH_SAYING * min(sizes):
        yield Difference(Aspect.SAMPLE, f"The sample sizes differ: {sizes[0]:,} and {sizes[1]:,} pages.")
    if one.lists.get("library_rules") != two.lists.get("library_rules"):
        yield Difference(
            Aspect.RULES, "They were indexed with different library rules, so one may not know a library that it lacks."
        )
    if one.lists.get("type_model") != two.lists.get("type_model"):
        yield Difference(Aspect.TYPE_MODEL, "They do not have the same model of site types.")
    if one.lists.get("owner_list") != two.lists.get("owner_list"):
        yield Difference(Aspect.SCRIPT_NOTES, "They do not have the same list of script owners.")
    if (one.lists.get("advisories"), one.lists.get("compromised_hosts")) != (
        two.lists.get("advisories"),
        two.lists.get("compromised_hosts"),
    ):
        yield Difference(Aspect.SCRIPT_NOTES, "They do not have the same advisories.")
    if bool(one.missing_originals) != bool(two.missing_originals):
        sentence = f"Only {(first if one.missing_originals else second).name} lacks the originals of many revisits."
        sides = ("many", "few or none") if one.missing_originals else ("few or none", "many")
        yield Difference(Aspect.MISSING_ORIGINALS, sentence, sides)
    ours, theirs = (" and ".join(map(str, build.manifest.page_table_versions)) for build in (first, second))
    if ours != theirs:
        sentence = f"Their files were read by different versions of the reader: {ours}, against {theirs}."
        yield Difference(Aspect.PAGE_TABLES, sentence, (ours, theirs))


def _of_hosts(one: Provenance, two: Provenance) -> Iterator[Difference]:
    if one.lists.get("platform_list") != two.lists.get("platform_list"):
        yield Difference(
            Aspect.PLATFORM_LIST,
            "They were indexed with different platform lists, so a host may count as multilingual in only one.",
        )
    if one.suffix_list != two.suffix_list:
        yield Difference(
            Aspect.SUFFIX_LIST,
            "They were read with different public suffix lists, so a host may belong to another domain in each.",
        )
    if one.kind == two.kind and one.lists.get("asset_list") != two.lists.get("asset_list"):
        yield Difference(
            Aspect.ASSET_LIST, "They were indexed with different asset lists, so a host may be set aside in only one."
        )

"""What a build was made from, what it holds, and what it can answer."""

from enum import StrEnum
from typing import NamedTuple

import msgspec

FORMAT_VERSION = 3


class Need(StrEnum):
    """Something that a table or column needs from the data. The value names it for the reader."""

    PAGES = "pages"
    LINKS = "links between hosts"
    LANGUAGES = "languages"
    TEXT = "page languages"
    MARKUP = "inline scripts and integrity attributes"
    SITES = "chosen sites"
    LOADS = "counts of deferred and inline scripts"
    ADVISORIES = "advisories"
    COMPROMISES = "list of compromised hosts"
    # No manifest lists the rest. They follow from what it says was read.
    RANKS = "ranks"
    RANDOM_FILES = "random files"
    OTHER_DOMAINS = "pages of a second domain"
    OTHER_LANGUAGES = "pages of a second language"
    OTHER_TYPES = "sites of a second type"
    DEFERRED = "counts of deferred scripts"


class PageFact(NamedTuple):
    """A column of the page tables that a table or column needs. A build has it only if all of its files do."""

    name: str

    def __str__(self) -> str:
        return self.name


TRAITS = PageFact("traits")  # which site types need


class Provenance(msgspec.Struct, omit_defaults=True):
    """The recipe in brief, as exports state it."""

    kind: str
    source: str
    crawl: str | None
    seed: int | None
    files: int
    detector: str | None
    model_sha256: str | None
    directory: str | None
    suffix_list: str | None
    platform_list: str
    library_rules: str
    synthetic: bool
    # The rest are left out where they do not apply, so the exports of other builds keep their bytes.
    asset_list: str | None = None
    stated_edges: int | None = None  # by a web graph's publisher
    sites: str | None = None  # how they were chosen, as `source` also says
    slice: str | None = None  # which pages it keeps, as `source` also says
    domain_list: str | None = None  # the digest of any list behind those two
    date: str | None = None  # the median day of its captures; an import's may be a year or a month
    captured_from: str | None = None
    captured_until: str | None = None
    missing_originals: str | None = None  # what that does to the figures, if many revisits lack one
    owner_list: str | None = None
    advisories: str | None = None  # the day of their import, and their digest
    compromised_hosts: str | None = None  # likewise
    type_model: str | None = None  # the digest of the weights and suffixes behind its site types


class PageChoice(msgspec.Struct, frozen=True):
    """One step by which a build's pages were chosen: a choice of sites, or a slice. Its dates are left out."""

    language: str = ""
    suffix: str = ""
    type: str = ""
    is_listed: bool = False  # only the domains of a list


class StoredProduct(msgspec.Struct):
    version: int
    files: list[str]  # in the build's folder


class Manifest(msgspec.Struct):
    format: int
    provenance: Provenance
    directory_key: str | None  # two directories may have one name
    page_table_versions: list[int]
    page_facts: list[str]
    answers: list[Need]
    products: dict[str, StoredProduct]
    columns: dict[str, dict[str, str]]  # each table's, with their definitions, which hold for this build for good
    facts: dict[str, int]
    skipped: dict[str, int]
    is_sample: bool = False  # drawn at random, unlike a whole list or one's own archive
    choices: list[PageChoice] = []  # starting with those of the datasets that it was cut from

    @property
    def chosen_language(self) -> str:
        return next((choice.language for choice in reversed(self.choices) if choice.language), "")

    @property
    def chosen_type(self) -> str:
        return next((choice.type for choice in reversed(self.choices) if choice.type), "")

    @property
    def has_picked_domains(self) -> bool:
        return bool(self.provenance.sites) or any(choice.is_listed for choice in self.choices)

    def meets(self, need: Need | PageFact) -> bool:
        match need:
            case PageFact(name):
                return name in self.page_facts
            case Need.RANKS:  # among picked domains, a place tells only what was picked
                return self.meets(Need.OTHER_DOMAINS) and not self.has_picked_domains
            case Need.RANDOM_FILES:
                return self.meets(Need.PAGES) and not self.provenance.sites
            case Need.OTHER_DOMAINS:
                return self.meets(Need.PAGES) and self.facts["crawled_domains"] != 1
            case Need.OTHER_LANGUAGES:
                return self.meets(Need.LANGUAGES) and not self.chosen_language
            case Need.OTHER_TYPES:
                return self.meets(TRAITS) and not self.chosen_type
            case Need.DEFERRED:  # if only some files kept them, the count is a lower bound like any other
                return self.meets(Need.LOADS) and self.page_table_versions != [1]
        return need in self.answers

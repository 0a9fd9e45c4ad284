"""Where a build's data is from."""

from typing import Any

import msgspec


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
    synthetic: bool
    lists: dict[str, str] = {}  # the version of each of its rules, lists and models, by name
    # The rest are left out where they do not apply.
    stated_edges: int | None = None  # by a web graph's publisher
    sites: str | None = None  # how they were chosen, as `source` also says
    slice: str | None = None  # which pages it keeps, as `source` also says
    domain_list: str | None = None  # the digest of any list behind those two
    date: str | None = None  # the median day of its captures; an import's may be a year or a month
    captured_from: str | None = None
    captured_until: str | None = None
    missing_originals: str | None = None  # what that does to the figures, if many revisits lack one
    pack: str | None = None  # the software that wrote the pack which it came from, so that all the rest is a claim
    ranks: str | None = None  # the release of Common Crawl's domain graph whose ranks it has


class Ranking(msgspec.Struct):
    """What is known of that release."""

    held: int  # its best domains, whose ranks were fetched
    crawls: int
    sizes: dict[str, tuple[int, int]]  # the vertices and edges that it states, for `domain` and for `host`


class PageChoice(msgspec.Struct, frozen=True):
    """One step by which a build's pages were chosen: a choice of sites, or a slice. Its dates are left out."""

    language: str = ""
    suffix: str = ""
    type: str = ""
    is_listed: bool = False  # only the domains of a list


class Asked(msgspec.Struct):
    """A request as data, by the names of its fields. A list is a digest, and archives are among the shards."""

    kind: str = ""
    values: dict[str, Any] = {}

    @property
    def choice(self) -> PageChoice:
        language, suffix, type_ = (self.values.get(name, "") for name in ("language", "suffix", "type"))
        return PageChoice(language, suffix, type_, is_listed="domains" in self.values)


class Origin(msgspec.Struct, kw_only=True):
    provenance: Provenance
    directory_key: str | None  # two directories may have one name
    is_sample: bool = False  # drawn at random, unlike a whole list or one's own archive
    request: Asked = msgspec.field(default_factory=Asked)
    lineage: list[Asked] = []  # the requests of the datasets that it was cut from, the first one first
    headings: list[str] = []  # of its list's own columns
    ranking: Ranking | None = None

    def origin_fields(self) -> dict[str, Any]:
        """For another kind of `Origin` of the same data."""
        return {name: getattr(self, name) for name in Origin.__struct_fields__}

    @property
    def choices(self) -> list[PageChoice]:
        return [step.choice for step in (*self.lineage, self.request) if step.choice != PageChoice()]

    @property
    def is_of_extracts(self) -> bool:
        """WAT files have no text, and no inline code."""
        return self.provenance.kind == "wat"

"""Where a build's data is from."""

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


class PageChoice(msgspec.Struct, frozen=True):
    """One step by which a build's pages were chosen: a choice of sites, or a slice. Its dates are left out."""

    language: str = ""
    suffix: str = ""
    type: str = ""
    is_listed: bool = False  # only the domains of a list

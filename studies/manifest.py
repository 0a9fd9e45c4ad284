"""What a build was made from, and what it can answer."""

from enum import StrEnum

import msgspec

FORMAT_VERSION = 1


class Need(StrEnum):
    """Something that a table or column needs from the data. The value names it for the reader."""

    PAGES = "pages"
    LANGUAGES = "languages"
    TEXT = "page languages"
    MARKUP = "inline scripts and integrity attributes"


class Provenance(msgspec.Struct):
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


class Manifest(msgspec.Struct):
    format: int
    provenance: Provenance
    answers: list[Need]
    files: list[str]
    facts: dict[str, int]
    skipped: dict[str, int]

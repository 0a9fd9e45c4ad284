"""What a build was made from, and what it holds."""

from functools import lru_cache

import msgspec

from ingest import storage

FORMAT_VERSION = 3
MANIFEST_FILE = "manifest.json"  # in the build's folder
RUNS_FOLDER = "studies"  # likewise, with a folder for each scaling run, named by its number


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


class StoredProduct(msgspec.Struct):
    version: int
    files: list[str]  # in the build's folder


class Manifest(msgspec.Struct):
    format: int
    dataset: str
    version: int | None  # a preview has none
    made_on: str
    provenance: Provenance
    directory_key: str | None  # two directories may have one name
    page_table_versions: list[int]
    page_facts: list[str]
    products: dict[str, StoredProduct]
    columns: dict[str, dict[str, str]]  # each table's, with their definitions, which hold for this build for good
    facts: dict[str, int]
    skipped: dict[str, int]
    is_sample: bool = False  # drawn at random, unlike a whole list or one's own archive
    crawl_files: int | None = None  # in the whole crawl that it was drawn from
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

    @property
    def is_of_extracts(self) -> bool:
        """WAT files have no text, and no inline code."""
        return self.provenance.kind == "wat"


def write_manifest(folder: str, manifest: Manifest) -> None:
    storage.write(f"{folder}/{MANIFEST_FILE}", msgspec.json.encode(manifest))


@lru_cache(maxsize=128)  # a build never changes
def read_manifest(folder: str) -> Manifest | None:
    """None if it is of a newer format."""
    stored = msgspec.json.decode(storage.read(f"{folder}/{MANIFEST_FILE}"))
    return msgspec.convert(stored, Manifest) if stored["format"] <= FORMAT_VERSION else None

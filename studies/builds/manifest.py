"""What a build was made from, and what it holds."""

from functools import lru_cache

import msgspec

from ingest import storage
from ingest.formats.page import FIRST_WITHOUT_CREDENTIALS
from ingest.recipes.origin import Origin

FORMAT_VERSION = 3
MANIFEST_FILE = "manifest.json"  # in the build's folder
RUNS_FOLDER = "studies"  # likewise, with a folder for each scaling run, named by its number


class StoredProduct(msgspec.Struct, omit_defaults=True):
    version: int
    files: list[str]  # in the build's folder
    order: str = ""  # of its rows from the first file to the last, if that is known. It is compared, and never run.
    shared_folder: str = ""  # in storage, if its files are there instead, since other versions have them too


class Manifest(Origin, kw_only=True):
    format: int
    dataset: str
    version: int | None  # a preview has none
    made_on: str
    page_table_versions: list[int]
    page_facts: list[str]
    products: dict[str, StoredProduct]
    columns: dict[str, dict[str, str]]  # each table's, with their definitions, which hold for this build for good
    facts: dict[str, int]
    skipped: dict[str, int]
    crawl_files: int | None = None  # in the whole crawl that it was drawn from
    made_from: dict[str, list[str]] = {}  # by table, as it was declared then. Formats 1 and 2 did not say.

    @property
    def may_have_credentials(self) -> bool:
        return any(version < FIRST_WITHOUT_CREDENTIALS for version in self.page_table_versions)

    @property
    def chosen_language(self) -> str:
        return next((choice.language for choice in reversed(self.choices) if choice.language), "")

    @property
    def chosen_type(self) -> str:
        return next((choice.type for choice in reversed(self.choices) if choice.type), "")

    @property
    def has_picked_domains(self) -> bool:
        return bool(self.provenance.sites) or any(choice.is_listed for choice in self.choices)


def write_manifest(folder: str, manifest: Manifest) -> None:
    storage.write(f"{folder}/{MANIFEST_FILE}", msgspec.json.encode(manifest))


@lru_cache(maxsize=128)  # a build never changes
def read_manifest(folder: str) -> Manifest | None:
    """None if it is of a newer format."""
    stored = msgspec.json.decode(storage.read(f"{folder}/{MANIFEST_FILE}"))
    return msgspec.convert(stored, Manifest) if stored["format"] <= FORMAT_VERSION else None

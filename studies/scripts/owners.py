"""The company or project behind each third party. docs/javascript.md describes the list."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from ingest.errors import InputError
from studies.builds.lists import Lists, RecipeList, TextFile, version_of
from studies.builds.products import PythonProducts, Rows, WorkerProduct, text_columns

PRODUCTS = PythonProducts()

_NO_OWNER = "Shared hosting"  # its customers decide what it serves
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+")


def owners_of(lists: Lists) -> dict[str, str | None]:
    """By listed name. A host has the owner of the longest name that it is, or is under."""
    return _owners_in(lists[OWNER_LIST.name].files)


@PRODUCTS.declare(WorkerProduct, text_columns("host", "owner"))
def listed_owners(lists: Lists, _: Path) -> Rows:
    """A row is one name that the list gives an owner."""
    yield [(name, owner) for name, owner in owners_of(lists).items() if owner]


@lru_cache(maxsize=4)
def _owners_in(files: tuple[TextFile, ...]) -> dict[str, str | None]:
    """A later file's owner for a name replaces an earlier one's."""
    return {name: None if owner == _NO_OWNER else owner for file in files for name, owner in _parse(file).items()}


def _parse(file: TextFile) -> dict[str, str]:
    try:
        names_by_owner = tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file.name} is not valid TOML: {error}.") from None
    owners: dict[str, str] = {}
    for owner, names in names_by_owner.items():
        if not (owner.strip() and isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise InputError(f'{file.name}: {owner[:80]!r} must be written like "Example" = ["example.com"].')
        for name in (name.strip().lower() for name in names):
            if not _HOST.fullmatch(name):
                raise InputError(f"{file.name}: {name[:80]!r} is not a name such as example.com.")
            if owners.setdefault(name, owner) != owner:
                raise InputError(f"{file.name}: {name} is listed under both {owners[name]} and {owner}.")
    return owners


def _version(files: tuple[TextFile, ...]) -> str:
    return version_of(repr(sorted(_owners_in(files).items())))


OWNER_LIST = RecipeList("owner_list", (Path(__file__).with_name("owners.toml"),), "ATLAS_OWNER_LIST", _version)

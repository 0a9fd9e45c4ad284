"""The platform list: hosts whose language is `mul`, whatever their sampled pages say."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.errors import InputError
from ingest.reading.urls import site_of_name

_BUNDLED = Path(__file__).with_name("platforms.txt")


class Platform(NamedTuple):
    host: str
    domain: str
    with_subdomains: bool


class Platforms(NamedTuple):
    version: str
    entries: list[Platform]


def load_platforms(extra: Path | None) -> Platforms:
    entries = sorted({entry for file in (_BUNDLED, extra) if file for entry in _read(file)})
    digest = hashlib.sha256(repr([tuple(entry) for entry in entries]).encode())
    return Platforms(digest.hexdigest()[:12], entries)


def _read(file: Path) -> Iterator[Platform]:
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError):
        raise InputError(f"The platform list {file.name} cannot be read as UTF-8 text.") from None
    for number, line in enumerate(lines, start=1):
        if entry := line.partition("#")[0].strip():
            if "/" in entry or (site := site_of_name(entry.removeprefix("*."))) is None:
                raise InputError(f"{file.name}, line {number}: {entry[:80]!r} is not a host or a *.domain.")
            yield Platform(site.host, site.domain, entry.startswith("*."))

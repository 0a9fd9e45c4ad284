"""What is in a pack: a zip of a build's folder, with these beside it. It is stored data, like a manifest."""

import re
from collections.abc import Mapping

import msgspec

from ingest.recipes.about import About
from studies.builds.reader import FinishedRun

CONTENTS_FILE = "pack.json"
CHECKSUMS_FILE = "checksums.sfv"  # a zip's own would not show that a file was changed and zipped again
INPUTS_FOLDER = "recipe-inputs"  # the files that its recipe names

MAX_FILES = 200_000
MAX_TEXT_BYTES = 2**27  # of each JSON file, which is read whole

# No part starts with a dot, and DuckDB would take none for a pattern.
MEMBER_NAME = re.compile(r"\w[\w.-]{0,199}(/\w[\w.-]{0,199}){0,2}", re.ASCII)


class Contents(msgspec.Struct):
    format: int
    software: str
    about: About
    runs: list[FinishedRun]  # the one to show first comes last
    notice: str = ""  # on each page of its dataset


def checksums_text(checksums: Mapping[str, int]) -> bytes:
    return "".join(f"{name} {checksum:08X}\n" for name, checksum in sorted(checksums.items())).encode()

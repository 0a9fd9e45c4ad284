"""Read a library's version from a lower-case URL. No version is better than a wrong one."""

import re
from collections.abc import Container, Sequence

from studies.scripts.recognition.file_names import LABEL, file_key

# Two digits at most in the major number keep dates out.
_NUMBERS = r"\d{1,2}\.\d{1,3}(?:\.\d{1,3}){0,2}"
_VERSION = rf"{_NUMBERS}(?:{LABEL})?"
# Where a rule says that a version stands, a lone number is one too.
VERSION_OR_SERIES = rf"(?:{_VERSION}|\d{{1,2}}(?!\d))"

_IN_NAME = re.compile(rf"(?<!\d)(?<!\d\.)({_VERSION})(?!\d|[a-f0-9]{{6}})")
_FOLDER = re.compile(rf"(.*?)[._@-]?v?(?<![\d.])({_VERSION})(?:\.custom|-dist)?")
_IN_QUERY = re.compile(rf"(?:^|&)(ver|v)=({_NUMBERS})({LABEL})?(?:&|$)")
# WordPress and Drupal label the libraries that they ship with those libraries' own versions.
_PLATFORM_FOLDERS = re.compile(r"/wp-includes/|/core/assets/vendor/|/misc/(?:ui/)?[^/]+$")
_ADD_ON_FOLDERS = re.compile(r"/(?:wp-content|themes|plugins)/")


def version_in_stem(stem: str) -> str | None:
    versions: list[str] = _IN_NAME.findall(stem)
    return versions[0] if len(versions) == 1 else None


def version_in_folders(folders: Sequence[str], library_keys: Container[str]) -> str | None:
    """The version in /name-1.2/ or /name/1.2/, where the name is the library's own."""
    for position in reversed(range(1, len(folders))):
        versioned = "." in folders[position] and _FOLDER.fullmatch(folders[position])
        if versioned and file_key(versioned[1] or folders[position - 1]) in library_keys:
            return versioned[2]
    return None


def version_in_query(path: str, query: str, last_releases: Sequence[str]) -> str | None:
    """The version in ?ver= or ?v=, unless it may belong to WordPress, a theme or a plugin."""
    found = _IN_QUERY.search(query) if last_releases else None
    if not found:
        return None
    parameter, version, label = found.groups("")
    if not _was_released(version, last_releases):
        return None
    if _PLATFORM_FOLDERS.search(path):
        return version + label
    if parameter == "v" or _ADD_ON_FOLDERS.search(path) or _may_be_the_sites_own(version):
        return None
    return version + label


def _was_released(version: str, last_releases: Sequence[str]) -> bool:
    major, minor = version.split(".")[:2]
    series = (release.split(".") for release in last_releases)
    return any(major == last_major and int(minor) <= int(last_minor) for last_major, last_minor in series)


def _may_be_the_sites_own(version: str) -> bool:
    major, minor, *patch = map(int, version.split("."))
    is_placeholder = not patch or (major, minor) == (1, 0)
    # WordPress has appended its version since 2.x, and writes 3.6 where libraries write 3.6.0.
    return is_placeholder or (major >= 2 and patch != [0])

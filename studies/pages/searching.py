"""What the site's one search takes, and how a study says that a build has it."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ingest.errors import InputError
from ingest.formats.criteria import typed_suffix
from ingest.formats.hosts.urls import public_suffixes, site_of_name, site_of_typed, suffix_name
from ingest.formats.language.codes import MIXED, UNKNOWN, language_name
from ingest.formats.language.names import code_of, detectable_codes
from studies.builds.reader import OpenBuild


class Sought(NamedTuple):
    """A kind of thing that has pages of its own."""

    noun: str
    place: int  # where a text could mean things of several kinds, the lowest wins
    read: Callable[[str], str]  # from the text to what identifies such a thing, or else to nothing
    name: Callable[[str], str] = str  # from that to what readers call it
    known: Callable[[], Collection[str]] | None = None  # all that new data could have, if they can be listed


class Found(NamedTuple):
    url: str
    evidence: str  # how much stands behind the page, such as "786 pages on 737 hosts"
    sites: int | None  # the same as a number, if the build counts sites
    name: str = ""  # if the build spells it otherwise


# It may also raise `NotInDataError`.
Find = Callable[[OpenBuild, str], Found | None]


def one_of(names: Iterable[str], text: str, endings: Iterable[str] = ("",)) -> str:
    """The name that the text is in any letter case, or that it is with one of the endings."""
    spelling = {name.casefold(): name for name in names}
    return next(filter(None, (spelling.get(text.casefold() + ending) for ending in endings)), "")


def _language(text: str) -> str:
    """Only an import has regions, and their language's page shows them all."""
    code = (code_of(text) or "").partition("-")[0]
    return "" if code in (UNKNOWN, MIXED) else code


def _suffix(text: str) -> str:
    with suppress(InputError):
        if (suffix := typed_suffix(text)) in _public_suffixes() or (text.startswith(".") and not site_of_name(suffix)):
            return suffix
    return ""


@cache
def _public_suffixes() -> frozenset[str]:
    return frozenset(rule.removeprefix("*.").encode("idna").decode() for rule in public_suffixes() if "!" not in rule)


def _domain(text: str) -> str:
    site = site_of_typed(text.removeprefix("*.")) or site_of_typed(f"http://{text}")
    return site.domain if site else ""


LANGUAGE = Sought("language", 2, _language, language_name, detectable_codes)
SUFFIX = Sought("suffix", 3, _suffix, suffix_name)
DOMAIN = Sought("domain", 4, _domain)

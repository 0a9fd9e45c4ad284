"""What the site's search finds in this study."""

from collections.abc import Mapping
from functools import cache

from studies.builds.reader import OpenBuild
from studies.pages.addresses import address
from studies.pages.searching import DOMAIN, SUFFIX, Find, Found, Sought, one_of
from studies.scripts.lists import LIBRARY_RULES
from studies.scripts.owners import OWNER_LIST, owners_of
from studies.scripts.recognition.rules import rules_in
from studies.scripts.tables.chosen_pages import PageChoice
from studies.scripts.tables.counts import LIBRARIES
from studies.scripts.tables.third_parties import THIRD_PARTIES, THIRD_PARTY_OWNERS
from studies.tables.declaration import Query
from studies.tables.formatting import counted
from studies.tables.only import write_only
from studies.tables.reading import fetch
from studies.tables.selection import Selection


@cache
def _bundled_libraries() -> frozenset[str]:
    return frozenset(rule.name for rule in rules_in(LIBRARY_RULES.read().files).libraries)


@cache
def _bundled_owners() -> frozenset[str]:
    return frozenset(filter(None, owners_of({OWNER_LIST.name: OWNER_LIST.read()}).values()))


def _library(text: str) -> str:
    """A dataset may know a library that the bundled rules do not."""
    known = _bundled_libraries()
    return one_of(known, text) or one_of(known, text.lower().removesuffix("js").rstrip(". "), ("", ".js", "js")) or text


def _find_library(build: OpenBuild, name: str) -> Found | None:
    query = Query("SELECT library, domains FROM libraries WHERE lower(library) = lower($name)", {"name": name})
    if not (LIBRARIES.table.is_in(build) and (rows := fetch(build, query))):
        return None
    library, domains = rows[0]["library"], rows[0]["domains"]
    url = address(build, "library", values={"library": library})
    return Found(url, f"loaded by {counted(domains, 'domain')}", domains, library)


def _find_owner(build: OpenBuild, name: str) -> Found | None:
    if not (rows := Selection(THIRD_PARTY_OWNERS, build, {"only": write_only([("owner", name)])}).rows(1)):
        return None
    evidence = f"a third party on {counted(rows[0]['domains'], 'domain')}"
    return Found(address(build, "trust", values={"owner": name}), evidence, rows[0]["domains"])


def _find_third_party(build: OpenBuild, domain: str) -> Found | None:
    if not (rows := Selection(THIRD_PARTIES, build, {"host": domain}).rows(1, sort="-domains")):
        return None
    evidence = f"a third party on at least {counted(rows[0]['domains'], 'domain')}"
    return Found(address(build, "trust", values={"host": domain}), evidence, rows[0]["domains"])


def _find_suffix(build: OpenBuild, suffix: str) -> Found | None:
    if not (LIBRARIES.table.is_in(build) and (domains := PageChoice(suffix=suffix).totals(build).domains)):
        return None
    url = address(build, "scripts", values={"suffix": suffix})
    return Found(url, f"the scripts of {counted(domains, 'domain')}", domains)


FINDERS: Mapping[Sought, Find] = {
    Sought("library", 0, _library, known=_bundled_libraries): _find_library,
    Sought("owner", 1, lambda text: one_of(_bundled_owners(), text), known=_bundled_owners): _find_owner,
    DOMAIN: _find_third_party,
    SUFFIX: _find_suffix,
}

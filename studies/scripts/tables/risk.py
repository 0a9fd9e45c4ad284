"""Versions in the range of an advisory, and hosts that are known to have been compromised."""

from collections.abc import Mapping
from typing import Any

from ingest.imports.advisories import CREDIT
from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES, HAS_PARTS
from studies.scripts.tables.caveats import script_caveats
from studies.scripts.tables.columns import HOST, LIBRARY, VERSION, version_rows
from studies.scripts.tables.parameters import OneLibrary
from studies.scripts.tables.top_lists import PAGES, domains_leading_to, sites
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Query, Table, Unit
from studies.tables.filters import equal_to_given
from studies.tables.parameters import Parameters
from studies.tables.presentation import Doubt, Presentation

NONE_KNOWN = "none known"
VERDICTS = f"""(
    SELECT library, version, coalesce(string_agg(advisory, ', ' ORDER BY advisory), '{NONE_KNOWN}') AS advisories
    FROM version_advisories GROUP BY library, version
)"""

ADVISORY_LIST = Column(
    "advisories",
    Unit.TEXT,
    f"The published security flaws that affect this version, or “{NONE_KNOWN}”. A version that cannot be "
    "judged has no entry, which does not make it safe.",
    HAS_ADVISORIES,
    blank="unknown",
    evidence=lambda row: None if row["advisories"] == NONE_KNOWN else ("advisories", row["library"], row["version"]),
)
ONLY_PART = Column(
    "only_part",
    Unit.FLAG,
    "Whether the script is only a part of its library, such as one widget, so that the flawed part may be absent.",
    label="only a part",
)
PART = Doubt("part", "only a part of the library, so the flawed part may be absent")
_SEVERITY = Column("severity", Unit.TEXT, "How serious retire.js rates it: low, medium, high or critical.")
_LINK = Column("link", Unit.URL, "A page that describes it.")


def is_part(build: OpenBuild) -> str:
    """As an expression over `loads`."""
    return "is_part" if build.has(HAS_PARTS) else "false"


def part_doubts(row: Mapping[str, Any]) -> list[Doubt]:
    return [PART] if row.get("only_part") and row.get("advisories") not in (None, NONE_KNOWN) else []


def present_advisories(_: Basis, __: Parameters) -> Presentation:
    """A page has no room for dozens of names. The table `advisories` has each."""

    def briefly(names: str) -> str:
        return f"{names.count(',') + 1}\N{NO-BREAK SPACE}advisories" if "," in names else names

    return Presentation(formats={"advisories": briefly})


def version_caveats(build: OpenBuild) -> list[str]:
    if not (version := build.manifest.provenance.lists.get("advisories")):
        return []
    return [
        f"Advisories are from {CREDIT}, as of their import on {version.split()[0]}. A version in a range is no proof "
        "that a site can be attacked: it may be patched, and the flawed part may be absent or unused."
    ]


def host_caveats(build: OpenBuild) -> list[str]:
    if not (version := build.manifest.provenance.lists.get("compromised_hosts")):
        return []
    return [
        f"Compromised hosts are from {CREDIT}, as of their import on {version.split()[0]}. A page may have been "
        "captured before its host was compromised, or after that ended."
    ]


ADVISORIES = Table(
    "advisories",
    "Advisories",
    "The versions that pages load, with each advisory whose range holds all that the version could be.",
    [
        LIBRARY,
        VERSION,
        Column("advisory", Unit.TEXT, "The flaw's public number, from CVE or GitHub, or else retire.js's own."),
        _SEVERITY,
        _LINK,
        Column("summary", Unit.TEXT, "What the flaw is."),
        PAGES,
        domains_leading_to(version_rows),
    ],
    "domains DESC, library, version, advisory",
    lambda _, chosen: equal_to_given(library=chosen.library).applied_to(
        "(FROM version_advisories JOIN library_versions USING (library, version) WHERE advisory IS NOT NULL)"
    ),
    OneLibrary,
    HAS_ADVISORIES,
    reads=["version_advisories", "library_versions", "known_libraries"],
    caveats=lambda basis, chosen: [*script_caveats(basis, chosen), *version_caveats(basis.build)],
)

COMPROMISED_HOSTS = Table(
    "compromised-hosts",
    "Compromised hosts",
    "The external script hosts that are known to have served malicious code at some time.",
    [
        HOST,
        PAGES,
        domains_leading_to(lambda row: sites(only_host=row["host"])),
        _SEVERITY,
        _LINK,
        Column("summary", Unit.TEXT, "What happened."),
    ],
    "domains DESC, host",
    lambda _, __: Query(
        "SELECT *, compromise AS summary FROM host_notes JOIN script_hosts USING (host) WHERE compromise IS NOT NULL"
    ),
    Parameters,
    HAS_COMPROMISES,
    reads=["host_notes", "script_hosts"],
    caveats=lambda basis, chosen: [*script_caveats(basis, chosen), *host_caveats(basis.build)],
)

TABLES: list[AnyTable] = [ADVISORIES, COMPROMISED_HOSTS]

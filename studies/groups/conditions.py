"""What a site must load to match. Each condition is of the whole site, so different pages may meet them."""

from collections.abc import Iterator
from dataclasses import dataclass

from studies.builds.reader import OpenBuild
from studies.groups.groupings import grouping_field
from studies.scripts.needs import HAS_ADVISORIES
from studies.scripts.tables.categories import TRACKING, category_field, describe_categories, of_categories
from studies.scripts.tables.caveats import gaps
from studies.scripts.tables.parameters import library_field
from studies.scripts.tables.risk import version_caveats
from studies.scripts.tables.third_parties import contacts_with, host_hints, kind_caveats, owner_field
from studies.tables.fields import Names, flag_field, host_field
from studies.tables.filters import Condition, all_of, equal_to_given
from studies.tables.formatting import listed
from studies.tables.parameters import Parameters

# Who loads what, and what the names in a condition are checked against.
READS = ("site_libraries", "site_contacts", "known_libraries", "known_owners", "known_hosts", "third_parties")


@dataclass(frozen=True)
class Conditions(Parameters):
    owner: str = owner_field("Company or owner", "Sites that load anything from a host of this company or project.")
    category: tuple[str, ...] = category_field("Sites that load a library of one of these kinds", blank="")
    library: str = library_field("Sites that load this library or service, in any letter case.")
    host: str = host_field(
        "Host", "Sites that load anything from this third party, or from the hosts under it.", Names.THIRD_PARTIES
    )
    vulnerable: str = flag_field("With a vulnerable version", "Sites with any version in the range of an advisory.")

    @property
    def is_asked(self) -> bool:
        return bool(self.in_words())

    def in_words(self) -> str:
        """To follow "sites that"."""
        kinds = describe_categories(self.category, joined_by="or")
        phrases = [
            (self.owner, f"load something from {self.owner}"),
            (self.host, f"load something from {self.host}"),
            (self.library, f"load {self.library}"),
            (self.category, "load tracking" if self.is_of_tracking else f"load something in the category {kinds}"),
            (self.vulnerable, "run a vulnerable version of " + ("any library" if self.library else "a library")),
        ]
        return listed([phrase for is_given, phrase in phrases if is_given])

    @property
    def is_of_tracking(self) -> bool:
        return set(self.category) == set(TRACKING)

    def met(self, build: OpenBuild) -> Condition:
        build.require(HAS_ADVISORIES if self.vulnerable else None)
        flawed = Condition("vulnerable") if self.vulnerable else Condition()
        return flawed & _in_all(build, loads) if (loads := list(self._loads(build))) else flawed

    def caveats(self, build: OpenBuild) -> list[str]:
        return [
            *host_hints(build, self.host),
            *(kind_caveats(build) if self.owner or self.host else []),
            "Lower bounds from static HTML: what is bundled, or loaded later by a script, is not seen. A site counts "
            "if any of its pages that were read shows it, so more is seen of a site with more pages.",
            *gaps(build),
            *(version_caveats(build) if self.vulnerable else []),
        ]

    def _loads(self, build: OpenBuild) -> Iterator[tuple[str, Condition]]:
        """Each is a product, and the rows of it in which a site must be."""
        if self.owner:  # as it is spelled, so that DuckDB skips the rows of all others
            yield "site_contacts", contacts_with(build) & equal_to_given(owner=self.owner)
        if self.host:
            yield "site_contacts", contacts_with(build, self.host)
        if self.library:
            yield "site_libraries", equal_to_given(library=self.library)
        if self.category:
            yield "site_libraries", of_categories(self.category)


def _in_all(build: OpenBuild, loads: list[tuple[str, Condition]]) -> Condition:
    """Among millions of sites, a bitmap takes under a third of the time of a join."""
    bitmap = f"bitstring_agg(site_id, 0, {build.facts['hosts']:d})"
    bitmaps = " & ".join(f"(SELECT {bitmap} FROM {product} WHERE {rows.sql})" for product, rows in loads)
    return Condition(
        f"coalesce(get_bit((SELECT {bitmaps}), site_id), 0) = 1", all_of(rows for _, rows in loads).arguments
    )


@dataclass(frozen=True)
class Grouped(Conditions):
    foremost = ("by", "owner", "library")

    by: str = grouping_field()

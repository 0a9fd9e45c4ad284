"""What the study's tables need from a build."""

from studies.builds.needs import HAS_PAGES, Need, page_fact
from studies.builds.reader import OpenBuild
from studies.scripts.recognition.advisories import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.recognition.rules import LIST_NAME

OF_SCRIPTS = ("scripts", "deferred", "inline", "preloaded", "imported", LIST_NAME)  # what a load is made from


def _imported(name: str, list_name: str) -> Need:
    def why_not(build: OpenBuild) -> str:
        advice = f"Run `crawl-atlas import_advisories`, and then `crawl-atlas reindex {build.name}`."
        lack = f"{build.full_name} was indexed with no {name}, which does not make it safe."
        return build.has(HAS_PAGES) * f"{lack} {build.remedy(advice, is_a_reindex=True)}"

    return Need(name, lambda build: list_name in build.manifest.provenance.lists, why_not)


HAS_ADVISORIES = _imported("advisories", ADVISORIES)
HAS_COMPROMISES = _imported("list of compromised hosts", COMPROMISED_HOSTS)
HAS_RESOURCES = page_fact("resources")  # the third parties that serve no script
HAS_MARKUP = Need(
    "inline scripts and integrity attributes", lambda build: build.has(HAS_PAGES) and not build.manifest.is_of_extracts
)
HAS_LOADS = Need(
    "counts of deferred and inline scripts",
    lambda build: build.has(HAS_MARKUP) and "inline_pages" in build.manifest.columns["libraries"],
)
HAS_PARTS = Need(
    "marks on the parts of libraries", lambda build: "only_part" in build.manifest.columns.get("site-scripts", ())
)
# If only some files kept them, the count is a lower bound like any other.
HAS_DEFERRED = Need(
    "counts of deferred scripts", lambda build: build.has(HAS_LOADS) and max(build.manifest.page_table_versions) > 1
)
HAS_IMPLIED = Need(
    "counts of implied libraries",
    lambda build: build.has(HAS_PAGES) and "implied_pages" in build.manifest.columns["libraries"],
)
# Generator tags are all the markup that WAT files and page tables of versions 2 and 3 show.
HAS_GENERATORS = Need(
    "counts of markup", lambda build: build.has(HAS_IMPLIED) and max(build.manifest.page_table_versions) > 1
)
HAS_MARKERS = Need(
    "counts of frameworks' markers",
    lambda build: build.has(HAS_IMPLIED) and build.has(HAS_MARKUP) and max(build.manifest.page_table_versions) > 3,
)

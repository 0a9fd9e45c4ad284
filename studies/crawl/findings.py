"""What became of a dataset's records and sites, in words."""

from ingest.recipes.inputs import SITE_STATES
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_DATES
from studies.tables.declaration import Query
from studies.tables.formatting import counted
from studies.tables.reading import fetch

_MANY_REPEATS = 0.05  # of the URLs


def describe_selection(build: OpenBuild) -> str:
    rows = fetch(build, Query("SELECT state, count(*) AS domains FROM selection GROUP BY state"))
    domains = {row["state"]: row["domains"] for row in rows}
    states = ", ".join(f"{domains[state]:,} {state}" for state in SITE_STATES if state in domains)
    return f"{counted(sum(domains.values()), 'site')}: {states.replace('no matching', 'with no matching')}."


def why_no_dates(build: OpenBuild) -> str:
    if not build.has(HAS_LINKS):
        return "not stated. " + build.remedy(f"`crawl-atlas import_pairs {build.name} FILE --date DATE` states it.")
    if not build.has(HAS_PAGES) or build.has(HAS_DATES):
        return "not in this data: its files state none."
    advice = f"`crawl-atlas reread {build.name}` reads its files again, with their dates."
    advice = "Reread its parent, and then reindex it." if build.manifest.provenance.slice else advice
    return f"not in this data. {build.remedy(advice)}"


def skipped_records(build: OpenBuild) -> list[tuple[str, int]]:
    return sorted(build.manifest.skipped.items(), key=lambda one: (-one[1], one[0]))


def why_no_pages(build: OpenBuild) -> str:
    """Empty if it has some, or is of a kind that has none."""
    if not build.has(HAS_PAGES) or build.facts["pages"]:
        return ""
    reasons = ", ".join(f"{reason} ({count:,})" for reason, count in skipped_records(build))
    return f"{build.title} has no page. " + (
        f"Every record was skipped: {reasons}." if reasons else "No record was read."
    )


def describe_repeats(build: OpenBuild) -> str:
    """Empty unless they are many."""
    urls, repeated = build.facts.get("urls", 0), build.facts.get("repeated_urls", 0)
    if not repeated or repeated < _MANY_REPEATS * urls:
        return ""
    return (
        f"{repeated:,} of its {counted(urls, 'URL')} {'was' if repeated == 1 else 'were'} captured more than once, and "
        f"every capture counts as a page. `crawl-atlas slice NAME {build.name} --latest` keeps the last of each."
    )

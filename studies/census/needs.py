from studies.builds.needs import HAS_LINKS, HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.tables.description import crawl_of_directory


def _why_not(build: OpenBuild) -> str:
    command = f"crawl-atlas ingest NAME --census --crawl {crawl_of_directory(build) or 'latest'}"
    return f"{build.full_name} has no census of its domains' languages. `{command}` takes one."


HAS_PUBLISHING = Need("census of languages", lambda build: "census_pages" in build.facts, _why_not)
# Of a whole crawl, so that no figure has a sampling error.
HAS_CENSUS = Need("census of a crawl", lambda build: build.has(HAS_PUBLISHING) and not build.has(HAS_PAGES), _why_not)


def is_only_a_census(build: OpenBuild) -> bool:
    return build.has(HAS_CENSUS) and not build.has(HAS_LINKS)

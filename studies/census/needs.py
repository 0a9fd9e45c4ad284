from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_LINKS, HAS_PAGES, Need, page_fact
from studies.builds.reader import OpenBuild
from studies.tables.description import crawl_of_directory

_HAS_ALTERNATES = page_fact("alternates")


def _why_not(build: OpenBuild) -> str:
    command = f"crawl-atlas ingest NAME --census --crawl {crawl_of_directory(build) or 'latest'}"
    return f"{build.full_name} has no census of a whole crawl's languages. `{command}` takes one."


def _why_unpublished(build: OpenBuild) -> str:
    if build.has(HAS_PAGES) and build.manifest.is_of_extracts:
        return f"WAT extracts do not measure which languages a site publishes in. {_why_not(build)}"
    return (not build.has(_HAS_ALTERNATES) and _HAS_ALTERNATES.why_not(build)) or _why_not(build)


def _has_publishing(build: OpenBuild) -> bool:
    """Without their alternates, a few pages of each site would show next to no second language."""
    return "census_pages" in build.facts and (build.has(_HAS_ALTERNATES) or not build.has(HAS_PAGES))


HAS_PUBLISHING = Need("census of languages", _has_publishing, _why_unpublished)
# Of a whole crawl, so that no figure has a sampling error.
HAS_CENSUS = Need("census of a crawl", lambda build: build.has(HAS_PUBLISHING) and not build.has(HAS_PAGES), _why_not)
HAS_SITES_LANGUAGES = Need("languages of sites", lambda build: build.has(HAS_PUBLISHING) and build.has(HAS_PAGES))


def is_only_a_census(build: OpenBuild) -> bool:
    return build.has(HAS_CENSUS) and not build.has(HAS_LINKS)


def why_no_share(build: OpenBuild, source: str) -> str:
    """Where pages were chosen by language, another's domains were read only if they have the chosen one too."""
    if not (chosen := build.manifest.chosen_language) or source in ("", chosen):
        return ""
    return (
        f"Shares of the domains that publish in {language_name(source)} are not in this data: only sites with pages in "
        f"{language_name(chosen)} were read."
    )

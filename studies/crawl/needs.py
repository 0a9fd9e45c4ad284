"""What the tables of several studies need from a build."""

from ingest.commoncrawl.columnar_index import FIRST_CRAWL_WITH_LANGUAGES
from studies.builds.needs import HAS_PAGES, HAS_PAIRS, Need, page_fact
from studies.builds.reader import OpenBuild


def _would_lean(build: OpenBuild) -> bool:
    """Only the chosen hosts would have a language."""
    return bool(build.manifest.provenance.sites) and not build.manifest.provenance.directory


def _why_no_languages(build: OpenBuild) -> str:
    if not build.has(HAS_PAIRS):
        return f"{build.name} has no {HAS_PAIRS}."
    origin = build.manifest.provenance
    crawl = origin.crawl if (origin.crawl or "") >= FIRST_CRAWL_WITH_LANGUAGES else "latest"
    advice = f"`crawl-atlas import_languages {build.name} --crawl {crawl}` adds one."
    remedy = " " + build.remedy("Give its parent one, and cut it again." if origin.slice else advice)
    if not origin.sites:
        lack = f"{build.name} has no languages, since its WAT files state none"
        return f"{lack} and it has no language directory{' that knows its hosts' * bool(origin.directory)}.{remedy}"
    return (
        f"{build.full_name} has chosen sites and no language directory. Only the chosen hosts would have a language, "
        f"so the shares would lean towards them.{remedy}"
    )


def _has_languages(build: OpenBuild, of: str) -> bool:
    """A WAT file has no text, and only some carry the languages that Common Crawl detected."""
    return not build.manifest.is_of_extracts or bool(build.facts[f"{of}_with_language"])


def _why_no_ranks(build: OpenBuild) -> str:
    advice = f"`crawl-atlas import_ranks {build.name}` makes a version that has them."
    return f"{build.full_name} has no {HAS_WEB_RANKS}. {build.remedy(advice, is_a_reindex=True)}"


HAS_WEB_RANKS = Need("ranks from Common Crawl", lambda build: build.manifest.ranking, _why_no_ranks)
HAS_LANGUAGES = Need(
    "languages",
    lambda build: build.has(HAS_PAIRS) and _has_languages(build, "hosts") and not _would_lean(build),
    _why_no_languages,
)
HAS_TEXT = Need("page languages", lambda build: build.has(HAS_PAGES) and _has_languages(build, "pages"))
HAS_OTHER_LANGUAGES = Need(
    "pages of a second language", lambda build: build.has(HAS_LANGUAGES) and not build.manifest.chosen_language
)
HAS_OTHER_DOMAINS = Need(
    "pages of a second domain", lambda build: build.has(HAS_PAGES) and build.facts["crawled_domains"] != 1
)
HAS_SITES = Need("chosen sites", lambda build: build.manifest.provenance.sites and not build.manifest.provenance.slice)
HAS_DATES = page_fact("captured")
HAS_TRAITS = page_fact("traits")  # which site types need

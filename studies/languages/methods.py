"""How languages were told, and links between them counted, for a paper."""

from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_LINKS, HAS_PAGES, HAS_PAIRS, page_fact
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES, HAS_TEXT
from studies.languages.coverage import coverage_of
from studies.languages.limits import HOST_LANGUAGE_SHARE, MOST_LANGUAGES, PUBLISHED_PAGES, PUBLISHED_SHARE
from studies.languages.linking import Way
from studies.languages.lists import ASSET_LIST, PLATFORM_LIST
from studies.tables.description import crawl_of_directory, list_version
from studies.tables.formatting import percent, sentences


def describe_languages(build: OpenBuild) -> str:
    if not build.has(HAS_LINKS):
        return "The links out of a language that is never a source were not measured either." * build.has(HAS_PAIRS)
    if not build.has(HAS_LANGUAGES):
        known = "only the chosen hosts have" if build.has(HAS_TEXT) else "no host has"
        return sentences(_of_pages(build), f"Links between languages were not measured, since {known} a language.")
    return sentences(_of_pages(build), _of_hosts(build), _of_pairs(build), _unmeasured(build))


def _of_pages(build: OpenBuild) -> str:
    origin = build.manifest.provenance
    if not (build.has(HAS_TEXT) and origin.detector):
        return ""
    if build.manifest.is_of_extracts:
        return "A page's language is the one that Common Crawl recorded with CLD2, where that is reliable."
    model = f" (model SHA-256 {origin.model_sha256[:12]})" if origin.model_sha256 else ""
    return f"A page's language was detected in its visible text by {origin.detector}{model}."


def _of_hosts(build: OpenBuild) -> str:
    origin, crawl = build.manifest.provenance, crawl_of_directory(build)
    lists = f"platforms{list_version(build, PLATFORM_LIST.name)}"
    if ASSET_LIST.name in origin.lists:
        lists += f" or of hosts of assets{list_version(build, ASSET_LIST.name)}"
    directory = f"Common Crawl's index of {crawl}" if crawl else "an imported directory"
    by_pages = build.has(HAS_TEXT) or not origin.directory  # a slice's may all be in its parent
    rules = [
        f"the language that {directory} gives it" * bool(origin.directory),
        f"the language of at least {HOST_LANGUAGE_SHARE}% of its pages of known language" * by_pages,
    ]
    whose = " Hosts were judged before the slice was cut." * bool(origin.slice)
    return (
        f"A host on a list of {lists} counts as multilingual. Any other has "
        f"{' or, failing that, '.join(filter(None, rules))}, if there is one.{whose}"
    )


def _of_pairs(build: OpenBuild) -> str:
    coverage = coverage_of(build, way := Way.usual_for([build]))
    by_host = (
        "Links between languages are counted in host pairs: one host that links to another counts once, and "
        "multilingual hosts and those of unknown language take no part."
    )
    return sentences(
        by_host if way is Way.HOSTS else _by_page(build),
        f"Of all host pairs, {percent(coverage[0])} lead to a host of known language." if coverage else "",
    )


def _by_page(build: OpenBuild) -> str:
    by_directory = f"at least {PUBLISHED_PAGES} pages and {PUBLISHED_SHARE}% of its pages in the directory"
    signs = [
        "a page in it that was read",
        "an hreflang alternate from its own domain" * build.has(page_fact("alternates")),
        by_directory * bool(build.manifest.provenance.directory),
    ]
    return sentences(
        Way.PAGES.in_words,
        f"That is known from {' or '.join(filter(None, signs))}, unless it is a platform or has over {MOST_LANGUAGES} "
        "languages.",
        Way.PAGES.unit,
        "Pages of unknown language take no part, nor do other linked hosts that are multilingual or unknown.",
    )


def _unmeasured(build: OpenBuild) -> str:
    if chosen := build.manifest.chosen_language:
        return (
            f"The links of languages other than {language_name(chosen)} were not measured, and so neither were lift "
            "and whether links are returned."
        )
    return "The links out of a language none of whose hosts was read were not measured." * build.has(HAS_PAGES)

"""What a census rests on, in words."""

from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.census.needs import HAS_CENSUS, HAS_PUBLISHING, is_only_a_census
from studies.languages.limits import MOST_LANGUAGES, PUBLISHED_PAGES, PUBLISHED_SHARE
from studies.tables.description import crawl_of_directory
from studies.tables.formatting import counted, sentences

_INVENTED = (
    "The detector takes some pages for a small language that they are not in, such as Latin, so look at a small "
    "language's largest domains before you quote it."
)


def rests_on(build: OpenBuild) -> list[str]:
    """For every table, and for the methods paragraph."""
    apart = build.facts["apart_domains"]
    if build.has(HAS_PAGES):
        return _rests_on_pages(build, apart)
    return [
        f"A domain publishes in a language that has at least {PUBLISHED_PAGES} of its pages, and {PUBLISHED_SHARE}% of "
        f"those of known language, in Common Crawl's index of {crawl_of_directory(build)}.",
        "A small site cannot show two languages, so shares of domains are lower bounds.",
        f"A domain with {PUBLISHED_PAGES} pages in each of over {MOST_LANGUAGES} languages is mostly a platform or "
        f"machine translation, and is counted apart: its pages count, but it is not among any language's domains. "
        f"The whole crawl has {counted(apart, 'such domain')}.",
        _INVENTED,
    ]


def _rests_on_pages(build: OpenBuild, apart: int) -> list[str]:
    return [
        "A domain publishes in the languages of its pages here, and in those that their hreflang alternates declare on "
        "the same domain.",
        *filter(None, [only_alternates(build)]),
        "Some sites declare a country in place of a language, so that kr for Korea reads as Kanuri.",
        "A few pages may not show a site's second language, so shares of domains are lower bounds.",
        f"A domain with over {MOST_LANGUAGES} languages is mostly a platform or machine translation, and is counted "
        f"apart: its pages count, but it is not among any language's domains. This dataset has "
        f"{counted(apart, 'such domain')}.",
    ]


def only_alternates(build: OpenBuild) -> str:
    if not (chosen := build.manifest.chosen_language):
        return ""
    strays = ", or a page that the detector reads otherwise," * bool(build.manifest.provenance.sites)
    return (
        f"The pages were chosen as {language_name(chosen)}, so only their alternates{strays} can show a second "
        "language, and the domains of other languages have no shares."
    )


def describe_contents(build: OpenBuild) -> str:
    if not is_only_a_census(build):
        return ""
    return f"{counted(build.facts['census_pages'], 'page')} in {counted(build.facts['census_languages'], 'language')}"


def describe_census(build: OpenBuild) -> str:
    if not build.has(HAS_CENSUS):
        return sentences(*rests_on(build)) if build.has(HAS_PUBLISHING) else ""
    origin = build.manifest.provenance
    data = (
        f"The data are {describe_contents(build)}, from all of {origin.source}. A domain is the registered name by the "
        f"ICANN part of the Public Suffix List ({origin.suffix_list}). Links were not measured."
    )
    return sentences(
        data * is_only_a_census(build),
        "In the census, a page counts for the main language that Common Crawl detected with CLD2, and pages with none "
        "take no part.",
        *rests_on(build),
    )

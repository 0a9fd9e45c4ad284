"""The pages of the language study, and where the rest of the site leads to them."""

from collections.abc import Mapping
from functools import partial

from ingest.formats.language.codes import MIXED, UNKNOWN
from ingest.formats.language.names import covers
from ingest.kinds.offers import Question
from studies.builds.needs import HAS_LINKS, HAS_PAGES, HAS_PAIRS
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES
from studies.languages import findings
from studies.languages.charts import CHORD, PARTNERS
from studies.languages.filters import LinkFilters, PairFilters
from studies.languages.host_tables import HOST_LINKS
from studies.languages.limits import THIN_DOMAINS
from studies.languages.pages import languages, pairs, report
from studies.languages.suffixes import SUFFIX_PAIRS
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.pages.addresses import address, own_values
from studies.pages.declaration import Card, Glossary, Pages, Suggestions, Tab
from studies.pages.page import page_route
from studies.pages.searching import LANGUAGE, SUFFIX, Found
from studies.tables.fields import Names, is_top_level, typeable_name
from studies.tables.formatting import counted
from studies.tables.only import write_only
from studies.tables.selection import Selection

_WAYS = {"outgoing": "to", "incoming": "from"}
_OPENING_FILTERS = ("same=0", "same=1", f"same=0&min_domains={THIN_DOMAINS}")  # without which a page redirects


def _languages_card(build: OpenBuild) -> Card | None:
    if LANGUAGE_PAIRS.is_in(build) or not build.has(HAS_PAIRS):
        return _links_card(build)
    if build.has(HAS_LANGUAGES):
        why = "Languages are not in this version."
    elif build.manifest.provenance.sites:
        why = "Without a directory, only the chosen hosts have a language, so there are no shares."
    else:
        why = "Languages are not in this data. Their page says how to add them."
    return Card(report.LANGUAGES_TITLE, why, "languages")


def _links_card(build: OpenBuild) -> Card:
    """Its chord is of the links between languages, which those within one would dwarf."""
    filters, has_others = report.showing_filters(build), Selection(LANGUAGE_PAIRS, build, {"same": "0"}).count()
    is_thin = filters == findings.ALL_PAIRS
    chart, filters = findings.opening_chart(build), {"same": "0"} if is_thin and has_others else filters
    pairs, drawn = Selection(LANGUAGE_PAIRS, build, filters), chart if has_others else PARTNERS
    finding = findings.headline(pairs)
    return Card(report.LANGUAGES_TITLE, finding, "languages", drawn, filters, is_thin or chart is not CHORD)


def _suffixes_card(build: OpenBuild) -> Card:
    filters = findings.opening_filters(build, SUFFIX_PAIRS)
    pairs = Selection(SUFFIX_PAIRS, build, filters)
    return Card(report.SUFFIXES_TITLE, findings.headline(pairs), "suffixes", values=filters)


def _find_language(build: OpenBuild, code: str) -> Found | None:
    rows = [row for row in Selection(LANGUAGES, build, {}).rows() if covers(code, row["language"])]
    if not rows:
        return None

    def total(*names: str) -> int:
        return sum(row[name] or 0 for row in rows for name in names)

    hosts, pages = total("hosts"), total("pages")
    sites = min(hosts, pages) if build.has(HAS_PAGES) else hosts  # one that is only linked to shows no links of its own
    ways = {name: way for name, way in _WAYS.items() if any(row[name] is not None for row in rows)}  # those measured
    links = f"{counted(total(*ways), 'link')} {' and '.join(ways.values())} other languages"
    evidence = links if ways else counted(pages, "page") if build.has(HAS_PAGES) else "its links within the language"
    return Found(address(build, "language", code), evidence, sites if build.has(HAS_LINKS) else None)


def _find_suffix(build: OpenBuild, suffix: str) -> Found | None:
    if not (is_top_level(suffix) and (rows := Selection(SUFFIX_PAIRS, build, {"source": suffix}).rows(1))):
        return None
    url = address(build, "suffixes", values={"source": suffix, "same": "0"})
    domains = rows[0]["source_domains"]
    return Found(url, f"the links of {counted(domains, 'domain')}", domains)


def _with_filters(route: str, build: OpenBuild, values: Mapping[str, str], *codes: str) -> str:
    return address(build, route, *codes, values=own_values(values, LinkFilters))


def _suffixes_address(build: OpenBuild, values: Mapping[str, str], *ends: str) -> str:
    """A pair leads to its links, where those are kept, and otherwise to its linking suffix."""
    links = len(ends) == 2 and _suffix_links(build, values, *ends)
    return links or address(build, "suffixes", values=own_values(values, PairFilters) | {"focus": ends[0]})


def _suffix_links(build: OpenBuild, _: Mapping[str, str], source: str, target: str) -> str | None:
    only = write_only([("source", f".{source}"), ("target", f".{target}")])
    return address(build, "table", HOST_LINKS.name, values={"only": only}) if HOST_LINKS.is_in(build) else None


def _language_names(all_languages: Selection) -> list[str]:
    return [typeable_name(row["language"]) for row in all_languages.rows() if row["language"] not in (UNKNOWN, MIXED)]


def _suffix_names(suffix_pairs: Selection) -> list[str]:
    sources = suffix_pairs.summarise("list(source ORDER BY source_pairs DESC, source) AS all")["all"]
    return [f".{source}" for source in dict.fromkeys(sources or ())]


PAGES = Pages(
    [
        page_route("languages/", pairs.of_languages, "languages", offers_directory=True),
        page_route("languages/<str:code>/", languages.language, "language", offers_directory=True),
        page_route("languages/<str:source>/<str:target>/", languages.pair, "pair", offers_directory=True),
        page_route("suffixes/", pairs.of_suffixes, "suffixes"),
    ],
    [
        Tab("Languages", "languages", HAS_PAIRS, lambda build: build.has(HAS_LANGUAGES) and build.facts["pairs"]),
        Tab("Suffixes", "suffixes", HAS_LINKS),
    ],
    cards=[_languages_card, _suffixes_card],
    answers={Question.LINKS: _links_card},
    finders={LANGUAGE: _find_language, SUFFIX: _find_suffix},
    tables={"suffixes": [SUFFIX_PAIRS]},
    targets={
        "language": partial(_with_filters, "language"),
        "pair": partial(_with_filters, "pair"),
        "suffixes": _suffixes_address,
        "suffix-links": _suffix_links,
    },
    suggestions={
        Names.LANGUAGES: Suggestions(LANGUAGES, _language_names),
        Names.SUFFIXES: Suggestions(SUFFIX_PAIRS, _suffix_names),
    },
    glossary=Glossary("Languages", "on-languages", "languages/glossary.html", {"thin": THIN_DOMAINS}),
    chapters=[report.languages, report.suffixes],
    not_for_robots=["languages/*/*/"],
    for_robots=[f"{page}/?{filters}$" for page in ("languages", "suffixes") for filters in _OPENING_FILTERS],
)

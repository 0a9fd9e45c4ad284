"""What pages load, counted by pages and by domains."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from studies.builds.needs import HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.charts.counted import CountedTable, Counts
from studies.crawl.needs import HAS_TEXT
from studies.scripts.needs import HAS_IMPLIED, HAS_LOADS, HAS_MARKERS, HAS_MARKUP, OF_SCRIPTS
from studies.scripts.tables import risk
from studies.scripts.tables.caveats import script_caveats, tag_caveats
from studies.scripts.tables.columns import (
    CATEGORY,
    FILE,
    LIBRARY,
    OWN_DOMAIN,
    SCRIPT_WAYS,
    VERSION,
    WAY,
    WAY_NEEDS,
    version_rows,
)
from studies.scripts.tables.parameters import OneLibrary
from studies.scripts.tables.top_lists import (
    PAGES,
    CategoryFilters,
    CategoryOptions,
    ListFilters,
    TopList,
    domains_leading_to,
    sites,
)
from studies.scripts.tables.version_series import BY_MAJOR, VersionFilters
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, AnyTable, Column, Query, Row, Subject, Table, Unit
from studies.tables.filters import equal_to_given
from studies.tables.intervals import interval_caveats
from studies.tables.presentation import Presentation

_COMMONEST_HOST = Column(
    "commonest_host",
    Unit.TEXT,
    "The host that serves a file of this name to the most pages.",
    label="commonest host",
    holds="script-host",
)
_WHEREVER_SERVED = "A name counts wherever it is served from."


class _Libraries(TopList):
    def counts(self, build: OpenBuild, filters: ListFilters) -> Counts:
        """Where generator tags are all the markup that was read, finding none does not show that there is none."""
        counts = super().counts(build, filters)
        if build.has(HAS_MARKERS) or not build.has(HAS_IMPLIED):
            return counts
        sql = f"SELECT * REPLACE (nullif(markup_pages, 0) AS markup_pages) FROM ({counts.rows.sql})"
        return counts._replace(rows=replace(counts.rows, sql=sql))


SCRIPT_FILES = TopList(
    name="script-files",
    title="Script files",
    description="Scripts by file name, wherever they are served from.",
    key=FILE,
    domains=domains_leading_to(lambda row: sites(file=row["file"])),
    more=[_COMMONEST_HOST],
    chart_title="The most used script files",
    caveats=tag_caveats,
    chart_note=_WHEREVER_SERVED,
)
LIBRARIES = _Libraries(
    name="libraries",
    title="Libraries",
    description="Libraries and services that a page's scripts or markup show, and those that they need.",
    key=LIBRARY,
    domains=domains_leading_to(lambda row: sites(library=row["library"])),
    made_from=[*OF_SCRIPTS, "markers", "traits"],
    more=[CATEGORY],
    later=[
        *(
            Column(
                f"{how}_pages",
                Unit.COUNT,
                f"The pages on which {way} loads it.",
                WAY_NEEDS.get(how),
                label=f"by {WAY.words[how]}",
            )
            for how, way in SCRIPT_WAYS.items()
        ),
        Column(
            "markup_pages",
            Unit.COUNT,
            "The pages that carry its own attribute, id or generator tag.",
            WAY_NEEDS["markup"],
            blank=NOT_IN_DATA,
            label="by markup",
        ),
        Column(
            "implied_pages",
            Unit.COUNT,
            "The pages that do not show it, but load a library that cannot run without it.",
            WAY_NEEDS["implied"],
            label="implied",
        ),
    ],
    parameters=CategoryFilters,
    options=CategoryOptions,
    chart_title="The most used libraries",
    caveats=lambda basis, filters: [*script_caveats(basis, filters), *interval_caveats(basis.build)],
    spreads="library_spreads",
)
SCRIPT_URLS = TopList(
    name="script-urls",
    title="External script URLs",
    description="Scripts that pages load from another domain.",
    key=Column("url", Unit.TEXT, "The script's address, without its port or query string.", label="address"),
    domains=domains_leading_to(lambda row: sites(url=row["url"])),
    chart_title="The most used external scripts",
    caveats=tag_caveats,
)
SCRIPT_PROTOCOLS = TopList(
    name="script-protocols",
    title="Protocols",
    description="How script tags name their source. A page counts under each way that it uses.",
    key=Column(
        "protocol",
        Unit.TEXT,
        "How the tag's address begins: with https, with http, with // to take the page's protocol "
        "(protocol-relative), or with no host at all (relative).",
    ),
    domains=domains_leading_to(lambda row: sites(protocol=row["protocol"])),
    chart_title="http against https",
    caveats=tag_caveats,
)
WIDGETS = TopList(
    name="widgets",
    title="Inline widgets",
    description=(
        "Services that code written into the page goes on to load: analytics, tag managers, pixels and buttons."
    ),
    key=Column("widget", Unit.TEXT, "The service that the page's own code loads."),
    domains=domains_leading_to(lambda row: sites(library=row["widget"], how="inline")),
    more=[CATEGORY],
    parameters=CategoryFilters,
    options=CategoryOptions,
    need=HAS_MARKUP,
    chart_title="The most used inline widgets",
)
UNRECOGNISED_SCRIPTS = TopList(
    name="unrecognised-scripts",
    title="Unrecognised scripts",
    description="The files that no rule recognises. The first rows show which rule to write next.",
    key=FILE,
    domains=domains_leading_to(lambda row: sites(file=row["file"], unrecognised="1")),
    more=[_COMMONEST_HOST],
    chart_title="The most used unrecognised scripts",
    caveats=tag_caveats,
    chart_note=_WHEREVER_SERVED,
)


class _Whole(NamedTuple):
    """What a breakdown's shares are of."""

    product: str
    key: str
    meaning: str


def _of_the_librarys_pages(part: str) -> _Whole:
    return _Whole("libraries", "library", f"Of the pages that load the library, the share that {part}.")


def _breakdown(
    name: str,
    title: str,
    description: str,
    key: Column,
    rows_behind: Callable[[Row], Subject],
    whole: _Whole,
    need: Need = HAS_PAGES,
) -> Table[OneLibrary]:
    product = name.replace("-", "_")
    rows = f"""(
        SELECT part.*, 100 * part.pages / whole.pages AS share
        FROM {product} part JOIN {whole.product} whole USING ({whole.key})
    )"""
    share = Column("share", Unit.PERCENT, whole.meaning)
    return Table(
        name,
        title,
        description,
        [LIBRARY, key, PAGES, domains_leading_to(rows_behind), share],
        f"pages DESC, library, {key.name} NULLS LAST",
        lambda _, chosen: equal_to_given(library=chosen.library).applied_to(rows),
        OneLibrary,
        need,
        reads=[product, whole.product, "known_libraries"],
        caveats=script_caveats,
    )


_VERSIONS: Table[Any] = _breakdown(
    "library-versions",
    "Versions",
    "The versions that script URLs and markup state.",
    VERSION,
    version_rows,
    _of_the_librarys_pages("loads each version"),
)


def _with_advisories(basis: Basis, chosen: VersionFilters) -> Query:
    versions = _VERSIONS.query(basis, chosen)
    if chosen.major == "1":
        basis.build.require_products(["loads"])
        versions = replace(versions, sql=versions.sql.replace("FROM library_versions", f"FROM {BY_MAJOR}"))
    joined = f"FROM ({versions.sql}) LEFT JOIN {risk.VERDICTS} USING (library, version)"
    return replace(versions, sql=joined) if basis.build.holds(["version_advisories"]) else versions


LIBRARY_VERSIONS: Table[Any] = replace(
    _VERSIONS,
    parameters=VersionFilters,
    costly=lambda chosen: chosen.major == "1",
    columns=[*_VERSIONS.columns, risk.ADVISORY_LIST],
    query=_with_advisories,
    caveats=lambda basis, chosen: [*script_caveats(basis, chosen), *risk.version_caveats(basis.build)],
    present=risk.present_advisories,
)
LIBRARY_WAYS = _breakdown(
    "library-ways",
    "How libraries are loaded",
    "By a tag, a deferred script or inline code, or as its markup shows or another library implies. "
    "A page counts under each way that it uses.",
    WAY,
    lambda row: sites(library=row["library"], how=row["how"]),
    _of_the_librarys_pages("loads it in each way"),
    HAS_LOADS,
)
LIBRARY_HOSTS = _breakdown(
    "library-hosts",
    "Where libraries are served from",
    "The hosts that serve each library.",
    Column(
        "host",
        Unit.TEXT,
        "The host that serves it, unless that is on the page's own domain.",
        subject="script-host",
        blank="own domain",
    ),
    lambda row: sites(library=row["library"], only_host=row["host"] or OWN_DOMAIN),
    _of_the_librarys_pages("gets it from each host"),
)
LIBRARY_LANGUAGES = _breakdown(
    "library-languages",
    "Libraries by language",
    "Library use by the language of the page.",
    Column("language", Unit.LANGUAGE, "The language of the pages.", subject="language"),
    lambda row: sites(library=row["library"], language=row["language"]),
    _Whole("languages", "language", "Of the pages in each language, the share that loads the library."),
    HAS_TEXT,
)
_TLDS = _breakdown(
    "library-tlds",
    "Libraries by top-level domain",
    "Library use by the last label of the page's domain.",
    Column(
        "tld",
        Unit.TEXT,
        "The last part of the pages' domain, such as .org or .uk.",
        label="top-level domain",
        holds="suffixes",
    ),
    lambda row: sites(library=row["library"], suffix=row["tld"]),
    _Whole("tlds", "tld", "Of the pages under each top-level domain, the share that loads the library."),
)
LIBRARY_TLDS = replace(_TLDS, present=lambda *_: Presentation(formats={"tld": ".{}".format}))

TABLES: list[AnyTable | CountedTable] = [
    LIBRARIES,
    SCRIPT_FILES,
    SCRIPT_URLS,
    SCRIPT_PROTOCOLS,
    WIDGETS,
    UNRECOGNISED_SCRIPTS,
    LIBRARY_VERSIONS,
    LIBRARY_HOSTS,
    LIBRARY_LANGUAGES,
    LIBRARY_TLDS,
    LIBRARY_WAYS,
]

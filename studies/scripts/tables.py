"""What pages load, counted by pages and by domains."""

from functools import partial
from typing import NamedTuple

from studies.charts.counted import DOMAINS, CountedTable
from studies.index.manifest import Need
from studies.scripts.parameters import OneLibrary
from studies.tables.basis import Basis
from studies.tables.declaration import AnyTable, Column, Table, Unit
from studies.tables.filters import equal_to_given
from studies.tables.intervals import interval_caveats

LIBRARY = Column("library", Unit.TEXT, "The library or service.", subject="library")
CATEGORY = Column("category", Unit.TEXT, "What kind of thing it is.")
FILE = Column("file", Unit.TEXT, "The last segment of the script's path, in lower case.", subject="file")
PAGES = Column("pages", Unit.COUNT, "Pages that load it, each counted once.")

_COMMONEST_HOST = Column("commonest_host", Unit.TEXT, "The host that serves a file of this name to the most pages.")
_WHEREVER_SERVED = "A name counts wherever it is served from."


def script_caveats(basis: Basis) -> list[str]:
    pages, domains = basis.index.facts["pages"], basis.index.facts["crawled_domains"]
    return [
        f"Lower bounds from static HTML, out of {pages:,} pages on {domains:,} domains: "
        "bundled and injected scripts are not seen."
    ]


counted_scripts = partial(CountedTable, pages=PAGES, caveats=script_caveats)

SCRIPT_FILES = counted_scripts(
    name="script-files",
    title="Script files",
    description="Scripts by file name, wherever they are served from.",
    key=FILE,
    more=[_COMMONEST_HOST],
    chart_title="The most used script files",
    chart_note=_WHEREVER_SERVED,
)
LIBRARIES = counted_scripts(
    name="libraries",
    title="Libraries",
    description="Libraries and services recognised in script URLs. A plugin is not its library.",
    key=LIBRARY,
    more=[CATEGORY],
    chart_title="The most used libraries",
    caveats=lambda basis: [*script_caveats(basis), *interval_caveats(basis.index)],
    spreads="library_spreads",
)
SCRIPT_URLS = counted_scripts(
    name="script-urls",
    title="External script URLs",
    description="Scripts that pages load from another domain.",
    key=Column("url", Unit.TEXT, "The script's URL, without its port or query string."),
    chart_title="The most used external scripts",
)
SCRIPT_PROTOCOLS = counted_scripts(
    name="script-protocols",
    title="Protocols",
    description="How script tags name their source. A page counts under each way that it uses.",
    key=Column("protocol", Unit.TEXT, "https, http, protocol-relative (//host/…) or relative."),
    chart_title="http against https",
)
WIDGETS = counted_scripts(
    name="widgets",
    title="Inline widgets",
    description=(
        "Services that code written into the page goes on to load: analytics, tag managers, pixels and buttons."
    ),
    key=Column("widget", Unit.TEXT, "The service."),
    more=[CATEGORY],
    need=Need.MARKUP,
    chart_title="The most used inline widgets",
)
UNRECOGNISED_SCRIPTS = counted_scripts(
    name="unrecognised-scripts",
    title="Unrecognised scripts",
    description="The files that no rule recognises. The first rows show which rule to write next.",
    key=FILE,
    more=[_COMMONEST_HOST],
    chart_title="The most used unrecognised scripts",
    chart_note=_WHEREVER_SERVED,
)


class _Whole(NamedTuple):
    """What a breakdown's shares are of."""

    product: str
    key: str
    description: str


_ALL_WITH_THE_LIBRARY = _Whole("libraries", "library", "with the library")


def _breakdown(
    name: str, title: str, description: str, key: Column, product: str, whole: _Whole, need: Need = Need.PAGES
) -> Table[OneLibrary]:
    rows = f"""(
        SELECT part.*, 100 * part.pages / whole.pages AS share
        FROM {product} part JOIN {whole.product} whole USING ({whole.key})
    )"""
    return Table(
        name,
        title,
        description,
        [LIBRARY, key, PAGES, DOMAINS, Column("share", Unit.PERCENT, f"pages over all pages {whole.description}.")],
        f"pages DESC, library, {key.name} NULLS LAST",
        lambda _, chosen: equal_to_given(library=chosen.library).applied_to(rows),
        OneLibrary,
        need,
        reads=[product, whole.product, "known_libraries"],
        caveats=script_caveats,
    )


LIBRARY_VERSIONS = _breakdown(
    "library-versions",
    "Versions",
    "The versions that script URLs state.",
    Column("version", Unit.TEXT, "The version. Empty if the URL states none that can be trusted.", blank="not stated"),
    "library_versions",
    _ALL_WITH_THE_LIBRARY,
)
LIBRARY_HOSTS = _breakdown(
    "library-hosts",
    "Where libraries are served from",
    "The hosts that serve each library.",
    Column(
        "host",
        Unit.TEXT,
        "The external host. Empty for the page's own domain.",
        subject="script-host",
        blank="own domain",
    ),
    "library_hosts",
    _ALL_WITH_THE_LIBRARY,
)
LIBRARY_LANGUAGES = _breakdown(
    "library-languages",
    "Libraries by language",
    "Library use by the language of the page.",
    Column("language", Unit.LANGUAGE, "The language of the pages.", subject="language"),
    "library_languages",
    _Whole("languages", "language", "in the language"),
    Need.TEXT,
)
LIBRARY_TLDS = _breakdown(
    "library-tlds",
    "Libraries by top-level domain",
    "Library use by the last label of the page's domain.",
    Column("tld", Unit.TEXT, "The top-level domain of the pages."),
    "library_tlds",
    _Whole("tlds", "tld", "in the top-level domain"),
)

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
]

"""What pages load, counted by pages and by domains."""

from collections.abc import Sequence
from typing import NamedTuple

from studies.index.manifest import Need
from studies.scripts.parameters import OneLibrary, ScriptSearch
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.filters import equal_to_given

LIBRARY = Column("library", Unit.TEXT, "The library or service.", subject="library")
CATEGORY = Column("category", Unit.TEXT, "What kind of thing it is.")
FILE = Column("file", Unit.TEXT, "The last segment of the script's path, in lower case.", subject="file")
PAGES = Column("pages", Unit.COUNT, "Pages that load it, each counted once.")
DOMAINS = Column("domains", Unit.COUNT, "Domains with such a page.")

_PAGE_SHARE = Column("page_share", Unit.PERCENT, "pages over all pages of the dataset.")
_DOMAIN_SHARE = Column("domain_share", Unit.PERCENT, "domains over all crawled domains.")
_COMMONEST_HOST = Column("commonest_host", Unit.TEXT, "The host that serves a file of this name to the most pages.")


def ranking(
    name: str,
    title: str,
    description: str,
    key: Column,
    product: str,
    more: Sequence[Column] = (),
    need: Need = Need.PAGES,
) -> Table:
    """A searchable table with one row for each value of `key`, the most used first."""

    def query(search: ScriptSearch) -> Query:
        found, facts = search.matching(key.name).applied_to(product), search.index.facts
        shares = "100 * pages / $all_pages AS page_share, 100 * domains / $all_domains AS domain_share"
        return Query(
            f"SELECT *, {shares} {found.sql}",
            {**found.arguments, "all_pages": facts["pages"], "all_domains": facts["crawled_domains"]},
        )

    columns = [key, PAGES, DOMAINS, _PAGE_SHARE, _DOMAIN_SHARE, *more]
    return Table(
        name, title, description, columns, f"pages DESC, {key.name}", query, ScriptSearch, need, reads=[product]
    )


SCRIPT_FILES = ranking(
    "script-files",
    "Script files",
    "Scripts by file name, wherever they are served from.",
    FILE,
    "script_files",
    [_COMMONEST_HOST],
)
LIBRARIES = ranking(
    "libraries",
    "Libraries",
    "Libraries and services recognised in script URLs. A plugin is not its library.",
    LIBRARY,
    "libraries",
    [CATEGORY],
)
SCRIPT_URLS = ranking(
    "script-urls",
    "External script URLs",
    "Scripts that pages load from another domain.",
    Column("url", Unit.TEXT, "The script's URL, without its port or query string."),
    "script_urls",
)
SCRIPT_PROTOCOLS = ranking(
    "script-protocols",
    "Protocols",
    "How script tags name their source. A page counts under each way that it uses.",
    Column("protocol", Unit.TEXT, "https, http, protocol-relative (//host/…) or relative."),
    "script_protocols",
)
WIDGETS = ranking(
    "widgets",
    "Inline widgets",
    "Services that code written into the page goes on to load: analytics, tag managers, pixels and buttons.",
    Column("widget", Unit.TEXT, "The service."),
    "widgets",
    [CATEGORY],
    Need.MARKUP,
)
UNRECOGNISED_SCRIPTS = ranking(
    "unrecognised-scripts",
    "Unrecognised scripts",
    "The files that no rule recognises. The first rows show which rule to write next.",
    FILE,
    "unrecognised_scripts",
    [_COMMONEST_HOST],
)


class _Whole(NamedTuple):
    """What a breakdown's shares are of."""

    product: str
    key: str
    description: str


_ALL_WITH_THE_LIBRARY = _Whole("libraries", "library", "with the library")


def _breakdown(
    name: str, title: str, description: str, key: Column, product: str, whole: _Whole, need: Need = Need.PAGES
) -> Table:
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
        lambda parameters: equal_to_given(parameters, "library").applied_to(rows),
        OneLibrary,
        need,
        reads=[product, whole.product, "known_libraries"],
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

TABLES = [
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

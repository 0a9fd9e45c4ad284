from dataclasses import dataclass

from ingest.recipes.inputs import SITE_STATES, shard_frame
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.crawl.needs import HAS_DATES, HAS_SITES
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, AnyTable, Column, Query, Table, Unit
from studies.tables.fields import choice_field, domain_field, host_suffix_field
from studies.tables.filters import Condition, Search, equal_to_given
from studies.tables.parameters import Parameters


def _shards(basis: Basis, _: Parameters) -> Query:
    build = basis.build
    if not build.pinned and (rows := build.files_now()) is not None:
        return Query("FROM shard_rows", frames={"shard_rows": rows})
    if not (build.has(HAS_LINKS) or build.holds(["shards"])):  # it has no files
        return Query("FROM shard_rows", frames={"shard_rows": shard_frame([])})
    build.require_products(["shards"])
    return Query("FROM shards" if build.has(HAS_PAGES) else "SELECT * REPLACE (NULL::BIGINT AS pages) FROM shards")


SHARDS = Table(
    "shards",
    "Files",
    "The archive files of the dataset: as they are now, or as they were for a pinned version.",
    [
        Column(
            "source",
            Unit.TEXT,
            "The file's name, without its folder or address. Common Crawl's files have their path.",
            label="file",
        ),
        Column(
            "state",
            Unit.TEXT,
            "How far the file has come: queued, running, done, damaged, duplicate, failed or cancelled.",
        ),
        Column(
            "pages",
            Unit.COUNT,
            "The file's pages that count. A damaged file gives those before the damage.",
            blank=NOT_IN_DATA,
        ),
        Column("reason", Unit.TEXT, "What went wrong, or which copy counts instead."),
    ],
    order="position",
    query=_shards,
    parameters=Parameters,
    need=None,
    is_live=True,
)

PAGES = Table(
    "pages",
    "Pages",
    "Every page, by file and then in the order of its archive. Two captures of a URL are two pages.",
    [
        Column("url", Unit.URL, "The page's address.", label="address"),
        Column(
            "host",
            Unit.TEXT,
            "The page's host: the name in its address, in lower case and without a leading www.",
            holds="domain",
        ),
        Column("language", Unit.LANGUAGE, "The language of the page's visible text, if it could be told."),
        Column("captured", Unit.TEXT, "When the page was captured, in UTC.", need=HAS_DATES),
    ],
    order="page",
    query=lambda _, search: search.matching("url").applied_to("pages", follows=("pages", "page")),
    parameters=Search,
    reads=["pages"],
)


@dataclass(frozen=True)
class LinkFilters(Parameters):
    source: str = domain_field("From", "Only links from this domain.")
    target: str = domain_field("To", "Only links to this domain.")
    suffix: str = host_suffix_field(
        "Ending",
        "Only links from domains that end so, such as gov.uk. If only a linking domain is named, links to them.",
    )

    def with_suffix(self) -> Condition:
        end = "target" if self.source and not self.target else "source"
        return Condition(f"ends_with('.' || {end}, $end)", {"end": f".{self.suffix}"}) if self.suffix else Condition()


def _links(_: Basis, filters: LinkFilters) -> Query:
    chosen = equal_to_given(source=filters.source, target=filters.target) & filters.with_suffix()
    if filters.target:
        return chosen.applied_to("links_by_target")
    return chosen.applied_to("links", follows=("links", "source, target"))


LINKS = Table(
    "links",
    "Links between domains",
    "Every link from one domain to another.",
    [
        Column("source", Unit.TEXT, "The linking domain.", subject="domain", label="from"),
        Column("target", Unit.TEXT, "The linked domain.", subject="domain", label="to"),
        Column("pages", Unit.COUNT, "The pages of the linking domain that link to the linked one."),
    ],
    order="source, target",
    query=_links,
    parameters=LinkFilters,
    reads=["links", "links_by_target"],
)


@dataclass(frozen=True)
class SelectionFilters(Search):
    state: str = choice_field("State", "Only the sites in this state.", [("", "Any"), *((s, s) for s in SITE_STATES)])


SELECTION = Table(
    "selection",
    "Chosen sites",
    "What became of every site that was chosen or listed.",
    [
        Column("domain", Unit.TEXT, "A site that was chosen or listed: a domain, or a host below one.", holds="domain"),
        Column("pages", Unit.COUNT, "The site's pages in the dataset."),
        Column("state", Unit.TEXT, f"What became of the site: {', '.join(SITE_STATES)}."),
    ],
    order="domain",
    query=lambda _, filters: (filters.matching("domain") & equal_to_given(state=filters.state)).applied_to("selection"),
    parameters=SelectionFilters,
    need=HAS_SITES,
    reads=["selection"],
)

TABLES: list[AnyTable] = [SHARDS, SELECTION, PAGES, LINKS]

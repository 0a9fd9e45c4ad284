"""A worker's part in slicing: copy the parent's matching pages, and the languages and types that it gives their hosts.

A slice may be public while its parent is not, so nothing else is copied: no names of files, no counts, and
no columns of a list.
"""

from collections import Counter
from collections.abc import Collection
from typing import Any

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import F
from msgspec.structs import replace

from ingest import storage
from ingest.datasets.job_database import job_database
from ingest.errors import InputError, MustWaitError
from ingest.formats.criteria import Criteria
from ingest.formats.page import Site
from ingest.formats.site_lists import site_among
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import FINISHED, State
from ingest.kinds.builds import Builds, Version
from ingest.kinds.provenance import describe_files, is_sample
from ingest.kinds.registry import kind_of
from ingest.kinds.slice.filters import SliceFilters
from ingest.kinds.slice.matching_pages import MAY_LACK_ORIGINALS, MatchingPages
from ingest.kinds.slice.parents import check_has_facts
from ingest.models import Dataset, Shard, Slice
from ingest.recipes.connections import Connection, literal, parquet
from ingest.recipes.inputs import READ, SiteEntry
from ingest.recipes.origin import Asked, Origin
from ingest.recipes.page_rows import page_template
from ingest.recipes.relations import RANKS

# What it may tell of its parent's request. A count, a seed or a list's digest would tell what else the parent holds.
_INHERITED = {
    "crawl",
    "kind",
    "detector",
    "pages_per_site",
    "home_page",
    "release",
    "language",
    "suffix",
    "type",
    "since",
    "until",
    "latest",
}

_HOSTS = """
    WITH pages AS (SELECT host, links FROM {pages})
    SELECT host, language, language_source, {type} AS type, {others} AS other_languages FROM hosts
    WHERE host IN (SELECT host FROM pages UNION SELECT link.host FROM (SELECT unnest(links) AS link FROM pages))
"""
_OTHER_LANGUAGES = """
    (SELECT coalesce(list(language ORDER BY language), []) FROM other_languages AS other WHERE other.host = hosts.host)
"""
_GAINED = "SELECT url, captured, digest FROM {new} EXCEPT SELECT url, captured, digest FROM {old} LIMIT 1"


def cut_slice(builds: Builds, attempt: Attempt[Slice]) -> None:
    dataset, filters = attempt.job.dataset, msgspec.convert(attempt.job.criteria, SliceFilters)
    parent, version, shards = _parent_as_indexed(attempt.job, builds)
    if version is None:
        _empty(attempt, parent, None, filters)
        return
    check_has_facts(parent, filters)
    if filters.type and not version.has_types:
        raise InputError(f"The index of {parent} has no site types. `crawl-atlas reindex {parent}` adds them.")
    dataset.update(may_have_spare_tables=True)
    copies: dict[Shard, Shard] = {}
    with job_database(attempt) as connection:
        version.define_hosts(connection)
        matching = MatchingPages(connection, shards, filters, attempt.scratch)
        for number, shard in enumerate(shards):
            attempt.pause(0)
            name = f"part-{len(copies) + 1:06}"
            if pages := matching.copy(number, local := attempt.scratch / f"{name}.parquet"):
                copies[shard] = _copy_of(shard, dataset, name, pages, attempt.store(local, dataset.pages_folder))
        if not copies:
            _empty(attempt, parent, version.number, filters)
            return
        tables = [copy.page_table for copy in copies.values()]
        _check_consent(attempt, connection, parent, version.origin, tables)
        origin = _inheritance(parent, version.origin, filters, shards, list(copies), matching.describe_missing())
        hosts_file = _store_hosts(attempt, connection, version, tables)
        besides = {"sites": _sites(connection, filters, tables), "tables": _copy_ranks(attempt, parent, version)}
        inheritance = msgspec.to_builtins(origin.origin_fields() | besides)
    _replace_shards(attempt, version.number, copies.values(), inheritance=inheritance, hosts_file=hosts_file)


def _empty(attempt: Attempt[Slice], parent: Dataset, version: int | None, filters: SliceFilters) -> None:
    """A first cut that finds nothing is a mistake. A later one must not go on serving what its parent has lost."""
    if attempt.job.inheritance is None:
        raise InputError(f"{parent} has no {filters}.")
    _replace_shards(attempt, version, [], hosts_file="")


def _replace_shards(attempt: Attempt[Slice], version: int | None, copies: Collection[Shard], **fields: Any) -> None:
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=attempt.job.dataset_id)
        with attempt.finishing(parent_version=version, **fields):
            dataset.shards.all().delete()
            Shard.objects.bulk_create(copies, batch_size=500)
            dataset.revise(may_have_spare_tables=True)
            if not copies:
                dataset.update(emptied_at_revision=F("revision"))


def _check_consent(
    attempt: Attempt[Slice], connection: Connection, parent: Dataset, origin: Origin, tables: list[str]
) -> None:
    """A public slice takes in more of a private parent only as that stood when someone agreed to it."""
    row = Slice.objects.select_related("dataset").get(pk=attempt.job.pk)
    if parent.public or not row.dataset.public or row.approved_revision == parent.revision:
        return
    before = list(row.dataset.shards.values_list("page_table", flat=True))
    kept = sorted(set(before) - set(storage.missing(before)))
    new, old = (
        parquet([*map(storage.address, files), page_template(attempt.scratch)], by_name=True)
        for files in (tables, kept)
    )
    known_keys = (None, origin.provenance.directory, (row.inheritance or {}).get("directory_key"))
    gains_a_directory = origin.directory_key not in known_keys  # a crawl's has its name for a key
    if gains_a_directory or connection.execute(_GAINED.format(new=new, old=old)).fetchone():
        raise InputError(
            f"It is public, and would gain data of {parent}, which is private. To agree to that, add --public, or "
            "press “Cut again and publish” in the admin."
        )


def _parent_as_indexed(row: Slice, builds: Builds) -> tuple[Dataset, Version | None, list[Shard]]:
    """With its build and the shards behind it, in the build's order. It has none if it was emptied."""
    with transaction.atomic():
        if not (parent := Dataset.objects.select_for_update().filter(pk=row.parent_id or 0).first()):
            raise InputError("Its parent was deleted.")
        if builds.is_awaited(parent):
            raise MustWaitError(f"waiting for the index of {parent}", settings.ATLAS_COOL_DOWN_SECONDS)
        if not kind_of(parent).has_input():
            return parent, None, []
        if not (version := builds.open(parent)):
            raise InputError(f"{parent} has no index of its present files. `crawl-atlas reindex {parent}` makes one.")
        shards = parent.shards.filter(state__in=FINISHED).defer("marks")
        return parent, version, sorted(shards, key=lambda shard: (shard.source, shard.location))


def _copy_of(shard: Shard, dataset: Dataset, name: str, pages: int, page_table: str) -> Shard:
    return Shard(
        dataset=dataset,
        location=f"slice:{name}",
        source=name,
        state=shard.state,
        reason=f"{name} is from a damaged file." if shard.state == State.DAMAGED else "",
        page_table=page_table,
        page_table_version=shard.page_table_version,
        sha256=shard.sha256,
        suffix_list=shard.suffix_list,
        pages=pages,
    )


def _store_hosts(attempt: Attempt[Slice], connection: Connection, parent: Version, page_tables: list[str]) -> str:
    local = attempt.scratch / "hosts.parquet"
    pages = parquet([storage.address(table) for table in page_tables], by_name=True)
    others = _OTHER_LANGUAGES if "host_links_by_page" in parent.facts else "NULL::VARCHAR[]"
    query = _HOSTS.format(pages=pages, others=others, type="type" if parent.has_types else "NULL::VARCHAR")
    connection.execute(f"COPY ({query}) TO {literal(local)} (FORMAT parquet, COMPRESSION zstd)")
    return attempt.store(local, attempt.job.dataset.pages_folder)


def _copy_ranks(attempt: Attempt[Slice], parent: Dataset, version: Version) -> dict[str, list[str]]:
    """Whole, so that they tell nothing of the parent. Those of a pack would go with it."""
    if not version.ranks:
        return {}
    if storage.missing(version.ranks):
        raise InputError(f"The ranks of {parent} are missing from storage. Import them again.")
    (local := attempt.scratch / "ranks.parquet").write_bytes(storage.read(version.ranks[0]))
    return {RANKS: [attempt.store(local, attempt.job.dataset.pages_folder)]}


def _sites(connection: Connection, filters: SliceFilters, page_tables: list[str]) -> list[SiteEntry]:
    """Those with pages, among the entries of its own list, or else among its parent's sites below a domain."""
    listed = set(filters.domains or (site for (site,) in connection.sql("SELECT subsite FROM subsites").fetchall()))
    pages: Counter[str] = Counter()
    if listed:
        tables = parquet([storage.address(table) for table in page_tables], by_name=True)
        for host, domain, count in connection.sql(
            f"SELECT host, domain, count(*) FROM {tables} GROUP BY ALL"
        ).fetchall():
            pages[site_among(Site(host, domain), listed)] += count
    return [SiteEntry(site, pages[site], READ) for site in sorted(listed & pages.keys())]


def _inheritance(
    parent: Dataset, origin: Origin, filters: SliceFilters, shards: list[Shard], used: list[Shard], missing: str | None
) -> Origin:
    old, asked, sites = origin.provenance, origin.request.values, origin.provenance.sites
    data = old.source.partition("; ")[0] if old.slice or sites else describe_files(parent, [one.source for one in used])
    if sites and not old.slice:  # without their number
        criteria = Criteria(origin.request.choice.language, origin.request.choice.suffix)
        sites = f"chosen sites, with {criteria.up_to(asked['pages_per_site'])} each"
    kept = f"{f'{old.slice}, and of those' if old.slice else 'a slice:'} only the {filters}"
    provenance = replace(
        old,
        source="; ".join(filter(None, [data, sites, kept])),
        seed=None,  # which would tell what else the parent holds
        files=len(used),
        directory=old.directory if old.directory == origin.directory_key else "imported from a file",
        sites=sites,
        slice=kept,
        domain_list=filters.list_digest or None,
        date=None,  # its build finds its own
        captured_from=None,
        captured_until=None,
        # A parent that is a slice has no revisits left to count.
        missing_originals=(old.missing_originals and MAY_LACK_ORIGINALS) if old.slice else missing,
    )
    told = {name: asked[name] for name in asked if name in _INHERITED}
    if "domains" in asked:
        told["domains"] = True
    return Origin(
        provenance=provenance,
        directory_key=origin.directory_key,
        is_sample=origin.is_sample or is_sample(parent, [shard.source for shard in shards]),
        ranking=origin.ranking,
        lineage=[*origin.lineage, Asked(origin.request.kind, told)],
    )

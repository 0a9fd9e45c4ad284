"""A worker's part in slicing: copy the parent's matching pages, and the languages and types that it gives their hosts.

A slice may be public while its parent is not, so nothing else is copied: no names of files, and no counts.
"""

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
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import FINISHED, State
from ingest.models import Dataset, Shard, Slice
from ingest.recipes.connections import Connection, literal, parquet
from ingest.recipes.page_rows import page_template
from studies.builds.needs import page_fact
from studies.versions.access import InstalledBuild
from studies.versions.chosen_lists import all_lists
from studies.versions.matching_pages import MAY_LACK_ORIGINALS, MatchingPages
from studies.versions.origins import Origin, describe_files, describe_sites, is_sample
from studies.versions.schedule import current_build, has_input, is_awaiting_index
from studies.versions.slice_filters import SliceFilters
from studies.versions.slices import check_has_facts

_HOSTS = """
    WITH pages AS (SELECT host, links FROM {pages})
    SELECT host, language, language_source, {type} AS type FROM hosts
    WHERE host IN (SELECT host FROM pages UNION SELECT link.host FROM (SELECT unnest(links) AS link FROM pages))
"""
_GAINED = "SELECT url, captured, digest FROM {new} EXCEPT SELECT url, captured, digest FROM {old} LIMIT 1"


def cut_slice(attempt: Attempt[Slice]) -> None:
    dataset, filters = attempt.job.dataset, msgspec.convert(attempt.job.criteria, SliceFilters)
    parent, shards = _parent_as_indexed(attempt.job)
    if not shards:
        _empty(attempt, parent, filters)
        return
    check_has_facts(parent.dataset, filters)
    if filters.type and not _has_types(parent):
        raise InputError(
            f"The index of {parent.dataset} has no site types. `crawl-atlas reindex {parent.dataset}` adds them."
        )
    parent.check_files()
    dataset.update(may_have_spare_tables=True)
    copies: dict[Shard, Shard] = {}
    with job_database(attempt) as connection:
        parent.products.define(connection, ["hosts"])
        matching = MatchingPages(connection, shards, filters, attempt.scratch)
        for number, shard in enumerate(shards):
            attempt.pause(0)
            name = f"part-{len(copies) + 1:06}"
            if pages := matching.copy(number, local := attempt.scratch / f"{name}.parquet"):
                copies[shard] = _copy_of(shard, dataset, name, pages, attempt.store(local, dataset.pages_folder))
        if not copies:
            _empty(attempt, parent, filters)
            return
        tables = [copy.page_table for copy in copies.values()]
        _check_consent(attempt, connection, parent, tables)
        origin = _inheritance(parent, filters, shards, list(copies), matching.describe_missing())
        hosts_file = _store_hosts(attempt, connection, parent, tables)
    _replace_shards(attempt, parent, copies.values(), inheritance=msgspec.to_builtins(origin), hosts_file=hosts_file)


def _has_types(parent: InstalledBuild) -> bool:
    return parent.has(page_fact("traits")) and parent.holds(["site_types"])


def _empty(attempt: Attempt[Slice], parent: InstalledBuild, filters: SliceFilters) -> None:
    """A first cut that finds nothing is a mistake. A later one must not go on serving what its parent has lost."""
    if attempt.job.inheritance is None:
        raise InputError(f"{parent.dataset} has no {filters}.")
    _replace_shards(attempt, parent, [], hosts_file="")


def _replace_shards(attempt: Attempt[Slice], parent: InstalledBuild, copies: Collection[Shard], **fields: Any) -> None:
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=attempt.job.dataset_id)
        with attempt.finishing(parent_version=parent.version, **fields):
            dataset.shards.all().delete()
            Shard.objects.bulk_create(copies, batch_size=500)
            dataset.revise(may_have_spare_tables=True)
            if not copies:
                dataset.update(emptied_at_revision=F("revision"))


def _check_consent(attempt: Attempt[Slice], connection: Connection, build: InstalledBuild, tables: list[str]) -> None:
    """A public slice takes in more of a private parent only as that stood when someone agreed to it."""
    row, parent = Slice.objects.select_related("dataset").get(pk=attempt.job.pk), build.dataset
    if parent.public or not row.dataset.public or row.approved_revision == parent.revision:
        return
    before = list(row.dataset.shards.values_list("page_table", flat=True))
    kept = sorted(set(before) - set(storage.missing(before)))
    new, old = (
        parquet([*map(storage.address, files), page_template(attempt.scratch)], by_name=True)
        for files in (tables, kept)
    )
    known_keys = (None, build.manifest.provenance.directory, (row.inheritance or {}).get("directory_key"))
    gains_a_directory = build.manifest.directory_key not in known_keys  # a crawl's has its name for a key
    if gains_a_directory or connection.execute(_GAINED.format(new=new, old=old)).fetchone():
        raise InputError(
            f"It is public, and would gain data of {parent}, which is private. To agree to that, add --public, or "
            "press “Cut again and publish” in the admin."
        )


def _parent_as_indexed(row: Slice) -> tuple[InstalledBuild, list[Shard]]:
    """Its build and the shards behind it, in the build's order."""
    with transaction.atomic():
        if not (parent := Dataset.objects.select_for_update().filter(pk=row.parent_id or 0).first()):
            raise InputError("Its parent was deleted.")
        if is_awaiting_index(parent):
            raise MustWaitError(f"waiting for the index of {parent}", settings.ATLAS_COOL_DOWN_SECONDS)
        if not has_input(parent):
            return InstalledBuild.of(parent, None, sees_private=True), []
        if not (build := current_build(parent)) or build.state != State.DONE:
            raise InputError(f"{parent} has no index of its present files. `crawl-atlas reindex {parent}` makes one.")
        shards = parent.shards.filter(state__in=FINISHED).defer("marks")
        in_order = sorted(shards, key=lambda shard: (shard.source, shard.location))
        return InstalledBuild.of(parent, build, sees_private=True), in_order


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


def _store_hosts(
    attempt: Attempt[Slice], connection: Connection, parent: InstalledBuild, page_tables: list[str]
) -> str:
    local = attempt.scratch / "hosts.parquet"
    pages = parquet([storage.address(table) for table in page_tables], by_name=True)
    query = _HOSTS.format(pages=pages, type="type" if _has_types(parent) else "NULL::VARCHAR")
    connection.execute(f"COPY ({query}) TO {literal(local)} (FORMAT parquet, COMPRESSION zstd)")
    return attempt.store(local, attempt.job.dataset.pages_folder)


def _inheritance(
    parent: InstalledBuild, filters: SliceFilters, shards: list[Shard], used: list[Shard], missing_originals: str | None
) -> Origin:
    dataset, manifest, old = parent.dataset, parent.manifest, parent.manifest.provenance
    data = old.source.partition("; ")[0] if old.slice else describe_files(dataset, [shard.source for shard in used])
    sites = describe_sites(dataset, with_counts=False) if dataset.is_of_chosen_sites else old.sites
    kept = f"{f'{old.slice}, and of those' if old.slice else 'a slice:'} only the {filters}"
    labelling = {one.name for one in all_lists() if one.labels_hosts}
    is_from_a_file = old.directory != manifest.directory_key
    provenance = replace(
        old,
        source="; ".join(filter(None, [data, sites, kept])),
        seed=None,  # which would tell what else the parent holds
        files=len(used),
        directory="imported from a file" if is_from_a_file else old.directory,
        sites=sites,
        slice=kept,
        domain_list=filters.list_digest or None,
        lists={name: old.lists[name] for name in labelling if name in old.lists},
        date=None,  # its build finds its own
        captured_from=None,
        captured_until=None,
        # A parent that is a slice has no revisits left to count.
        missing_originals=(old.missing_originals and MAY_LACK_ORIGINALS) if old.slice else missing_originals,
    )
    was_drawn = manifest.is_sample or is_sample(dataset, [shard.source for shard in shards])
    return Origin(provenance, manifest.directory_key, was_drawn, [*manifest.choices, filters.choice])

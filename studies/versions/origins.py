"""Where a dataset's data is from, as its builds state it."""

import msgspec
from msgspec.structs import replace

from ingest.commoncrawl.catalogue import Release
from ingest.formats.criteria import Criteria
from ingest.imports.pairs import date_of_pairs
from ingest.models import Dataset
from ingest.recipes.dates import month_of_crawls
from ingest.recipes.inputs import ShardEntry
from ingest.recipes.origin import PageChoice, Provenance
from studies.builds.lists import Lists
from studies.versions.slice_filters import SliceFilters

_RECORDED = "Common Crawl's CLD2"


class Origin(msgspec.Struct):
    provenance: Provenance
    directory_key: str | None
    is_sample: bool
    choices: list[PageChoice] = []


def origin_of(dataset: Dataset, shards: list[ShardEntry], lists: Lists) -> Origin:
    if dataset.is_slice:
        inherited = msgspec.convert(dataset.slice.inheritance, Origin)
        return replace(inherited, provenance=_with_lists(inherited.provenance, lists))
    directory = dataset.directory
    provenance = _graph_provenance(dataset) if dataset.is_web_graph else _provenance(dataset, shards)
    return Origin(
        provenance if dataset.pairs_file else _with_lists(provenance, lists),
        directory.crawl or str(directory.key) if directory else None,
        is_sample(dataset, [shard.source for shard in shards if shard.page_table]),
        [msgspec.convert(dataset.site_choice.criteria, SliceFilters).choice] if dataset.is_of_chosen_sites else [],
    )


def is_sample(dataset: Dataset, file_names: list[str]) -> bool:
    """Each of Common Crawl's files is a random part of its crawl, by whatever route it came."""
    if dataset.is_of_chosen_sites:
        return _sites_read(dataset) < dataset.site_choice.candidates
    is_whole_crawl = len(file_names) == dataset.crawl_files
    return dataset.synthetic or (any("CC-MAIN-" in name for name in file_names) and not is_whole_crawl)


def describe_sites(dataset: Dataset, with_counts: bool = True) -> str:
    choice = dataset.site_choice
    criteria, chosen = msgspec.convert(choice.criteria, Criteria), _sites_read(dataset)
    pages = criteria.describe(f"up to {choice.pages_per_site} page{'s' * (choice.pages_per_site > 1)}")
    if not with_counts:
        return f"chosen sites, with {pages} each"
    pool = "on a list" if criteria.domains else "with such pages" if criteria else "in the crawl"
    if criteria.domains and choice.candidates != len(criteria.domains):
        pool = f"eligible on a list of {len(criteria.domains):,}"
    domains, drawn = f"{chosen:,} domain{'s' * (chosen > 1)}", f"drawn with seed {dataset.seed}"
    if chosen < choice.candidates:
        return f"chosen sites: {pages} from each of {domains}, {drawn} from {choice.candidates:,} {pool}"
    return f"chosen sites: {pages}, {drawn}, from {'each of ' * (chosen > 1)}the {domains} {pool}"


def _sites_read(dataset: Dataset) -> int:
    """Batches are in the order of the draw, so an ingestion that was stopped holds a smaller draw."""
    return dataset.sites.exclude(outcome="").count()


def _graph_provenance(dataset: Dataset) -> Provenance:
    release, directory = msgspec.convert(dataset.release, Release), dataset.directory
    return Provenance(
        kind=dataset.kind,
        source=f"Common Crawl's web graph {release.id} (links of every kind, from {', '.join(release.crawls)})",
        crawl=None,
        seed=None,
        files=dataset.shards.count(),
        detector=_RECORDED if directory and directory.crawl else None,
        model_sha256=None,
        directory=str(directory) if directory else None,
        suffix_list=", ".join(sorted(set(dataset.shards.values_list("suffix_list", flat=True)))),
        synthetic=False,
        stated_edges=release.stats.host.arcs,
        date=month_of_crawls(" ".join(release.crawls)),
    )


def _provenance(dataset: Dataset, shards: list[ShardEntry]) -> Provenance:
    reads_text = dataset.kind not in (Dataset.Kind.WAT, Dataset.Kind.PAIRS)
    recorded = _RECORDED if dataset.kind == Dataset.Kind.WAT else None
    tables = [shard.page_table for shard in shards if shard.page_table]
    files = describe_files(dataset, [shard.source for shard in shards if shard.page_table])
    sites = describe_sites(dataset) if dataset.is_of_chosen_sites else None
    return Provenance(
        kind=dataset.kind or Dataset.Kind.FULL,
        source=f"{files}; {sites}" if sites else files,
        crawl=dataset.crawl or None,
        seed=dataset.seed,
        files=len(tables),
        detector=dataset.get_detector_display() if reads_text else recorded,
        model_sha256=dataset.model_digest if reads_text and dataset.model_digest else None,
        directory=str(dataset.directory) if dataset.directory else None,
        suffix_list=", ".join(sorted({table.suffix_list for table in tables})) or None,
        synthetic=dataset.synthetic,
        sites=sites,
        domain_list=(sites and msgspec.convert(dataset.site_choice.criteria, Criteria).list_digest) or None,
        date=date_of_pairs(dataset) if dataset.pairs_file else None,
    )


def _with_lists(provenance: Provenance, lists: Lists) -> Provenance:
    """Those that it has inherited stay."""
    own = {name: contents.version for name, contents in lists.items() if contents.version}
    return replace(provenance, lists=own | provenance.lists)


def describe_files(dataset: Dataset, file_names: list[str]) -> str:
    if dataset.synthetic:
        return "a synthetic crawl, not real data"
    if dataset.kind == Dataset.Kind.PAIRS:
        return dataset.pairs_source
    if dataset.is_of_chosen_sites:
        return f"Common Crawl, {dataset.crawl}"
    paths = [name.split("/") for name in file_names]
    crawls = [path[1] if path[0] == "crawl-data" and len(path) > 2 else "" for path in paths]
    if not any(crawls):
        return "web archive files"
    named = ", ".join(["Common Crawl", *sorted(set(crawls) - {""})])
    return named if all(crawls) else f"{named} and other archive files"

"""Every way to create or change a dataset. Each also chooses the lists of its next build, in the same transaction."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from ingest.commoncrawl.columnar_index import DirectoryCost, attach_crawl_directory
from ingest.commoncrawl.ranks import fetch_ranks, ranking_of
from ingest.datasets.shards import delete_shards, outdated_shards, read_again
from ingest.errors import InputError, NoConsentError, at_field
from ingest.imports.directories import store_directory
from ingest.kinds import crawl_series
from ingest.kinds.interface import Action, Kind
from ingest.kinds.registry import all_kinds, kind_of
from ingest.kinds.requests import Asking, Plan, Request
from ingest.models import Dataset, Directory, Shard
from ingest.models.datasets import check_name
from ingest.sources.source import Source
from studies.versions import current_builds
from studies.versions.chosen_lists import choose_lists, copy_lists
from studies.versions.publishing import publish

# Raises to refuse. It is given the dataset as it is, locked until the change commits, or None if the name is new.
Guard = Callable[[Dataset | None], None]

asking_for = partial(Asking, current_builds)


def make_plan(request: Request, asking: Asking) -> Plan:
    # A request to make a dataset of itself has its own refusal.
    if (dataset := asking.find_dataset()).pk and dataset not in vars(request).values() and request.default_name:
        _check_fits(_kind_asked(request), dataset)
    return request.plan(asking)


def estimate(request: Request, asking: Asking) -> list[str]:
    """What it would read, and what that costs."""
    plans = _plans(request, asking)
    return crawl_series.describe_cost(plans) if crawl_series.is_series(request) else plans[asking.name].cost()


def submit(
    request: Request, asking: Asking, guard: Guard = lambda _: None, announce: Callable[[str], object] = lambda _: None
) -> Dataset:
    """For a request that names one crawl at most."""
    (dataset,) = submit_all(request, asking, guard, announce)
    return dataset


def submit_all(
    request: Request, asking: Asking, guard: Guard = lambda _: None, announce: Callable[[str], object] = lambda _: None
) -> list[Dataset]:
    """Create or extend a dataset, or one for each of several crawls, oldest first. A refusal changes none."""
    kind, plans = _kind_asked(request), _plans(request, asking)
    if asking.name or request.default_name:
        check_name(asking.name)
    is_series = crawl_series.is_series(request)
    for line in crawl_series.describe_cost(plans) if is_series else plans[asking.name].announcement():
        announce(line)
    with ExitStack() as stack:
        own_names = {name: stack.enter_context(plan.fetched()) for name, plan in plans.items()}
        with transaction.atomic():
            datasets = [_queue(kind, name or own_names[name], plans[name], asking.public, guard) for name in plans]
    return sorted(datasets, key=lambda dataset: dataset.crawl)


def _plans(request: Request, asking: Asking) -> dict[str, Plan]:
    requests = crawl_series.split(request, asking)
    return {name: make_plan(one, replace(asking, name=name)) for name, one in requests.items()}


def _queue(kind: type[Kind], name: str, plan: Plan, public: bool, guard: Guard) -> Dataset:
    dataset, is_new = Dataset.objects.select_for_update().get_or_create(name=name, defaults={"made_of": kind.name})
    guard(None if is_new else dataset)
    _check_fits(kind, dataset)
    if is_new and plan.parent:
        copy_lists(plan.parent, dataset)
    if plan.chooses_lists:
        choose_lists(dataset)
    if dataset.public and not public and plan.needs_consent(dataset):
        raise NoConsentError(dataset)
    plan.queue(dataset)
    dataset.resume()
    if public:  # last, when it is known what the change replaces
        publish(dataset)
    return dataset


def renew(dataset: Dataset, public: bool = False) -> None:
    """Make its request again."""
    submit(kind_of(dataset).request.of(dataset), asking_for(dataset.name, public and dataset.public))


def reindex(dataset: Dataset) -> None:
    kind_of(dataset).check(Action.REINDEX)
    with _changing(dataset):
        dataset.revise()


def reread(dataset: Dataset) -> int:
    """Queue the files whose page tables are of an older version, and say how many they are."""
    (kind := kind_of(dataset)).check(Action.REREAD)
    if not (kind.has_pages and outdated_shards(dataset).exists()):
        return 0
    with _changing(dataset):
        read_again(shards := list(outdated_shards(dataset).only("dataset", "location", "source").order_by("source")))
        dataset.resume()
    return len(shards)


def remove_shards(shards: QuerySet[Shard]) -> int:
    for dataset in Dataset.objects.filter(pk__in=shards.values("dataset")):
        if refusal := kind_of(dataset).refusals.get(Action.REMOVE_FILES):
            raise InputError(f"Nothing was removed. {refusal}")
    return delete_shards(shards)


def add_crawl_directory(dataset: Dataset, crawl: str, asking: Asking) -> Directory:
    kind_of(dataset).check(Action.ADD_DIRECTORY)
    crawl = asking.catalogue.crawl_id(crawl, "cc-index-table")
    asking.notify(DirectoryCost.of(asking.catalogue, crawl).announcement(crawl))  # no transaction may wait on a server
    with _changing(dataset):
        return attach_crawl_directory(dataset, asking.catalogue, crawl)


def add_file_directory(dataset: Dataset, source: Source, asking: Asking) -> Directory:
    kind_of(dataset).check(Action.ADD_DIRECTORY)
    if dataset.public and not asking.public:
        raise NoConsentError(dataset)
    part = store_directory(dataset, source, asking.patience, asking.notify)
    with _changing(dataset):
        part.directory.save()
        part.save()
        dataset.use_directory(part.directory)
    return part.directory


def add_ranks(dataset: Dataset, release: str, asking: Asking) -> str:
    """Those of the release that is named, or else of the nearest to its date. Returns a sentence that says which."""
    if not (kind := kind_of(dataset)).has_pages:
        raise InputError(f"{dataset} holds {kind.label}, and only a dataset of pages can be given ranks.")
    kind.check(Action.REINDEX)
    date = current_builds.date(dataset)
    ranks = fetch_ranks(asking.catalogue, release, date, asking.notify)
    with _changing(dataset):
        if dataset.ranks != ranks:
            dataset.revise(ranks=ranks)
    which = f"the nearest to its date of {date}" if date else "the newest, since it has no date"
    why = f" Of the releases that have ranks, that is {which}." * (not release)
    return f"{dataset} gets the top {ranking_of(ranks).held:,} ranks of {ranks}.{why}"


@contextmanager
def _changing(dataset: Dataset) -> Iterator[None]:
    with transaction.atomic():
        dataset.lock()
        choose_lists(dataset)
        yield


def _kind_asked(request: Request) -> type[Kind]:
    return next(kind for kind in all_kinds().values() if kind.request is type(request))


@at_field("name")
def _check_fits(asked: type[Kind], dataset: Dataset) -> None:
    if (held := kind_of(dataset)).label == asked.label:
        return
    if options := held.words.resumed_by:
        raise InputError(f"{dataset} holds {held.label}, and takes no other files. `{options}` resumes it.")
    if held.has_pages and asked(dataset).has_pages:
        raise InputError(f"{dataset} holds {held.label}. Choose another name for {asked.label}.")
    raise InputError(
        f"{dataset} holds {dataset.get_format_display() or held.label}, and cannot also hold {asked.label}."
    )

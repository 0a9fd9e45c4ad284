"""Asking for a slice of a dataset, or for a new cut of one."""

import msgspec

from ingest.errors import InputError
from ingest.formats.page import facts_kept
from ingest.jobs.model import FINISHED, State
from ingest.models import Dataset, Slice
from ingest.models.opening import Guard, opening_dataset
from studies.versions.chosen_lists import start_with_lists_of
from studies.versions.schedule import current_build, has_input, is_settled
from studies.versions.slice_filters import SliceFilters


def check_slice(name: str, parent: Dataset, filters: SliceFilters) -> SliceFilters:
    """The filters to cut by. Without any, they are the slice's own."""
    own = Slice.objects.filter(dataset__name=name).exclude(inheritance=None).first()  # till then, all may change
    if parent.kind not in (Dataset.Kind.FULL, Dataset.Kind.WAT) or not (own or has_input(parent)):
        raise InputError(f"{parent} has no pages to take a slice of.")
    if not is_settled(parent):
        raise InputError(f"{parent} is still being read. Wait for it, or pause it, and ask again.")
    if name == parent.name:
        raise InputError("A slice needs a name of its own.")
    if existing := Dataset.objects.filter(name=name).first():
        existing.check_made_of(Dataset.MadeOf.SLICE)
    if own:
        own_filters = msgspec.convert(own.criteria, SliceFilters)
        if own.parent != parent or (filters and filters != own_filters):
            raise InputError(f"{name} has another parent or other filters, so this slice needs another name.")
        return own_filters
    if not filters:
        raise InputError(
            "A slice needs a language, a suffix, a list of domains, a type, dates, or only the latest captures."
        )
    check_has_facts(parent, filters)
    return filters


def check_has_facts(parent: Dataset, filters: SliceFilters) -> None:
    versions = set(parent.shards.filter(state__in=FINISHED).values_list("page_table_version", flat=True))
    wanted = {"captured": filters.needs_dates and "dates", "traits": filters.type and "the signs of a site's type"}
    for fact, words in wanted.items():
        if words and any(fact not in facts_kept(version, from_wat=True) for version in versions):
            remedy = (
                "Reread its own parent, and reindex it" if parent.is_slice else f"Run `crawl-atlas reread {parent}`"
            )
            raise InputError(f"Files of {parent} were read before {words} were kept. {remedy}, and ask again.")


def request_slice(
    name: str, parent: Dataset, filters: SliceFilters, public: bool, guard: Guard | None = None
) -> Dataset:
    filters = check_slice(name, parent, filters)
    with opening_dataset(name, None, public, guard, Dataset.MadeOf.SLICE) as dataset:
        dataset.update(
            kind=parent.kind, detector=parent.detector, synthetic=parent.synthetic, crawl_files=parent.crawl_files
        )
        approved = Dataset.objects.get(pk=parent.pk).revision if public else None
        wanted = {"parent": parent, "criteria": msgspec.to_builtins(filters), "approved_revision": approved}
        row, is_new = Slice.objects.update_or_create(dataset=dataset, defaults=wanted)
        if is_new:
            start_with_lists_of(parent, dataset)
        if row.state != State.DONE or is_behind(row):
            dataset.preparation.restart()
    return dataset


def is_behind(row: Slice) -> bool:
    """Its parent is at rest, and has changed since the last cut."""
    if not (row.parent and is_settled(row.parent)):
        return False
    if not has_input(row.parent):
        return has_input(row.dataset)
    build = current_build(row.parent)
    return build is None or build.number is None or build.number != row.parent_version


def cut_again(dataset: Dataset, public: bool = False) -> None:
    if not (parent := dataset.is_slice and dataset.slice.parent):
        raise InputError(f"{dataset} has no parent to be cut from.")
    request_slice(dataset.name, parent, SliceFilters(), public)

"""Asking for a slice of a dataset, or for a new cut of one."""

import msgspec
from django.db import transaction

from ingest.errors import InputError
from ingest.jobs.model import State
from ingest.models import Dataset, Slice
from ingest.models.opening import Guard, open_dataset
from ingest.reading.criteria import Criteria
from studies.index.schedule import current_build, has_input, is_settled


def check_slice(name: str, parent: Dataset, criteria: Criteria) -> Criteria:
    """The criteria to cut by. Without any, they are the slice's own."""
    if parent.kind not in (Dataset.Kind.FULL, Dataset.Kind.WAT) or not has_input(parent):
        raise InputError(f"{parent} has no pages to take a slice of.")
    if not is_settled(parent):
        raise InputError(f"{parent} is still being read. Wait for it, or pause it, and ask again.")
    if name == parent.name:
        raise InputError("A slice needs a name of its own.")
    if existing := Dataset.objects.filter(name=name).first():
        existing.check_made_of(Dataset.MadeOf.SLICE)
    if own := Slice.objects.filter(dataset__name=name).exclude(hosts_file="").first():  # till then, all may change
        own_criteria = msgspec.convert(own.criteria, Criteria)
        if own.parent != parent or (criteria and criteria != own_criteria):
            raise InputError(f"{name} has another parent or other filters, so this slice needs another name.")
        return own_criteria
    if not criteria:
        raise InputError("A slice needs a language, a suffix or a list of domains.")
    return criteria


def request_slice(name: str, parent: Dataset, criteria: Criteria, public: bool, guard: Guard | None = None) -> Dataset:
    with transaction.atomic():
        criteria = check_slice(name, parent, criteria)
        dataset = open_dataset(name, None, public, guard, Dataset.MadeOf.SLICE)
        dataset.update(kind=parent.kind, detector=parent.detector, synthetic=parent.synthetic)
        wanted = {"parent": parent, "criteria": msgspec.to_builtins(criteria)}
        row, _ = Slice.objects.update_or_create(dataset=dataset, defaults=wanted)
        if row.state != State.DONE or is_behind(row):
            dataset.preparation.restart()
    return dataset


def is_behind(row: Slice) -> bool:
    """Its parent is at rest, and has changed since the last cut."""
    if not (row.parent and is_settled(row.parent) and has_input(row.parent)):
        return False
    build = current_build(row.parent)
    return build is None or build.number is None or build.number != row.parent_version


def cut_again(dataset: Dataset) -> None:
    if not (parent := dataset.is_slice and dataset.slice.parent):
        raise InputError(f"{dataset} has no parent to be cut from.")
    request_slice(dataset.name, parent, Criteria(), public=False)

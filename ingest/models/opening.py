"""The one way to a dataset that is about to be created or extended."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction

from ingest.errors import InputError
from ingest.models.datasets import Dataset, validate_name

# Raises to refuse. It is given the dataset as it is, locked until the change commits, or None if the name is new.
Guard = Callable[[Dataset | None], None]


class NoConsentError(InputError):
    """The change would publish something, and its asker has not said that it may."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(f"{dataset} is public, so everyone would see what this adds. To agree to that, add --public.")


@contextmanager
def opening_dataset(
    name: str, kind: str | None, public: bool, guard: Guard | None = None, made_of: Dataset.MadeOf | None = None
) -> Iterator[Dataset]:
    """Find or create a dataset, and lock it for a transaction, so that a refusal leaves none behind.

    It is made public last, when it is known what the change replaces.
    """
    try:
        validate_name(name)
    except ValidationError as error:
        raise InputError(error.messages[0]) from None
    with transaction.atomic():
        dataset, created = Dataset.objects.select_for_update().get_or_create(
            name=name, defaults={"made_of": made_of or Dataset.MadeOf.FILES}
        )
        if guard:
            guard(None if created else dataset)
        if made_of:
            dataset.check_made_of(made_of)
        if kind:
            dataset.adopt_kind(kind)
        dataset.request_index()
        yield dataset
        if public:
            dataset.publish()


def check_consent(dataset: Dataset, public: bool) -> None:
    """Before a dataset takes in anything of the asker's own. What Common Crawl has published needs none."""
    if dataset.public and not public:
        raise NoConsentError(dataset)

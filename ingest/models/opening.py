"""The one way to a dataset that is about to be created or extended."""

from collections.abc import Callable

from django.core.exceptions import ValidationError

from ingest.errors import InputError
from ingest.models.datasets import Dataset, validate_name

# Raises to refuse. It is given the dataset as it is, locked until the change commits, or None if the name is new.
Guard = Callable[[Dataset | None], None]


def open_dataset(
    name: str, kind: str | None, public: bool, guard: Guard | None = None, made_of: Dataset.MadeOf | None = None
) -> Dataset:
    """Find or create a dataset, and lock it. Call it in a transaction, so that a refusal leaves none behind."""
    try:
        validate_name(name)
    except ValidationError as error:
        raise InputError(error.messages[0]) from None
    dataset, created = Dataset.objects.select_for_update().get_or_create(
        name=name, defaults={"made_of": made_of or Dataset.MadeOf.FILES}
    )
    if guard:
        guard(None if created else dataset)
    if made_of:
        dataset.check_made_of(made_of)
    if kind:
        dataset.adopt_kind(kind)
    if public:
        dataset.update(public=True)
    dataset.request_index()
    return dataset

"""Who may change what. Naming a dataset that exists is a change to it, whatever the form or button is called."""

from django.http import HttpRequest

from ingest.errors import InputError
from ingest.models import Dataset


class NotAllowedError(InputError):
    pass


def may_write(request: HttpRequest, existing: Dataset | None) -> bool:
    return request.user.has_perm("ingest.change_dataset" if existing else "ingest.add_dataset")


def check_may_write(request: HttpRequest, existing: Dataset | None) -> None:
    if not may_write(request, existing):
        raise NotAllowedError(
            f"{existing} exists already, and you do not have the permission to change datasets."
            if existing
            else "You do not have the permission to add a dataset."
        )


def check_may_publish(request: HttpRequest, source: Dataset) -> None:
    """A public slice publishes a part of its parent."""
    if not (source.public or may_write(request, source)):
        raise NotAllowedError(
            f"{source} is private, and to publish a part of it needs the permission to change datasets."
        )


def may_change_studies(request: HttpRequest) -> bool:
    """A study is part of its dataset."""
    return request.user.has_perm("ingest.change_dataset")

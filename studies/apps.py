from typing import TYPE_CHECKING

from django.apps import AppConfig

from ingest.signals import index_requested, published

if TYPE_CHECKING:
    from ingest.models import Dataset


class StudiesConfig(AppConfig):
    name = "studies"

    def ready(self) -> None:
        index_requested.connect(_choose_lists)
        published.connect(_review_versions)


def _choose_lists(dataset: "Dataset", **_: object) -> None:
    from studies.versions.chosen_lists import choose_lists

    choose_lists(dataset)


def _review_versions(dataset: "Dataset", **_: object) -> None:
    from studies.versions.publishing import review_versions

    review_versions(dataset)

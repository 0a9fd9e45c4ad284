"""The few datasets that the home page and a search ask, however many there are."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from django.db.models import Exists, OuterRef, Window
from django.db.models.functions import RowNumber

from ingest.models import Dataset
from studies.builds.errors import LostFileError, NotFoundError, blaming_pack, explaining_outage
from studies.builds.reader import readable_manifest
from studies.versions.access import InstalledBuild, open_build, visible_builds, visible_datasets

MOST_ASKED = 24

_LATEST_FIRST = ("-crawl", "-pk")  # a series makes its oldest crawl last


def candidates(staff: bool, skipped: int = 0) -> tuple[list[InstalledBuild], int]:
    """Some that have figures, and how many have. Real ones come first, and of those the latest of every kind."""
    built = visible_datasets(staff).filter(Exists(visible_builds(staff).filter(dataset=OuterRef("pk"))))
    age = Window(RowNumber(), partition_by=["synthetic", "made_of"], order_by=_LATEST_FIRST)
    chosen = built.annotate(age=age).order_by("synthetic", "age", *_LATEST_FIRST)[skipped : skipped + MOST_ASKED]
    return list(filter(is_readable, opened(chosen, staff))), built.count()


def opened(datasets: Iterable[Dataset], staff: bool) -> Iterator[InstalledBuild]:
    for dataset in datasets:
        with suppress(NotFoundError):  # deleted this moment
            yield open_build(dataset.name, sees_private=staff)


def is_readable(build: InstalledBuild) -> bool:
    return build.exists and readable_manifest(build.folder) is not None


@contextmanager
def passing_over(build: InstalledBuild) -> Iterator[None]:
    """One that has no answer, or lacks a file, or came in an odd pack, must not take the page down."""
    with explaining_outage(), suppress(NotFoundError, LostFileError), blaming_pack(build):
        yield

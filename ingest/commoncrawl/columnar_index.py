"""Giving a dataset the language directory of a crawl, from two columns of its columnar index."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from django.db import transaction
from django.template.defaultfilters import filesizeformat

from ingest.commoncrawl.catalogue import Catalogue, skipped_part
from ingest.commoncrawl.costs import UNPACED_REQUEST_SECONDS, download_seconds, request_interval
from ingest.errors import InputError, at_field
from ingest.formats.plurals import counted
from ingest.imports.host_languages import count_parquet, write_part
from ingest.imports.missing_values import Gaps
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import State
from ingest.models import Dataset, Directory, DirectoryPart
from ingest.network import mirror
from ingest.network.patience import JobPatience, Patience
from ingest.sources.source import Source

USUAL_PARTS = 300
FIRST_CRAWL_WITH_LANGUAGES = "CC-MAIN-2018-39"

_BYTES_PER_PART = 2**30 / USUAL_PARTS  # of its two columns
_REQUESTS_PER_PART = 11  # its footer, and two columns of five row groups; older files have more groups


@dataclass(frozen=True)
class DirectoryCost:
    """It is false if nothing is left to download."""

    parts: int = USUAL_PARTS
    is_mirrored: bool = False

    @classmethod
    def of(cls, catalogue: Catalogue, crawl: str) -> Self:
        read = DirectoryPart.objects.filter(directory__crawl=crawl, state=State.DONE).count()
        left = len(locations := part_locations(catalogue, crawl)) - read
        return cls(left, left > 0 and catalogue.is_mirrored(Source(locations[0]).name))

    def __bool__(self) -> bool:
        return self.parts > 0

    @property
    def size(self) -> float:
        return self.parts * _BYTES_PER_PART

    @property
    def paced_seconds(self) -> float:
        """What its requests alone take. With the mirror, only the footers come from Common Crawl."""
        if self.is_mirrored:
            return self.parts * max(request_interval(), _REQUESTS_PER_PART * UNPACED_REQUEST_SECONDS)
        return self.parts * _REQUESTS_PER_PART * request_interval()

    @property
    def seconds(self) -> float:
        return max(self.paced_seconds, download_seconds(self.size))

    def __str__(self) -> str:
        cost = (
            f"two columns of {counted(self.parts, 'index file')}, "
            f"about {filesizeformat(self.size)} in {self.parts * _REQUESTS_PER_PART:,} requests or more"
        )
        if not self.paced_seconds:
            return cost
        minutes = max(1, round(self.seconds / 60))
        way = "From Common Crawl's mirror" if self.is_mirrored else f"At one request every {request_interval():g} s"
        return f"{cost}. {way}, allow at least {counted(minutes, 'minute')}"

    def announcement(self, crawl: str) -> str:
        return f"The directory of {crawl} " + (
            f"will download {self}." if self else "was read before, so nothing is downloaded."
        )


def attach_crawl_directory(dataset: Dataset, catalogue: Catalogue, crawl: str) -> Directory:
    """Give the dataset the crawl's directory, and queue whatever parts of it are not read yet."""
    locations = part_locations(catalogue, crawl := catalogue.crawl_id(crawl, "cc-index-table"))
    with transaction.atomic():
        dataset.lock()
        directories = Directory.objects.select_for_update()
        directory, created = directories.get_or_create(crawl=crawl, defaults={"source": crawl})
        parts = DirectoryPart.objects.filter(directory=directory)
        if created:
            parts.bulk_create(DirectoryPart(directory=directory, location=location) for location in locations)
        parts.exclude(location__in=locations).delete()
        parts.filter(state__in=[State.FAILED, State.CANCELLED]).restart()
        if parts.exclude(state=State.DONE).exists():
            dataset.wait_for(directory)
        else:
            dataset.use_directory(directory)
    return directory


def complete_directory(crawl: str) -> Directory | None:
    directory = Directory.objects.filter(crawl=crawl).first()
    return directory if directory and directory.is_complete() else None


def is_of_a_whole_crawl(directory: Directory) -> bool:
    """One from a file may hold any hosts, and a crawl's list of files may have had a gap."""
    return bool(directory.crawl) and not skipped_part(directory.parts.values_list("location", flat=True))


def crawl_to_offer(dataset: Dataset) -> str:
    """Whose directory would serve a dataset of pages that has none and awaits none. Otherwise nothing."""
    if not dataset.format or dataset.synthetic or dataset.directory_id or dataset.next_directory_id:
        return ""
    return dataset.crawl if dataset.crawl >= FIRST_CRAWL_WITH_LANGUAGES else "latest"


def describe_offer(crawl: str) -> str:
    cost = "This crawl's needs no download." if complete_directory(crawl) else f"It downloads {DirectoryCost()}."
    return f"A language directory gives the languages of linked hosts that were not crawled. {cost}"


@at_field("crawl")
def part_locations(catalogue: Catalogue, crawl: str) -> list[str]:
    if crawl < FIRST_CRAWL_WITH_LANGUAGES:
        raise InputError(f"The index of {crawl} has no languages. They start with {FIRST_CRAWL_WITH_LANGUAGES}.")
    listed = catalogue.paths(crawl, "cc-index-table")
    if not (locations := [Source.in_common_crawl(path).location for path in listed if _is_file_of_pages(path)]):
        raise InputError(f"The index of {crawl} lists no files of pages.")
    return locations


def _is_file_of_pages(path: str) -> bool:
    """The list also has robots.txt files, errors, and lines for folders."""
    return "/subset=warc/" in path and path.endswith(".parquet")


def _count_part(source: Source, local: Path, patience: Patience) -> None:
    """Columns from the mirror must fit Common Crawl's footer, and their own checksums."""
    with source.open(
        patience, lambda span, size: mirror.read(source.name, span.start, len(span), patience, size)
    ) as file:
        write_part(count_parquet(source.name, file, Gaps()), local)


def read_part(attempt: Attempt[DirectoryPart]) -> None:
    part = attempt.job
    source, local, patience = Source(part.location), attempt.scratch / "hosts.parquet", JobPatience(attempt.pause)
    try:
        _count_part(source, local, patience)
    except InputError:
        if not mirror.distrust(source.name):
            raise
        _count_part(source, local, patience)
    stored = attempt.store(local, part.directory.folder)
    with transaction.atomic():
        list(part.directory.waiting_datasets.select_for_update().order_by("pk"))  # see `Dataset.lock`
        # The lock makes the last two parts finish in turn, so that one of them sees the whole.
        directory = Directory.objects.select_for_update().get(pk=part.directory_id)
        with attempt.finishing(file=stored):
            if directory.is_complete():
                for dataset in directory.waiting_datasets.all():
                    dataset.revise(directory=directory, next_directory=None)

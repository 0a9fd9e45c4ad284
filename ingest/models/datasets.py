from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models import F, Q

from ingest.errors import InputError, at_field
from ingest.formats.dataset_names import NAME_PATTERN
from ingest.jobs.model import Job, JobQuerySet, State
from ingest.models.directories import Directory, DirectoryPart
from ingest.models.folders import FolderOwner
from ingest.models.ranks import StoredRanks
from ingest.recipes.about import About

validate_name = RegexValidator(
    rf"\A{NAME_PATTERN}\Z",
    "A name starts with a letter or digit, and has up to 64 of those, dots, - or _.",
)


def check_name(name: str) -> None:
    try:
        validate_name(name)
    except ValidationError as error:
        raise InputError(error.messages[0]) from None


class Dataset(FolderOwner):
    class Format(models.TextChoices):
        FULL = "warc", "full pages (WARC, ARC)"
        WAT = "wat", "WAT extracts"

    class Detector(models.TextChoices):
        FASTTEXT = "fasttext", "fastText"
        CLD2 = "cld2", "CLD2"

    parent_folder = "datasets"

    name = models.CharField(max_length=64, unique=True, validators=[validate_name])
    public = models.BooleanField(default=False, help_text="Without this, only staff see the dataset.")
    own_words = models.JSONField(default=dict)  # its `about`
    synthetic = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    made_of = models.CharField(max_length=30, default="files")  # the name of its kind
    particulars = models.JSONField(default=dict)  # which only its kind reads
    format = models.CharField(max_length=5, choices=Format, blank=True)  # of its pages, once that is known
    detector = models.CharField(max_length=8, choices=Detector, blank=True)
    model_digest = models.CharField(max_length=64, blank=True)
    crawl = models.CharField(max_length=40, blank=True)
    seed = models.BigIntegerField(null=True)
    crawl_files = models.PositiveIntegerField(null=True)
    directory = models.ForeignKey("Directory", models.PROTECT, null=True, blank=True, related_name="datasets")
    # A directory that is still being read. The one in use stays until this one is complete.
    next_directory = models.ForeignKey(
        "Directory", models.PROTECT, null=True, blank=True, related_name="waiting_datasets"
    )
    stopped_directory = models.CharField(max_length=40, blank=True)  # the crawl of one that a retry asks for again
    ranks = models.ForeignKey(StoredRanks, models.PROTECT, null=True, blank=True, related_name="+")
    # Counts changes to what an index is built from, so that the sweep need not compare 100,000 shards.
    revision = models.PositiveBigIntegerField(default=0)
    # When its last file went. No index from before that shows the dataset as it is.
    emptied_at_revision = models.PositiveBigIntegerField(default=0)
    may_have_spare_tables = models.BooleanField(default=False)  # page tables that no shard names
    has_shed_tables = models.BooleanField(default=False)  # so a new version must read its shards again
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def about(self) -> About:
        return msgspec.convert(self.own_words, About)

    @property
    def pages_folder(self) -> str:
        return f"{self.folder}/pages"

    @property
    def lacks_directory(self) -> bool:
        """It asked for one that it has not got."""
        return bool(self.next_directory_id or self.stopped_directory)

    def lock(self) -> None:
        """For the transaction. A dataset is locked before its jobs and its directory, or two could deadlock."""
        self.refresh_from_db(from_queryset=Dataset.objects.select_for_update())

    def update(self, **fields: object) -> None:
        """Write these fields alone: `save` would undo what workers changed meanwhile."""
        Dataset.objects.filter(pk=self.pk).update(**fields)
        self.refresh_from_db()

    def describe(self, typed: dict[str, str]) -> None:
        with transaction.atomic():
            self.lock()
            self.update(own_words=msgspec.to_builtins(self.about.with_typed(typed)))

    def revise(self, **fields: object) -> None:
        """Record that the index is out of date."""
        self.update(revision=F("revision") + 1, **fields)
        if self.has_shed_tables:
            self.shards.filter(state=State.DONE, page_table="").restart()
            self.update(has_shed_tables=False)

    def shed_tables(self) -> None:
        """Unless it was revised since this instance was read, or awaits a directory: the next count needs them."""
        unchanged = Dataset.objects.filter(pk=self.pk, revision=self.revision)
        if unchanged.filter(next_directory=None).update(may_have_spare_tables=True, has_shed_tables=True):
            self.shards.update(page_table="")
        elif unchanged.exists():
            self.revise()  # so that a count follows even if the directory is given up

    @at_field("kind")
    def check_format(self, format: str) -> None:
        if self.format not in ("", format):
            raise InputError(
                f"{self} holds {self.get_format_display()}, and cannot also hold {self.Format(format).label}."
            )

    def adopt_format(self, format: str) -> None:
        """The first pages to arrive decide it, and all later ones must match."""
        Dataset.objects.filter(pk=self.pk, format="").update(format=format)
        self.refresh_from_db(fields=["format"])
        self.check_format(format)

    def wait_for(self, directory: Directory | None) -> None:
        self.refresh_from_db(fields=["next_directory"])
        given_up = self.next_directory
        self.update(next_directory=directory, stopped_directory="")
        if given_up:
            given_up.stop_if_unwanted()

    def use_directory(self, directory: Directory) -> None:
        self.wait_for(None)
        if self.directory != directory:
            self.revise(directory=directory)

    def stop_directory(self) -> None:
        """Its download goes on only if another dataset waits for it."""
        with transaction.atomic():
            self.lock()
            if awaited := self.next_directory:
                self.wait_for(None)
                self.update(stopped_directory=awaited.crawl)

    def drop_directory(self) -> None:
        """Do without the directory that it lacks or, if there is none, drop the one in use."""
        if self.lacks_directory:
            self.wait_for(None)
        elif self.directory:
            self.revise(directory=None)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.wait_for(None)
        return super().delete(*args, **kwargs)

    def pause(self) -> None:
        self.update(paused=True)

    def resume(self) -> None:
        self.update(paused=False)
        for jobs in (self.awaited_parts(), *self._jobs()):
            jobs.filter(state=State.QUEUED, sent_at__isnull=False).update(sent_at=None)

    def cancel(self) -> bool:
        """Says whether anything was still to be read."""
        was_waiting = self.awaited_parts().active().exists()
        cancelled = sum(jobs.cancel() for jobs in self._jobs())
        self.stop_directory()
        self.update(paused=False)
        return bool(cancelled or was_waiting)

    def awaited_parts(self) -> JobQuerySet[Any]:
        return DirectoryPart.objects.filter(directory__waiting_datasets=self)

    def retry_failed(self) -> None:
        for jobs in (self.awaited_parts(), *self._jobs()):
            jobs.filter(state__in=[State.FAILED, State.CANCELLED]).restart()

    def _jobs(self) -> list[JobQuerySet[Any]]:
        """Whichever one makes its shards, and those."""
        single: list[Any] = [link.related_model for link in self._meta.get_fields() if link.one_to_one]
        return [*(one.objects.filter(dataset=self) for one in single if issubclass(one, Job)), self.shards.all()]


def newest_and(chosen: Q, datasets: models.QuerySet[Dataset]) -> models.QuerySet[Dataset]:
    """What a choice of dataset offers, since there may be thousands. Any other is chosen on its own page."""
    return datasets.filter(chosen | Q(pk__in=datasets.order_by("-pk").values("pk")[:20]))

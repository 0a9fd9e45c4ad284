from typing import Any

from django.apps import apps
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models import F

from ingest.errors import InputError
from ingest.formats.dataset_names import NAME_PATTERN
from ingest.jobs.model import Job, JobQuerySet, State
from ingest.models.directories import Directory, DirectoryPart
from ingest.models.folders import FolderOwner
from ingest.signals import index_requested, published

validate_name = RegexValidator(
    rf"\A{NAME_PATTERN}\Z",
    "A name starts with a letter or digit, and has up to 64 of those, dots, - or _.",
)


class Dataset(FolderOwner):
    class Kind(models.TextChoices):
        FULL = "warc", "full pages (WARC, ARC)"
        WAT = "wat", "WAT extracts"
        PAIRS = "pairs", "imported language pairs"
        GRAPH = "graph", "a web graph"

    class Detector(models.TextChoices):
        FASTTEXT = "fasttext", "fastText"
        CLD2 = "cld2", "CLD2"

    class MadeOf(models.TextChoices):
        FILES = "files", "whole files"
        SITES = "sites", "chosen sites"
        SLICE = "slice", "a slice of another dataset"

    parent_folder = "datasets"

    name = models.CharField(max_length=64, unique=True, validators=[validate_name])
    public = models.BooleanField(default=False, help_text="Without this, only staff see the dataset.")
    synthetic = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    kind = models.CharField(max_length=5, choices=Kind, blank=True)
    made_of = models.CharField(max_length=5, choices=MadeOf, default=MadeOf.FILES)
    detector = models.CharField(max_length=8, choices=Detector, blank=True)
    model_digest = models.CharField(max_length=64, blank=True)
    crawl = models.CharField(max_length=40, blank=True)
    seed = models.BigIntegerField(null=True)
    crawl_files = models.PositiveIntegerField(null=True)
    release = models.JSONField(null=True)  # a web graph's entry in Common Crawl's list
    directory = models.ForeignKey("Directory", models.PROTECT, null=True, blank=True, related_name="datasets")
    # A directory that is still being read. The one in use stays until this one is complete.
    next_directory = models.ForeignKey(
        "Directory", models.PROTECT, null=True, blank=True, related_name="waiting_datasets"
    )
    pairs_file = models.TextField(blank=True)
    pairs_source = models.TextField(blank=True)
    pairs_date = models.CharField(max_length=10, blank=True)  # a year, a month or a day
    # Counts changes to what an index is built from, so that the sweep need not compare 100,000 shards.
    revision = models.PositiveBigIntegerField(default=0)
    # When its last file went. No index from before that shows the dataset as it is.
    emptied_at_revision = models.PositiveBigIntegerField(default=0)
    may_have_spare_tables = models.BooleanField(default=False)  # page tables that no shard names
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def pages_folder(self) -> str:
        return f"{self.folder}/pages"

    @property
    def is_web_graph(self) -> bool:
        return self.kind == self.Kind.GRAPH

    @property
    def is_of_chosen_sites(self) -> bool:
        return self.made_of == self.MadeOf.SITES

    @property
    def is_slice(self) -> bool:
        return self.made_of == self.MadeOf.SLICE

    @property
    def preparation(self) -> JobQuerySet[Job]:
        """The job that makes its shards, unless they are whole files."""
        model = apps.get_model("ingest", "Slice" if self.is_slice else "SiteChoice")
        jobs: JobQuerySet[Job] = model.objects.filter(dataset=self)
        return jobs.none() if self.made_of == self.MadeOf.FILES else jobs

    @property
    def has_shed_its_links(self) -> bool:
        """A web graph takes tens of gigabytes, so it is deleted once it is counted."""
        return self.is_web_graph and self.shards.filter(state=State.DONE, page_table="").exists()

    def update(self, **fields: object) -> None:
        """Write these fields alone: `save` would undo what workers changed meanwhile."""
        Dataset.objects.filter(pk=self.pk).update(**fields)
        self.refresh_from_db()

    def revise(self, **fields: object) -> None:
        """Record that the index is out of date."""
        self.update(revision=F("revision") + 1, **fields)
        if self.is_web_graph:
            self.shards.filter(state=State.DONE, page_table="").restart()

    def shed_links(self) -> None:
        """Unless it was revised since this instance was read, or awaits a directory: the next count needs them."""
        unchanged = Dataset.objects.filter(pk=self.pk, revision=self.revision, next_directory=None)
        if unchanged.update(may_have_spare_tables=True):
            self.shards.update(page_table="")

    def reject_parts(self) -> None:
        """Counting them again would fail again, and any of them may be the one at fault."""
        self.update(may_have_spare_tables=True)
        self.shards.filter(state=State.DONE).fail("the parts of the graph do not fit together")

    def request_index(self) -> None:
        """Say that the next index is this process's to set up. That revises the dataset only if it changes a thing."""
        with transaction.atomic():
            Dataset.objects.select_for_update().get(pk=self.pk)
            index_requested.send(Dataset, dataset=self)

    def publish(self) -> None:
        with transaction.atomic():
            if Dataset.objects.filter(pk=self.pk, public=False).update(public=True):
                self.refresh_from_db()
                published.send(Dataset, dataset=self)

    def reindex(self) -> None:
        with transaction.atomic():
            self.request_index()
            self.revise()

    def check_kind(self, kind: str) -> None:
        if self.kind and kind != self.kind:
            raise InputError(
                f"{self} holds {self.Kind(self.kind).label}, and cannot also hold {self.Kind(kind).label}."
            )

    def check_made_of(self, made_of: MadeOf) -> None:
        if made_of != self.made_of:
            raise InputError(f"{self} holds {self.get_made_of_display()}. Choose another name for {made_of.label}.")

    def check_has_hosts(self) -> None:
        if self.is_slice:
            raise InputError(f"{self} is a slice. Give its parent the directory, and then cut it again.")
        if self.kind == self.Kind.PAIRS:
            raise InputError(f"{self} holds imported pairs, so it has no hosts to give languages to.")

    def adopt_kind(self, kind: str) -> None:
        """The first data to arrive decides the kind, and all later data must match it."""
        Dataset.objects.filter(pk=self.pk, kind="").update(kind=kind)
        self.refresh_from_db(fields=["kind"])
        self.check_kind(kind)

    def wait_for(self, directory: Directory | None) -> None:
        self.refresh_from_db(fields=["next_directory"])
        given_up = self.next_directory
        self.update(next_directory=directory)
        if given_up:
            given_up.stop_if_unwanted()
            if self.is_web_graph and not (directory or self.has_shed_its_links):
                self.revise()  # a count may have given way to it, or kept the links for it

    def use_directory(self, directory: Directory) -> None:
        self.wait_for(None)
        if self.directory != directory:
            self.revise(directory=directory)

    def drop_directory(self) -> None:
        """Stop waiting for the directory that is being read or, if there is none, drop the one in use."""
        if self.next_directory:
            self.wait_for(None)
        elif self.directory and not self.is_web_graph:  # which has no other source of languages
            self.revise(directory=None)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.wait_for(None)
        return super().delete(*args, **kwargs)

    def pause(self) -> None:
        self.update(paused=True)

    def resume(self) -> None:
        self.update(paused=False)
        for jobs in (self.shards, self.preparation):
            jobs.filter(state=State.QUEUED, sent_at__isnull=False).update(sent_at=None)

    def cancel(self) -> None:
        self.preparation.cancel()
        self.shards.all().cancel()
        self.update(paused=False)

    def retry_failed(self) -> None:
        awaited = DirectoryPart.objects.filter(directory__waiting_datasets=self)
        for jobs in (awaited, self.preparation, self.shards):
            jobs.filter(state__in=[State.FAILED, State.CANCELLED]).restart()

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import F, Q

from ingest.errors import InputError
from ingest.jobs.model import Job, State
from ingest.models.folders import FolderOwner

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
validate_name = RegexValidator(
    rf"\A{NAME_PATTERN}\Z",
    "A name starts with a letter or digit, and has up to 64 of those, dots, - or _.",
)


class Dataset(FolderOwner):
    class Kind(models.TextChoices):
        FULL = "warc", "full pages (WARC, ARC)"
        WAT = "wat", "WAT extracts"
        PAIRS = "pairs", "imported language pairs"

    class Detector(models.TextChoices):
        FASTTEXT = "fasttext", "fastText"
        CLD2 = "cld2", "CLD2"

    parent_folder = "datasets"

    name = models.CharField(max_length=64, unique=True, validators=[validate_name])
    public = models.BooleanField(default=False, help_text="Without this, only staff see the dataset.")
    synthetic = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    kind = models.CharField(max_length=5, choices=Kind, blank=True)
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
    pairs_file = models.TextField(blank=True)
    pairs_source = models.TextField(blank=True)
    # Counts changes to what an index is built from, so that the sweep need not compare 100,000 shards.
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def update(self, **fields: object) -> None:
        """Write these fields alone: `save` would undo what workers changed meanwhile."""
        Dataset.objects.filter(pk=self.pk).update(**fields)
        self.refresh_from_db()

    def revise(self, **fields: object) -> None:
        """Record that the index is out of date."""
        self.update(revision=F("revision") + 1, **fields)

    def check_kind(self, kind: str) -> None:
        if self.kind and kind != self.kind:
            raise InputError(
                f"{self} holds {self.Kind(self.kind).label}, and cannot also hold {self.Kind(kind).label}."
            )

    def adopt_kind(self, kind: str) -> None:
        """The first data to arrive decides the kind, and all later data must match it."""
        Dataset.objects.filter(pk=self.pk, kind="").update(kind=kind)
        self.refresh_from_db(fields=["kind"])
        self.check_kind(kind)

    def pause(self) -> None:
        self.update(paused=True)

    def resume(self) -> None:
        self.update(paused=False)
        self.shards.filter(state=State.QUEUED, sent_at__isnull=False).update(sent_at=None)

    def cancel(self) -> None:
        Shard.objects.filter(dataset=self).cancel()
        self.update(paused=False)

    def retry_failed(self) -> None:
        Shard.objects.filter(dataset=self, state__in=[State.FAILED, State.CANCELLED]).restart()


class Shard(Job):
    may_start = Q(dataset__paused=False)
    # Datasets take turns, so that a small one does not wait for a whole crawl.
    dispatch_order = ("position", "pk")

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="shards", db_index=False)
    location = models.TextField()  # may hold local folders and credentials
    source = models.TextField()  # the public name
    position = models.PositiveIntegerField(default=0)
    page_table = models.TextField(blank=True)
    sha256 = models.CharField(max_length=64, blank=True)  # of the bytes that were read
    suffix_list = models.CharField(max_length=40, blank=True)
    pages = models.PositiveBigIntegerField(default=0)
    skipped = models.JSONField(null=True)
    bytes_read = models.PositiveBigIntegerField(default=0)
    bytes_total = models.PositiveBigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "location"], name="shard_read_once")]
        indexes = [
            models.Index(fields=["dataset", "state"]),
            models.Index(fields=["sha256"]),
            models.Index(fields=["state", "position", "id"]),
        ]

    def __str__(self) -> str:
        return f"dataset {self.dataset}, shard {self.source}"

    @property
    def explanation(self) -> str:
        """One sentence that names the file and says how it ended."""
        if self.reason.startswith(self.source):
            return self.reason
        return f"{self.source} ended as {self.state}{': ' if self.reason else ''}{self.reason}."

from urllib.parse import urlsplit

import msgspec
from django.db import models
from django.db.models import Q

from ingest.formats.archives.sections import Section, all_skipped
from ingest.jobs.model import FINISHED, Job, State
from ingest.models.datasets import Dataset

DUPLICATE = "duplicate"  # a state of shards alone: it was read, and a copy counts in its place
READ = (*FINISHED, DUPLICATE)
UNREAD = (State.FAILED, State.CANCELLED)
READ_BY_OLDER_RELEASE = Q(sections__isnull=True) & ~Q(sha256="")  # among shards that are archives


class Shard(Job):
    may_start = Q(dataset__paused=False)
    # Datasets take turns, so that a small one does not wait for a whole crawl.
    dispatch_order = ("position", "pk")

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="shards", db_index=False)
    location = models.TextField()  # may hold local folders and credentials
    source = models.TextField()  # the public name
    position = models.PositiveIntegerField(default=0)
    state = models.CharField(max_length=9, choices=[*State.choices, (DUPLICATE, "Duplicate")], default=State.QUEUED)
    is_repeat = models.BooleanField(default=False)  # another reading of a shard, which it replaces if it succeeds
    stamp = models.CharField(max_length=64, blank=True)  # tells whether the file has changed since it was opened
    page_table = models.TextField(blank=True)  # of what counts, as are `pages`, `revisits` and `skipped`
    whole_table = models.TextField(blank=True)  # of the whole file, while some of its sections count elsewhere
    page_table_version = models.PositiveSmallIntegerField(default=1)
    sha256 = models.CharField(max_length=64, blank=True)  # of the whole file
    contents = models.CharField(max_length=64, blank=True)  # the digest of its records, in whatever packing
    marks = models.TextField(blank=True)  # the text of its records' `Trace`
    opening = models.CharField(max_length=8, blank=True)  # the start of that, by which copies are looked up
    # Those of a package, or of joined archives. Empty for a single archive, and null if an older release read it.
    sections = models.JSONField(null=True)
    # With spaces between: its sections' digests and openings or, if it has none, digests of what it is known to hold.
    members = models.TextField(blank=True)
    damage = models.TextField(blank=True)
    suffix_list = models.CharField(max_length=40, blank=True)
    pages = models.PositiveBigIntegerField(default=0)
    revisits = models.PositiveBigIntegerField(default=0)  # rows of its page table besides the pages
    revisited_pages = models.PositiveBigIntegerField(default=0)  # those of them whose original the last build found
    skipped = models.JSONField(null=True)
    bytes_read = models.PositiveBigIntegerField(default=0)
    bytes_total = models.PositiveBigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "location", "is_repeat"], name="shard_read_once")]
        indexes = [
            models.Index(fields=["dataset", "state"]),
            models.Index(fields=["sha256"]),
            models.Index(fields=["opening"]),
            models.Index(fields=["contents"], name="shard_contents"),
            models.Index(fields=["dataset", "pages"], condition=READ_BY_OLDER_RELEASE, name="older_readings"),
            models.Index(fields=["state", "position", "id"]),
            models.Index(fields=["dataset", "state"], condition=~Q(members=""), name="packages"),
        ]

    def __str__(self) -> str:
        return f"dataset {self.dataset}, shard {self.source}"

    @property
    def is_from_a_crawl(self) -> bool:
        return self.source.startswith("crawl-data/")

    @property
    def folder(self) -> str:
        """A local file's folder or a remote one's server, for staff alone: two files may have one name."""
        if self.location.startswith("/"):
            return self.location.rpartition("/")[0]
        return "" if "://" in self.source else urlsplit(self.location).netloc.rpartition("@")[2]

    @property
    def explanation(self) -> str:
        """Names the file and says how it ended."""
        sentence = self.reason if self.reason.startswith(self.source) else self.describe_ending(self.source)
        return f"{sentence} What was read from it earlier is kept." if self.is_repeat else sentence

    @property
    def archives(self) -> list[Section]:
        """Its sections, or else the whole of it as one."""
        return msgspec.convert(self.sections, list[Section]) if self.sections else [self.whole]

    @property
    def whole(self) -> Section:
        """With what counts elsewhere."""
        pages, revisits, skipped = self.pages, self.revisits, self.skipped or {}
        if self.whole_table and self.sections:
            parts = self.archives
            pages, revisits = sum(part.pages for part in parts), sum(part.revisits for part in parts)
            skipped = all_skipped(parts)
        return Section(self.contents, self.marks, pages, revisits, skipped, bool(self.damage))

    @property
    def table_of_all(self) -> str:
        return self.whole_table or self.page_table

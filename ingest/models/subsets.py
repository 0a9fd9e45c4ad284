"""Datasets of the pages that match some criteria: chosen sites of a crawl, and slices of other datasets."""

import msgspec
from django.db import models
from django.db.models import Q

from ingest.formats.page import Skip
from ingest.formats.site_lists import ListColumns
from ingest.jobs.model import ACTIVE, Job, JobQuerySet, State
from ingest.models.datasets import Dataset
from ingest.models.ranks import StoredRanks
from ingest.models.shards import Shard


class SiteChoice(Job):
    """Draws a dataset's sites, and queues the shards that read them. It runs again when more are wanted."""

    may_start = (
        Q(dataset__paused=False) & ~Q(dataset__next_directory__parts__state__in=ACTIVE) & ~Q(leader__state__in=ACTIVE)
    )

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="site_choice")
    location = models.TextField()  # of the crawl's cluster.idx
    criteria = models.JSONField()
    sites = models.PositiveIntegerField()  # at most
    pages_per_site = models.PositiveIntegerField()
    home_page = models.BooleanField(default=False)
    ranked_by = models.ForeignKey(StoredRanks, models.PROTECT, null=True, related_name="+")  # in place of a draw
    # In a series, one choice draws the sites, and the others take them from it.
    leader = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    drawn_from = models.CharField(max_length=40, blank=True)  # the leader's crawl, which is known after it has gone
    has_asked_for_directory = models.BooleanField(default=False)
    candidates = models.PositiveBigIntegerField(default=0)  # the domains that the sites were drawn from
    ruled_out = models.JSONField(default=list)  # the listed domains that are not among those

    def __str__(self) -> str:
        return f"dataset {self.dataset}, choice of sites"

    def batches_with_gaps(self) -> JobQuerySet[Shard]:
        """Those that were read, but lack a site or a record."""
        failed = self.dataset.sites.filter(outcome=ChosenSite.Outcome.FAILED).values("batch")
        has_gap = Q(source__in=failed) | Q(skipped__has_key=Skip.NOT_FETCHED.value)
        return Shard.objects.filter(has_gap, dataset=self.dataset, state=State.DONE)


class ChosenSite(models.Model):
    class Outcome(models.TextChoices):
        READ = "read"
        NOT_IN_CRAWL = "not in this crawl"
        NO_MATCH = "no matching page"
        FAILED = "failed"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="sites", db_index=False)
    domain = models.CharField(max_length=253)  # or a listed host below one
    batch = models.CharField(max_length=20)  # the source of the shard that reads it
    look_ups = models.JSONField()  # spans of the CDX files
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    reason = models.TextField(blank=True)  # why it, or one of its pages, could not be fetched
    pages = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "domain"], name="site_chosen_once")]
        indexes = [models.Index(fields=["dataset", "batch"])]

    def __str__(self) -> str:
        return self.domain


class KeptColumns(models.Model):
    """Those of a dataset's list. They are large, so they lie apart from the rows that every job and page reads."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")
    columns = models.JSONField()

    def __str__(self) -> str:
        return f"the columns of the list of {self.dataset}"

    @classmethod
    def of(cls, dataset: Dataset) -> ListColumns:
        row = cls.objects.filter(pk=dataset.pk).first()
        return msgspec.convert(row.columns, ListColumns) if row else ListColumns()

    @classmethod
    def would_change(cls, dataset: Dataset, columns: ListColumns | None) -> bool:
        """None is no list, as when a request is resumed."""
        return columns is not None and columns != cls.of(dataset)

    @classmethod
    def keep(cls, dataset: Dataset, columns: ListColumns | None) -> bool:
        """Says whether they changed."""
        if is_changed := cls.would_change(dataset, columns):
            cls(dataset=dataset, columns=msgspec.to_builtins(columns)).save()
        return is_changed


class StoredBlockList(models.Model):
    """What is kept of a crawl's cluster.idx, for all datasets."""

    crawl = models.CharField(max_length=40, primary_key=True)
    file = models.TextField()

    def __str__(self) -> str:
        return f"the index blocks of {self.crawl}"


class Slice(Job):
    """Copies the matching pages of the parent, so that neither dataset needs the other afterwards."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="slice")
    parent = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="slices")
    criteria = models.JSONField()
    approved_revision = models.PositiveBigIntegerField(null=True)  # of the parent, whose pages it may publish
    # The rest is from its last cut.
    parent_version = models.PositiveIntegerField(null=True)
    inheritance = models.JSONField(null=True)
    hosts_file = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"dataset {self.dataset}, cut"

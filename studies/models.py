from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models import Q

from ingest import storage
from ingest.jobs.model import ACTIVE, Job, State
from ingest.models import Dataset

WITHDRAWN = "withdrawn"  # a state of builds alone: the row stays, so that its URLs can say that it is gone


class Build(Job):
    """One index of a dataset. Once done, it never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="builds")
    state = models.CharField(max_length=9, choices=[*State.choices, (WITHDRAWN, "Withdrawn")], default=State.QUEUED)
    revision = models.PositiveBigIntegerField()
    shard_count = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=False)
    made = models.FloatField(default=0)  # the share of its products, while it runs
    number = models.PositiveIntegerField(null=True)
    folder = models.TextField(blank=True)
    manifest = models.JSONField(null=True)
    withheld = models.BooleanField(default=False)  # from visitors, although its dataset is public
    withdrawn_studies = models.JSONField(default=list)  # their numbers

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "number"], name="build_number_unique"),
            models.UniqueConstraint(fields=["dataset"], condition=Q(state__in=ACTIVE), name="one_build_at_a_time"),
        ]

    def __str__(self) -> str:
        return f"dataset {self.dataset}, index build of revision {self.revision}"

    @property
    def is_public(self) -> bool:
        return self.dataset.public and not self.withheld


class ChosenLists(models.Model):
    """The contents of the rules and lists that the last request for a dataset's index came with."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True)
    contents = models.JSONField()

    def __str__(self) -> str:
        return f"the lists of {self.dataset}"


class BuildCounter(models.Model):
    """Outlives the dataset, so that a pinned URL can never come to mean other figures."""

    dataset_name = models.CharField(max_length=64, primary_key=True)
    last_number = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.dataset_name} v{self.last_number}"


class Study(Job):
    # Raise it when a study measures something else. Asking again for one of an earlier edition then starts a new one.
    EDITION = 2

    class Level(models.TextChoices):
        DOMAIN = "domain"
        HOST = "host"

    build = models.ForeignKey(Build, models.CASCADE, related_name="studies")
    sizes = models.CharField(max_length=300)  # ascending, with commas
    repeats = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField()
    level = models.CharField(max_length=6, choices=Level)
    edition = models.PositiveSmallIntegerField(default=EDITION)
    columns = models.JSONField(default=dict)  # each table's, with their definitions, as they were when it finished
    endorsed_at = models.DateTimeField(null=True)  # when staff or a command last asked for it
    network = models.JSONField(null=True)
    network_page = models.TextField(blank=True)
    members_file = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "scaling studies"
        constraints = [
            models.UniqueConstraint(
                fields=["build", "sizes", "repeats", "seed", "level", "edition"], name="study_runs_once"
            )
        ]

    def __str__(self) -> str:
        return f"dataset {self.build.dataset}, study {self.pk}"

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        row = Study.objects.filter(pk=self.pk)
        row.cancel()  # after which its worker can store nothing more
        stored = row.values_list("network_page", "members_file").first() or ()
        deleted = super().delete(*args, **kwargs)
        for name in filter(None, stored):
            transaction.on_commit(partial(storage.remove, name))
        return deleted

    @property
    def is_first_edition(self) -> bool:
        """It has no distances or degree fits, and its networks show the communities of label propagation."""
        return self.edition == 1

    @property
    def drawn_sites(self) -> list[dict[str, Any]]:
        return list(self.network["sites"]) if self.network else []

    @property
    def size_list(self) -> list[int]:
        return [int(size) for size in self.sizes.split(",")]

    @property
    def sample_count(self) -> int:
        return len(self.size_list) * self.repeats


class Measurement(models.Model):
    """A study's results for one sample. They are stored as they come, and a new attempt keeps them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="measurements")
    files = models.PositiveIntegerField()
    repeat = models.PositiveSmallIntegerField()
    figures = models.JSONField()
    distributions = models.JSONField()
    top_sites = models.JSONField()
    degree_fits = models.JSONField(default=dict)  # by direction, at the largest size

    class Meta:
        ordering = ["files", "repeat"]
        constraints = [models.UniqueConstraint(fields=["study", "files", "repeat"], name="sample_measured_once")]

    def __str__(self) -> str:
        return f"{self.study}, {self.files} files, repeat {self.repeat}"

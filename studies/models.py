from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models import Q

from ingest import storage
from ingest.jobs.model import ACTIVE, Job, State
from ingest.models import Dataset
from studies.builds.manifest import RUNS_FOLDER

WITHDRAWN = "withdrawn"  # a state of builds alone: the row stays, so that its URLs can say that it is gone


class Build(Job):
    """The job that makes a build, and who may see the result. That is in its folder, and never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="builds")
    state = models.CharField(max_length=9, choices=[*State.choices, (WITHDRAWN, "Withdrawn")], default=State.QUEUED)
    revision = models.PositiveBigIntegerField()
    shard_count = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=False)
    made = models.FloatField(default=0)  # the share of its products, while it runs
    number = models.PositiveIntegerField(null=True)
    folder = models.TextField(blank=True)
    older_manifest = models.JSONField(null=True)  # until `older_rows` has written it to the folder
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

    @classmethod
    def next_for(cls, dataset_name: str) -> int:
        counter = cls.objects.filter(dataset_name=dataset_name).first()
        return counter.last_number + 1 if counter else 1


class ScalingRun(Job):
    """What readers call a study. Its results are in a folder within its build's."""

    # Raise it when runs measure something else. Asking again for one of an earlier edition then starts a new one.
    EDITION = 2

    class Level(models.TextChoices):
        DOMAIN = "domain"
        HOST = "host"

    build = models.ForeignKey(Build, models.CASCADE, related_name="runs")
    sizes = models.CharField(max_length=300)  # ascending, with commas
    repeats = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField()
    level = models.CharField(max_length=6, choices=Level)
    edition = models.PositiveSmallIntegerField(default=EDITION)
    endorsed_at = models.DateTimeField(null=True)  # when staff or a command last asked for it
    older_results = models.JSONField(null=True)  # until `older_rows` has written them to its folder

    class Meta:
        verbose_name = "study"
        verbose_name_plural = "scaling studies"
        constraints = [
            models.UniqueConstraint(
                fields=["build", "sizes", "repeats", "seed", "level", "edition"], name="study_runs_once"
            )
        ]

    def __str__(self) -> str:
        return f"dataset {self.build.dataset}, study {self.pk}"

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        folder = self.folder
        deleted = super().delete(*args, **kwargs)  # after which its worker can store nothing more
        transaction.on_commit(partial(storage.remove, folder))
        return deleted

    @property
    def folder(self) -> str:
        return f"{self.build.folder}/{RUNS_FOLDER}/{self.pk}"

    @property
    def request(self) -> dict[str, Any]:
        sizes = [int(size) for size in self.sizes.split(",")]
        return {"sizes": sizes, "repeats": self.repeats, "seed": self.seed, "level": self.level}

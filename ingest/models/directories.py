from django.db import models
from django.db.models import Q

from ingest.jobs.model import Job, State
from ingest.models.folders import FolderOwner


class Directory(FolderOwner):
    """The languages of many hosts, from a crawl's columnar index or from a file."""

    parent_folder = "directories"

    source = models.TextField()
    crawl = models.CharField(max_length=40, blank=True)

    class Meta:
        verbose_name_plural = "language directories"
        constraints = [models.UniqueConstraint(fields=["crawl"], condition=~Q(crawl=""), name="one_per_crawl")]

    def __str__(self) -> str:
        return self.source

    def is_complete(self) -> bool:
        return not self.parts.exclude(state=State.DONE).exists()


class DirectoryPart(Job):
    directory = models.ForeignKey(Directory, models.CASCADE, related_name="parts")
    location = models.TextField()
    file = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"directory {self.directory}, part {self.pk}"

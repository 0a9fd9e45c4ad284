from django.db import models, transaction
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

    def stop_if_unwanted(self) -> None:
        """What was read is kept, so it resumes when a dataset asks for it again."""
        with transaction.atomic():
            Directory.objects.select_for_update().filter(pk=self.pk).first()  # a dataset may be asking right now
            if not self.waiting_datasets.exists():
                DirectoryPart.objects.filter(directory=self).cancel()


class DirectoryPart(Job):
    # Unless all who wait for it are paused. Under a negation each side is a subquery, so no part comes twice.
    may_start = ~(Q(directory__waiting_datasets__paused=True) & ~Q(directory__waiting_datasets__paused=False))

    directory = models.ForeignKey(Directory, models.CASCADE, related_name="parts")
    location = models.TextField()
    file = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"directory {self.directory}, part {self.pk}"

    @property
    def explanation(self) -> str:
        """Names the file and says how it ended."""
        name = self.location.partition(":")[2]
        return self.reason if name in self.reason else self.describe_ending(name)

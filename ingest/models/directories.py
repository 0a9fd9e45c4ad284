from typing import Any
from uuid import uuid4

from django.db import models, transaction
from django.db.models import Q

from ingest import storage
from ingest.jobs.model import Job, State


class Directory(models.Model):
    """The languages of many hosts, from a crawl's columnar index or from a file."""

    source = models.TextField()
    crawl = models.CharField(max_length=40, blank=True)
    key = models.UUIDField(default=uuid4, editable=False)

    class Meta:
        verbose_name_plural = "language directories"
        constraints = [models.UniqueConstraint(fields=["crawl"], condition=~Q(crawl=""), name="one_per_crawl")]

    def __str__(self) -> str:
        return self.source

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        deleted = super().delete(*args, **kwargs)
        transaction.on_commit(lambda: storage.remove(self.folder))
        return deleted

    @property
    def folder(self) -> str:
        return f"directories/{self.key}"

    def is_complete(self) -> bool:
        return not self.parts.exclude(state=State.DONE).exists()


class DirectoryPart(Job):
    directory = models.ForeignKey(Directory, models.CASCADE, related_name="parts")
    location = models.TextField()
    file = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"directory {self.directory}, part {self.pk}"

from django.db import models


class StoredRanks(models.Model):
    """The top million of a release's domain graph, for all datasets."""

    release = models.CharField(max_length=60, primary_key=True)
    file = models.TextField()
    ranking = models.JSONField()

    def __str__(self) -> str:
        return self.release

from django.db import models


class AdvisoryList(models.Model):
    """The latest import of one of retire.js's two lists. Each recipe keeps the copy that it used."""

    class Kind(models.TextChoices):
        VERSIONS = "advisories", "advisories on versions"
        HOSTS = "compromised_hosts", "compromised hosts"

    kind = models.CharField(max_length=20, choices=Kind, primary_key=True)
    source = models.TextField()
    imported_on = models.DateField()
    entries = models.PositiveIntegerField()
    contents = models.TextField()  # JSON

    def __str__(self) -> str:
        return f"{self.entries:,} {self.get_kind_display()} from {self.source}, imported on {self.imported_on}"

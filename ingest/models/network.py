"""What all workers share about the servers they download from."""

from django.db import models


class Server(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    cool_until = models.DateTimeField(null=True)
    has_answered = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Connection(models.Model):
    server = models.ForeignKey(Server, models.CASCADE, related_name="connections")
    worker = models.CharField(max_length=300)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"connection to {self.server_id}"


class Listing(models.Model):
    """A stored copy of a list of crawls or files."""

    url = models.TextField(primary_key=True)
    body = models.BinaryField()
    fetched_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.url

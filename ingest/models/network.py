"""What all workers share about the servers they download from."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

_FORGOTTEN_AFTER = timedelta(minutes=10)  # with no request, nobody knows whether a trouble lasts


class Trouble(models.TextChoices):
    BUSY = "busy", "it is busy"
    FAILING = "failing", "it reports an error"
    UNREACHABLE = "unreachable", "it cannot be reached"
    BROKEN = "broken", "the connection breaks"
    STALLED = "stalled", "it has stopped sending"

    def with_status(self, status: int | None) -> str:
        return self.label + (f" ({status})" if status else "")


class Server(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    answered_at = models.DateTimeField(null=True)  # with any status
    served_url = models.TextField(blank=True)  # the last file that a job got from it; may hold credentials

    trouble = models.CharField(max_length=11, choices=Trouble, blank=True)
    trouble_since = models.DateTimeField(null=True)
    status = models.PositiveSmallIntegerField(null=True)  # of the last setback, if that was an answer
    setbacks = models.PositiveIntegerField(default=0)  # in a row
    setback_at = models.DateTimeField(null=True)
    cool_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def in_trouble(cls) -> list["Server"]:
        return [server for server in cls.objects.exclude(trouble="").order_by("name") if server.is_in_trouble]

    @classmethod
    def taking_no_request(cls) -> list["Server"]:
        in_use = cls.objects.filter(~models.Q(trouble="") | models.Q(turns__isnull=False)).distinct()
        return [server for server in in_use if not server.may_be_asked()]

    @property
    def is_in_trouble(self) -> bool:
        return bool(self.trouble and self.cool_until and timezone.now() < self.cool_until + _FORGOTTEN_AFTER)

    @property
    def cool_down_left(self) -> float:
        return max(0, (self.cool_until - timezone.now()).total_seconds()) if self.cool_until else 0

    @property
    def cause(self) -> str:
        return Trouble(self.trouble).with_status(self.status)

    def may_be_asked(self) -> bool:
        """In trouble, it gets one request at a time, each after a cool-down, until one succeeds."""
        turns = self.turns.filter(expires_at__gte=timezone.now())
        if self.cool_down_left or (self.is_in_trouble and turns.filter(taken_at__gte=self.trouble_since).exists()):
            return False
        return self.name.startswith("s3://") or turns.count() < settings.ATLAS_MAX_CONNECTIONS


class ServerTurn(models.Model):
    """The right to have one request open to a server."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="turns")
    worker = models.CharField(max_length=300)
    taken_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"turn on {self.server_id}"


class CrawlPace(models.Model):
    """A row for all of Common Crawl's hosts, and one for its mirror. Whoever moves the time sends the next request."""

    COMMON_CRAWL, MIRROR = 1, 2

    asked_at = models.DateTimeField()
    resting_until = models.DateTimeField(null=True)  # the mirror, after it failed
    bytes_a_second = models.FloatField(null=True)  # as last measured

    def __str__(self) -> str:
        return f"asked at {self.asked_at}"

    @classmethod
    def of(cls, server: int) -> "CrawlPace":
        return cls.objects.get_or_create(pk=server, defaults={"asked_at": datetime.fromtimestamp(0, UTC)})[0]


class MirroredFile(models.Model):
    """What the mirror last answered for a file."""

    url = models.TextField(primary_key=True)
    collection = models.TextField(db_index=True)
    address = models.TextField(blank=True)  # to which it redirects; empty if it lacks the file, or sent other bytes
    asked_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.url


class RefusedFile(models.Model):
    """A file whose download went wrong, which may be the fault of the file or of its server."""

    url_digest = models.CharField(max_length=64, primary_key=True)
    position = models.BigIntegerField(default=0)  # below zero, from the end
    trouble = models.CharField(max_length=11, choices=Trouble)
    failures = models.PositiveIntegerField(default=0)  # in a row, at that position
    strikes = models.PositiveIntegerField(default=0)  # the last of those that came just after another file was served

    def __str__(self) -> str:
        return self.url_digest


class StoredList(models.Model):
    """A stored copy of a list of crawls or files."""

    url = models.TextField(primary_key=True)
    body = models.BinaryField()
    fetched_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.url

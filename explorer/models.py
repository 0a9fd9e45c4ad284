"""What the fleet knows about itself."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    role = models.CharField(max_length=10)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen_at__gte=timezone.now() - timedelta(seconds=settings.ATLAS_LEASE_SECONDS / 2))


class SweepTurn(models.Model):
    """One row. Any process may sweep, and whoever moves this time forward is the one that does."""

    taken_until = models.DateTimeField()

    def __str__(self) -> str:
        return f"sweep taken until {self.taken_until}"

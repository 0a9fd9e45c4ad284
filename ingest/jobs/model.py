"""The columns and state changes that every kind of job shares."""

from datetime import timedelta
from typing import ClassVar, Self, TypeVar
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

MAX_ATTEMPTS = 4


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    DAMAGED = "damaged"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)
FINISHED = (State.DONE, State.DAMAGED)  # with a result that counts
UNCLAIMED = {"token": None, "worker": "", "lease_until": None, "sent_at": None}

AnyJob = TypeVar("AnyJob", bound="Job")


class JobQuerySet(models.QuerySet[AnyJob]):
    def active(self) -> Self:
        return self.filter(state__in=ACTIVE)

    def due(self) -> Self:
        return self.filter(self.model.may_start, state=State.QUEUED, not_before__lte=timezone.now())

    def claim(self, pk: int, worker: str) -> AnyJob | None:
        """Of all the workers that try at once, one changes the row, and only that one gets the job."""
        token, now = uuid4(), timezone.now()
        # may_start can join another table. Django would then move every condition into a subquery,
        # which PostgreSQL does not check again after waiting for a rival's update.
        self.filter(pk__in=self.due().filter(pk=pk).values("pk"), state=State.QUEUED).update(
            state=State.RUNNING,
            token=token,
            worker=worker,
            attempts=F("attempts") + 1,
            started_at=now,
            lease_until=now + timedelta(seconds=settings.ATLAS_LEASE_SECONDS),
        )
        return self.filter(pk=pk, token=token).first()

    def retry(self, reason: str, delay: float = 0) -> None:
        """End running attempts that went wrong. A job that has had all of its attempts fails."""
        running = self.filter(state=State.RUNNING)
        running.filter(attempts__gte=MAX_ATTEMPTS).fail(f"{reason} (gave up after {MAX_ATTEMPTS} attempts)")
        running.filter(attempts__lt=MAX_ATTEMPTS)._queue(reason, delay, F("attempts"))

    def postpone(self, reason: str = "", delay: float = 0) -> None:
        """End running attempts that were not the job's fault, without counting them."""
        self.filter(state=State.RUNNING)._queue(reason, delay, F("attempts") - 1)

    def restart(self) -> int:
        return self._queue("", 0, 0)

    def fail(self, reason: str) -> None:
        self.update(state=State.FAILED, reason=reason, finished_at=timezone.now(), **UNCLAIMED)

    def cancel(self) -> int:
        return self.active().update(state=State.CANCELLED, reason="", **UNCLAIMED)

    def _queue(self, reason: str, delay: float, attempts: object) -> int:
        not_before = timezone.now() + timedelta(seconds=delay)
        return self.update(state=State.QUEUED, reason=reason, attempts=attempts, not_before=not_before, **UNCLAIMED)


class Job(models.Model):
    may_start: ClassVar[Q] = Q()
    dispatch_order: ClassVar[tuple[str, ...]] = ("pk",)

    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    reason = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.UUIDField(null=True, editable=False)
    worker = models.CharField(max_length=300, blank=True)
    lease_until = models.DateTimeField(null=True)
    not_before = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    def describe_ending(self, subject: str) -> str:
        return f"{subject} ended as {self.state}{': ' if self.reason else ''}{self.reason}."

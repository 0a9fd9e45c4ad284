"""The cap on connections to a server, and its cool-downs. Both live in the database, for the whole fleet."""

import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ingest.jobs.attempt import worker_name
from ingest.models import Connection, Server

Pause = Callable[[float], None]

_TURN_SECONDS = 0.25


def cool_down(server: str, seconds: float) -> None:
    until = timezone.now() + timedelta(seconds=seconds)
    Server.objects.filter(Q(cool_until=None) | Q(cool_until__lt=until), name=server).update(cool_until=until)


@contextmanager
def connection_to(server: str, pause: Pause) -> Iterator[Callable[[], None]]:
    """Wait for a turn. Call the result while data flows: a turn that is not renewed lapses."""
    while not (held := _take_turn(server)):
        # Random, so that the workers do not all come back in the same instant.
        pause(_TURN_SECONDS * random.uniform(0.5, 1.5))
    renewed = time.monotonic()

    def renew() -> None:
        nonlocal renewed
        if time.monotonic() - renewed > settings.ATLAS_LEASE_SECONDS / 4:
            held.expires_at, renewed = _expiry(), time.monotonic()
            held.save()

    try:
        yield renew
    finally:
        held.delete()


def _take_turn(name: str) -> Connection | None:
    Server.objects.get_or_create(name=name)
    with transaction.atomic():
        # PostgreSQL locks the row here; SQLite locks the file when the transaction starts.
        server = Server.objects.select_for_update().get(name=name)
        if server.cool_until and server.cool_until > timezone.now():
            return None
        server.connections.filter(expires_at__lt=timezone.now()).delete()
        if server.connections.count() >= settings.ATLAS_MAX_CONNECTIONS:
            return None
        return server.connections.create(worker=worker_name(os.getpid()), expires_at=_expiry())


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.ATLAS_LEASE_SECONDS)

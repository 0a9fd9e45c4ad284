"""The cap on open requests to a server, and the pauses that Common Crawl and its mirror get, for the whole fleet."""

import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from ingest.jobs.attempt import worker_name
from ingest.models import CrawlPace, Server, ServerTurn
from ingest.network.patience import Patience
from ingest.network.servers import is_common_crawl, server_name

MIRROR_INTERVAL = 0.105  # it resolves 3,000 files in five minutes

_POLL_SECONDS = 0.25


class Turn:
    def __init__(self, row: ServerTurn, patience: Patience) -> None:
        self.row = row
        self._patience = patience
        self._renewed = time.monotonic()

    def renew(self) -> None:
        """Call it while data flows: a turn that is not renewed lapses."""
        if time.monotonic() - self._renewed > settings.ATLAS_LEASE_SECONDS / 4:
            self.row.expires_at, self._renewed = _expiry(), time.monotonic()
            try:
                self.row.save()
            except DatabaseError:  # it may be back before the file ends
                connection.close()

    def keep_interval(self, url: str) -> None:
        keep_interval(url, self._patience, self.renew)


def keep_interval(url: str, patience: Patience, meanwhile: Callable[[], None] = lambda: None) -> None:
    """Return at a moment when a request may go to this address."""
    if settings.ATLAS_CC_MIRROR and url.startswith(f"{settings.ATLAS_CC_MIRROR}/"):
        server, interval = CrawlPace.MIRROR, MIRROR_INTERVAL
    elif settings.ATLAS_REQUEST_INTERVAL and is_common_crawl(url):
        server, interval = CrawlPace.COMMON_CRAWL, settings.ATLAS_REQUEST_INTERVAL
    else:
        return
    CrawlPace.of(server)
    while seconds := _seconds_until_allowed(server, interval):
        meanwhile()
        patience.queue(seconds)


@contextmanager
def turn_for(url: str, patience: Patience) -> Iterator[Turn]:
    """Wait until one request may be sent. Send it at once."""
    while True:
        server, row = _take_turn(server_name(url))
        if row is None:
            # Random, so that the workers do not all come back in the same instant.
            patience.wait(server.cool_down_left or _POLL_SECONDS * random.uniform(0.5, 1.5), server)
            continue
        try:
            turn = Turn(row, patience)
            turn.keep_interval(url)
            if not Server.objects.filter(name=server.name, setback_at__gt=row.taken_at).exists():
                yield turn
                return
        finally:
            row.delete()


def _take_turn(name: str) -> tuple[Server, ServerTurn | None]:
    Server.objects.get_or_create(name=name)
    with transaction.atomic():
        # PostgreSQL locks the row here; SQLite locks the file when the transaction starts.
        server = Server.objects.select_for_update().get(name=name)
        server.turns.filter(expires_at__lt=timezone.now()).delete()
        if not server.may_be_asked():
            return server, None
        return server, server.turns.create(worker=worker_name(os.getpid()), expires_at=_expiry())


def _seconds_until_allowed(server: int, interval: float) -> float:
    """Zero means now, and starts the next interval."""
    with transaction.atomic():
        pace = CrawlPace.objects.select_for_update().get(pk=server)
        # Far in the future, the time was written before the clock was put back.
        passed = (timezone.now() - pace.asked_at).total_seconds()
        if -settings.ATLAS_LEASE_SECONDS < passed < interval:
            return interval - passed
        CrawlPace.objects.filter(pk=server).update(asked_at=timezone.now())
    return 0


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.ATLAS_LEASE_SECONDS)

"""The cap on open requests to a server, and the interval between those to Common Crawl, for the whole fleet."""

import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from ingest.jobs.attempt import worker_name
from ingest.models import CrawlPace, Server, ServerTurn
from ingest.network.patience import Patience
from ingest.network.servers import is_common_crawl, server_name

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
        """Return at a moment when a request may go to this address."""
        while seconds := _seconds_until_allowed(url):
            self.renew()
            self._patience.queue(seconds)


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


def _seconds_until_allowed(url: str) -> float:
    """Zero means now, and starts the next interval."""
    if not (settings.ATLAS_REQUEST_INTERVAL and is_common_crawl(url)):
        return 0
    CrawlPace.objects.get_or_create(pk=1, defaults={"asked_at": datetime.fromtimestamp(0, UTC)})
    with transaction.atomic():
        pace = CrawlPace.objects.select_for_update().get()
        # Far in the future, the time was written before the clock was put back.
        passed = (timezone.now() - pace.asked_at).total_seconds()
        if -settings.ATLAS_LEASE_SECONDS < passed < settings.ATLAS_REQUEST_INTERVAL:
            return float(settings.ATLAS_REQUEST_INTERVAL - passed)
        CrawlPace.objects.update(asked_at=timezone.now())
    return 0


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.ATLAS_LEASE_SECONDS)

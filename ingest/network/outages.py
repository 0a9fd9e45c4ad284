"""What the fleet remembers of a server's troubles."""

import random
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ingest.models import Server
from ingest.network.answers import SetbackError

# The first and the longest wait, in units of ATLAS_COOL_DOWN_SECONDS.
_WHEN_BLOCKED = 30, 300  # Common Crawl's 403 is a rate-limit block, which lasts minutes
_WHEN_ANSWERING = 1, 60
_WHEN_SILENT = 1, 15  # asking costs such a server nothing


def note_answer(name: str) -> None:
    Server.objects.filter(name=name).update(answered_at=timezone.now())


def note_service(name: str, asked_at: datetime) -> None:
    """The answer to a request from before the last setback says nothing about now."""
    forget_trouble(name, Q(setback_at__lte=asked_at))


def forget_trouble(name: str, condition: Q | None = None) -> None:
    troubled = Server.objects.filter(condition or Q(), name=name).exclude(trouble="")
    troubled.update(trouble="", trouble_since=None, status=None, setbacks=0, cool_until=None)


def note_setback(name: str, setback: SetbackError, asked_at: datetime) -> Server:
    with transaction.atomic():
        server, _ = Server.objects.select_for_update().get_or_create(name=name)
        if not server.is_in_trouble:
            server.trouble_since, server.setbacks = timezone.now(), 1
        elif server.setback_at and asked_at >= server.setback_at:  # requests that were open together count once
            server.setbacks += 1
        server.trouble, server.status, server.setback_at = setback.trouble, setback.status, timezone.now()
        server.save()
        waits = _WHEN_BLOCKED if setback.is_block else _WHEN_ANSWERING if setback.status else _WHEN_SILENT
        seconds = max(setback.retry_after or doubled(waits, server.setbacks), settings.ATLAS_COOL_DOWN_SECONDS)
        cool_down(server, seconds * random.uniform(1, 1.25))
    return server


def cool_down(server: Server, seconds: float) -> None:
    until = timezone.now() + timedelta(seconds=seconds)
    Server.objects.filter(Q(cool_until=None) | Q(cool_until__lt=until), name=server.name).update(cool_until=until)


def doubled(waits: tuple[int, int], count: int) -> float:
    first, longest = waits
    return float(min(first * 2 ** min(count - 1, 16), longest) * settings.ATLAS_COOL_DOWN_SECONDS)

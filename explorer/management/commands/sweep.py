import signal
from contextlib import suppress
from typing import Any

from django.conf import settings

from explorer.fleet.coordinator import coordinating
from explorer.management.base import AtlasCommand
from ingest.errors import InputError


class Command(AtlasCommand):
    help = "Keep a fleet's queues true to the database until stopped. `start`, `worker` and waiting commands do so too."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.ATLAS_BROKER_URL:
            raise InputError("Only a fleet has a sweep of its own. Set ATLAS_BROKER_URL, or use `start`.")
        with suppress(KeyboardInterrupt), coordinating():
            signal.pause()

import signal
from contextlib import suppress
from typing import Any

from django.conf import settings

from explorer.fleet.coordinator import coordinating
from explorer.management.base import AtlasCommand


class Command(AtlasCommand):
    help = "Join the fleet: a reader for each core, an indexer and an analyst. Stopping it loses nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        fleet = bool(settings.ATLAS_BROKER_URL)
        self.say("Joining the fleet." if fleet else "No ATLAS_BROKER_URL is set, so these are the embedded workers.")
        with suppress(KeyboardInterrupt), coordinating(join_fleet=fleet):
            signal.pause()

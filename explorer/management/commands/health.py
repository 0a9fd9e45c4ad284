import socket
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils import timezone

from explorer.management.base import AtlasCommand
from explorer.models import SweepTurn, Worker
from ingest.errors import InputError


class Command(AtlasCommand):
    help = "Exit with 0 if the database answers and the sweep is running. It is meant for container health checks."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--worker", action="store_true", help="Also require live workers on this machine.")

    def handle(self, *args: Any, **options: Any) -> None:
        lately = timezone.now() - timedelta(seconds=settings.ATLAS_LEASE_SECONDS)
        if not SweepTurn.objects.filter(taken_until__gte=lately).exists():
            raise InputError("The sweep is not running.")
        if options["worker"] and not Worker.alive().filter(name__startswith=f"{socket.gethostname()}:").exists():
            raise InputError("No worker is alive on this machine.")

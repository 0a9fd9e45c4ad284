from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import AtlasCommand
from explorer.sign_in import sign_in_link, site_address


class Command(AtlasCommand):
    help = "Print a link that signs in to the admin once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port", type=int, help="By default that of the last `start`, unless ATLAS_PUBLIC_URL is set."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.say(sign_in_link(site_address(options["port"])))

import threading
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from explorer.demo import complete_demo, create_demo
from explorer.exports import vega_bundle
from explorer.fleet.coordinator import coordinating
from explorer.management.base import AtlasCommand
from explorer.server.serving import listen
from explorer.server.temporary_files import clear_leftovers, keep_tidy
from explorer.sign_in import DEFAULT_PORT, remember_port, sign_in_link
from ingest.errors import InputError
from studies.tables import reading

# Where this machine reaches a site that listens on each address.
_LOOPBACK_OF = dict.fromkeys(["127.0.0.1", "localhost", "0.0.0.0", "*"], "127.0.0.1") | {"::1": "[::1]", "::": "[::1]"}


class Command(AtlasCommand):
    help = "Run the web server and, unless a broker is set, the workers. Ctrl-C stops all of them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help=f"By default {DEFAULT_PORT}.")
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on. By default, loopback.")

    def handle(self, *args: Any, **options: Any) -> None:
        server = _listen(options["host"], options["port"])
        settings.ATLAS_IMPORT_FOLDER.mkdir(parents=True, exist_ok=True)
        clear_leftovers()
        reading.set_limits(settings.ATLAS_MEMORY_MB // 2, spill_mb=settings.ATLAS_EXPORT_CACHE_MB)
        create_demo()
        with suppress(KeyboardInterrupt), coordinating():
            for chore in (complete_demo, vega_bundle.bundle, keep_tidy):
                threading.Thread(target=chore, daemon=True).start()
            if settings.ATLAS_PUBLIC_URL:  # its output goes to logs, which are no place for a sign-in link
                self.say(f"Crawl Atlas is at {settings.ATLAS_PUBLIC_URL}/. To sign in, run `crawl-atlas sign_in`.")
            else:
                remember_port(port := int(getattr(server, "effective_port", options["port"])))
                self.say(greeting(options["host"], port))
            self.stdout.flush()
            server.run()


def greeting(host: str, port: int) -> str:
    advice = "It answers only to the name localhost. For other machines, set ATLAS_PUBLIC_URL."
    if host not in _LOOPBACK_OF:
        return f"Crawl Atlas listens on {host}, port {port}. {advice}"
    site = f"http://{_LOOPBACK_OF[host]}:{port}"
    lines = [f"Crawl Atlas is at {site}/", _how_to_sign_in(site), "Ctrl-C stops it."]
    return "\n".join(lines + [advice] * (host not in ("127.0.0.1", "localhost", "::1")))


def _how_to_sign_in(site: str) -> str:
    try:
        return f"Sign in to the admin, once, with {sign_in_link(site)}"
    except InputError as error:
        return str(error)


def _listen(host: str, port: int) -> Any:
    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port. Choose one from 1 to 65535.")
    try:
        return listen(host, port)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from None

"""The program behind both `crawl-atlas` and `manage.py`."""

import os
import signal
import sys
from contextlib import suppress

from django.core.management import execute_from_command_line

from explorer.failures import describe_failure, is_lack_of_room
from explorer.manual.overview import overview
from explorer.start_up import start_up
from ingest import __version__

_NEED_NO_DATABASE = {"help", "check", "makemigrations", "reference"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "explorer.settings"
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        start_up()
        _run(sys.argv[1:])
        sys.stdout.flush()  # while a failure can still be explained
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `export … | head`
        os._exit(141)
    except Exception as error:
        if is_lack_of_room(error):
            with suppress(OSError):
                sys.stdout.close()  # or Python would try the rest again as it exits, and complain
        if sentence := describe_failure(error):
            sys.exit(sentence)
        raise


def _run(arguments: list[str]) -> None:
    match arguments:
        case [] | ["help"] | ["--help" | "-h", *_]:
            print(overview())
        case ["version" | "--version", *_]:
            print(__version__)
        case [command, *_]:
            if command not in _NEED_NO_DATABASE and "--help" not in arguments:
                from explorer.database import migrate

                migrate()
            execute_from_command_line(["crawl-atlas", *arguments])

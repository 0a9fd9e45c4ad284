"""The program behind both `crawl-atlas` and `manage.py`."""

import os
import signal
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError

from ingest.errors import InputError, TemporaryError

_NEED_NO_DATABASE = {"help", "--help", "-h", "version", "--version", "check", "makemigrations", "reference"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "explorer.settings"
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        django.setup()
        if sys.argv[1:] and sys.argv[1] not in _NEED_NO_DATABASE and "--help" not in sys.argv:
            from explorer.database import migrate

            migrate()
        execute_from_command_line(["crawl-atlas", *sys.argv[1:]])
    except (InputError, TemporaryError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(f"The database cannot be used: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `export … | head`
        os._exit(141)

"""The program behind both `crawl-atlas` and `manage.py`."""

import errno
import os
import shutil
import signal
import sys
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError

from explorer.start_up import start_up
from ingest import storage
from ingest.errors import InputError, TemporaryError

_NEED_NO_DATABASE = {"help", "--help", "-h", "version", "--version", "check", "makemigrations", "reference"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "explorer.settings"
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        start_up()
        if sys.argv[1:] and sys.argv[1] not in _NEED_NO_DATABASE and "--help" not in sys.argv:
            from explorer.database import migrate

            migrate()
        execute_from_command_line(["crawl-atlas", *sys.argv[1:]])
        sys.stdout.flush()  # while a failure can still be explained
    except (InputError, TemporaryError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        is_full = shutil.disk_usage(settings.ATLAS_HOME).free < 2**20  # which SQLite calls an I/O error
        hint = f". The disk that holds {settings.ATLAS_HOME} is full." if is_full else ""
        sys.exit(f"The database cannot be used: {error}{hint}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `export … | head`
        os._exit(141)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            with suppress(OSError):
                sys.stdout.close()  # or Python would try the rest again as it exits, and complain
            sys.exit(f"The command could not write all of its result: {error.strerror}.")
        if storage.is_away():
            sys.exit("The storage at ATLAS_STORAGE_URL is busy or cannot be reached. Try again later.")
        raise

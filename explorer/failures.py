"""The sentence for an error that is no fault of the program's, for a command or a script."""

import errno
import shutil

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from ingest import storage
from ingest.errors import InputError, TemporaryError


def describe_failure(error: Exception) -> str:
    """Empty if it is unforeseen."""
    if isinstance(error, InputError | TemporaryError | ImproperlyConfigured):
        return str(error)
    if isinstance(error, DatabaseError):
        home = settings.ATLAS_HOME
        is_full = home.exists() and shutil.disk_usage(home).free < 2**20  # which SQLite calls an I/O error
        return f"The database cannot be used: {error}" + (f". The disk that holds {home} is full." if is_full else "")
    if isinstance(error, OSError) and is_lack_of_room(error):
        return f"The command could not write all of its result: {error.strerror}."
    if storage.is_away():
        return "The storage at ATLAS_STORAGE_URL is busy or cannot be reached. Try again later."
    return ""


def is_lack_of_room(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

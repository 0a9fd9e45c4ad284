"""Faults of the installation and not of a job: a full disk, and a database or storage that is away."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from ingest import storage
from ingest.errors import InputError

Result = TypeVar("Result")

FULL_DISK = "waiting for free disk space"
NO_DATABASE = "waiting for the database"
NO_STORAGE = "waiting for the storage"

_LEAST_FREE_BYTES = 2**20
_RETRY_SECONDS = 0.5
# Arrow, DuckDB and the databases each wrap the system's error in a type of their own.
_SIGNS_OF_A_FULL_DISK = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "disk is full")


def is_disk_full() -> bool:
    try:
        folders = settings.ATLAS_HOME, tempfile.gettempdir()
    except FileNotFoundError:  # it could write to none of the temporary folders
        return True
    return any(shutil.disk_usage(folder).free < _LEAST_FREE_BYTES for folder in folders)


def interruption_behind(error: Exception) -> str | None:
    """What to wait for, if the error is of this kind."""
    if isinstance(error, InputError):
        return None
    # SQLite may also say "disk I/O error" or "unable to open database file".
    if any(sign in str(error) for sign in _SIGNS_OF_A_FULL_DISK) or is_disk_full():
        return FULL_DISK
    if connection.vendor == "postgresql" and isinstance(error, OperationalError | InterfaceError):
        return NO_DATABASE
    return NO_STORAGE if storage.is_away() else None  # asked, since DuckDB and Spark wrap its errors too


def describe_interruption(reason: str) -> str:
    return f"{reason.capitalize()}. The work will go on by itself."


def despite_interruptions(action: Callable[[], Result], tell: Callable[[str], object]) -> Result:
    """Repeat the action until the database lets it through, and tell each reason for waiting once."""
    told = ""
    while True:
        try:
            return action()
        except (OperationalError, InterfaceError) as error:
            if not (reason := interruption_behind(error)):
                raise
            if reason != told:
                tell(told := reason)
            connection.close()
            time.sleep(_RETRY_SECONDS)

"""ATLAS_HOME and the secret key in it."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

from explorer.options import read_option

_KEY_FILE = "secret-key"


def home_folder() -> Path:
    home: Path = read_option("ATLAS_HOME") or user_data_path("crawl-atlas")
    return home


def stored_key(home: Path) -> str:
    """Empty if there is none to read: a script that opens a pack needs no home."""
    try:
        return (home / _KEY_FILE).read_text()
    except OSError:
        return ""


def prepare_home(home: Path) -> str:
    """Make the folder if it is new, and return this installation's secret key."""
    key_file = home / _KEY_FILE
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "setup.lock"):
            if not (key_file.exists() and key_file.stat().st_size):
                key_file.touch(mode=0o600)
                key_file.write_text(secrets.token_urlsafe(50))
        return key_file.read_text()
    except OSError as error:
        raise ImproperlyConfigured(f"ATLAS_HOME ({home}) cannot be used: {error.strerror}.") from None

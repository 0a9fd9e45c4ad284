"""Django in someone else's process, whose time zone, logging and files stay as they are."""

import threading
from importlib import import_module

import django
from django.apps import apps
from django.conf import settings

from ingest.errors import InputError

_setting_up = threading.Lock()


def set_up() -> None:
    with _setting_up:
        if not settings.configured:
            _configure()
        if not hasattr(settings, "ATLAS_HOME"):
            raise InputError("This process has another Django project's settings. Use crawl_atlas in one of its own.")
        if not apps.ready:
            django.setup(set_prefix=False)


def _configure() -> None:
    """Settings that Django reads from a module by itself would set the process's time zone."""
    ours = {name: value for name, value in vars(import_module("explorer.settings")).items() if name.isupper()}
    settings.configure(**ours, LOGGING_CONFIG=None, ATLAS_IN_A_SCRIPT=True)

"""Bringing the database up to date, safely when several commands start at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from explorer.groups import create_groups
from ingest.errors import InputError
from studies.versions.older_rows import move_older_rows

_OUR_APPS = ("ingest", "studies", "explorer")
_ADVISORY_LOCK = 2012


def migrate() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(
            app in _OUR_APPS and (app, name) not in loader.disk_migrations for app, name in loader.applied_migrations
        ):
            raise InputError("This data was written by a newer version of Crawl Atlas. Upgrade to open it.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
            create_groups()
        move_older_rows()


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.ATLAS_HOME / "setup.lock"):
            yield
        return
    with connection.cursor() as cursor:  # a file lock would not reach other machines
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])

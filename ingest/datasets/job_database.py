from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from ingest.jobs.attempt import Attempt
from ingest.recipes.connections import Connection, connect


@contextmanager
def job_database(attempt: Attempt[Any], memory_share: float = 1) -> Iterator[Connection]:
    """A DuckDB that spills into the attempt's scratch folder, and stops its query if the claim is lost."""
    with connect(int(settings.ATLAS_MEMORY_MB * memory_share), attempt.scratch / "spill") as connection:
        attempt.on_lost = connection.interrupt
        yield connection

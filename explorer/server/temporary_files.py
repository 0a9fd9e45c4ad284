"""The site removes the temporary files that nobody else will."""

import logging
import time

from django.db import DatabaseError, connection

from explorer.exports.large_files import remove_all_exports, remove_dead_exports
from studies.tables.spill import remove_abandoned_spill

logger = logging.getLogger(__name__)

_INTERVAL_SECONDS = 2


def clear_leftovers() -> None:
    """At start. What another running process uses is locked, and stays."""
    remove_all_exports()
    remove_abandoned_spill()


def keep_tidy() -> None:
    """Any process on any machine may delete a dataset, so this looks rather than waits to be told."""
    last_fault = ""
    while True:
        time.sleep(_INTERVAL_SECONDS)
        try:
            remove_abandoned_spill()
            remove_dead_exports()
        except (OSError, DatabaseError) as error:
            if str(error) != last_fault:
                logger.warning("Temporary files could not be tidied: %s", last_fault := str(error))
            connection.close()

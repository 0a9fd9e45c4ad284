import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.db import DatabaseError

from ingest import storage
from ingest.errors import InputError

if TYPE_CHECKING:
    from studies.builds.reader import OpenBuild

logger = logging.getLogger(__name__)


class NotFoundError(InputError):
    """There is no such thing, or the reader may not know that there is."""


class NotInDataError(NotFoundError):
    """The data cannot answer the question. That is never the same as an answer of zero."""


class NotInVersionError(NotInDataError):
    """The build is older than the question."""


class WithdrawnError(InputError):
    """The reader could see it once, and its owner has deleted it."""


class LostFileError(InputError):
    """Storage lacks a file that a build should have."""


class OddContentsError(LostFileError):
    """A build from a pack has the right shape, and values that no build has."""


@contextmanager
def blaming_pack(build: "OpenBuild") -> Iterator[None]:
    """A pack's shape is checked as it is opened. To check its every value would take as long as counting it again."""
    try:
        yield
    except Exception as error:
        is_of_this_machine = isinstance(error, DatabaseError) or getattr(error, "errno", None) or storage.is_away()
        if isinstance(error, InputError) or is_of_this_machine:
            raise
        if not (packed := [one.name for one in (build, *build.others) if one.is_from_a_pack]):
            raise
        logger.info("%s came from a pack, and gave this error:", packed[0], exc_info=True)
        raise OddContentsError(
            f"This cannot be worked out from {packed[0]}, which came from a pack. The pack may hold values that "
            f"Crawl Atlas did not write ({type(error).__name__}). Ask its maker for another."
        ) from None


@contextmanager
def explaining_outage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # S3's client and DuckDB each have errors of their own
        if isinstance(error, InputError) or not storage.is_away():
            raise
        raise LostFileError("This site's storage is busy or cannot be reached. Try again later.") from error

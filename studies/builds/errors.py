from collections.abc import Iterator
from contextlib import contextmanager

from ingest import storage
from ingest.errors import InputError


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


@contextmanager
def explaining_outage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # S3's client and DuckDB each have errors of their own
        if isinstance(error, InputError) or not storage.is_away():
            raise
        raise LostFileError("This site's storage is busy or cannot be reached. Try again later.") from error

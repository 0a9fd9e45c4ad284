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

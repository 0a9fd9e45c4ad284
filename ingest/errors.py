from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Something that a person asked for or gave cannot be used. The message says why, in their terms."""

    field = ""  # of a request, if one is at fault. A form says it there.


@contextmanager
def at_field(name: str) -> Iterator[None]:
    """What is refused within is the fault of this field, unless it names another."""
    try:
        yield
    except InputError as error:
        error.field = error.field or name
        raise


def refusal_at(field: str, message: str) -> InputError:
    (error := InputError(message)).field = field
    return error


class TemporaryError(Exception):
    """Another attempt may succeed. The message is fit for the public."""


class MissingFileError(InputError):
    """There is no file at that path or address."""


class OutOfPatienceError(InputError):
    """A server is busy or away for longer than the person would wait."""


class MustWaitError(Exception):
    """The job cannot go on now, through no fault of its own. The message is fit for the public."""

    def __init__(self, reason: str, delay: float = 0) -> None:
        super().__init__(reason)
        self.delay = delay


class MisfitPartsError(InputError):
    """Each part of a web graph was readable, but together they are no graph."""

    reason = "the parts of the graph do not fit together"  # for each part


class NoConsentError(InputError):
    """The change would publish something, and its asker has not said that it may."""

    def __init__(self, dataset: object) -> None:
        super().__init__(f"{dataset} is public, so everyone would see what this adds. To agree to that, add --public.")
        self.dataset = dataset

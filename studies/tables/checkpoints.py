"""Where the work for a request may be held up or ended, without knowing of requests. Elsewhere these do nothing."""

from contextvars import ContextVar

POLL_SECONDS = 0.1  # how often work that waits for something asks whether it is still wanted


class Abandoned(BaseException):
    """Nobody waits for the answer any more. It is no `Exception`, so that nothing takes it for a fault."""


class Asker:
    is_limited = True  # in time and memory, as a visitor is, and a script on its owner's machine is not

    def has_left(self) -> bool:
        return False

    def checkpoint(self) -> None:
        """Between two steps. It may wait for others' work, and raises if this work is to end."""
        if self.has_left():
            raise Abandoned


_NOBODY = Asker()
current_asker: ContextVar[Asker] = ContextVar("asker", default=_NOBODY)

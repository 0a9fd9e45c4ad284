"""What a request for a file comes to, over HTTP or from S3."""

from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import NamedTuple

from ingest import __version__
from ingest.models.network import Trouble

USER_AGENT = f"crawl-atlas/{__version__}"
CONNECT_SECONDS = 5  # for each of a host's addresses
CHUNK_BYTES = 2**18


class Question(NamedTuple):
    url: str
    name: str  # for messages, since the URL may hold credentials
    byte_range: str | None
    stall_seconds: float
    is_anonymous: bool = False


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]  # looked up in lower case
    read: Callable[[], bytes]  # the next piece of the body, and nothing at its end


class SetbackError(Exception):
    """It has no text: a library's own message would repeat the URL, credentials included."""

    def __init__(self, trouble: Trouble, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__()
        self.trouble, self.status, self.retry_after = trouble, status, retry_after
        self.is_block = status == HTTPStatus.FORBIDDEN

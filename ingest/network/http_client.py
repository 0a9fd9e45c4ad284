"""One HTTP request, on a connection that the process keeps open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urljoin

import requests
import urllib3
from requests.adapters import HTTPAdapter

from ingest.errors import InputError
from ingest.models.network import Trouble
from ingest.network.answers import CHUNK_BYTES, CONNECT_SECONDS, USER_AGENT, Answer, Question, SetbackError
from ingest.network.servers import HTTP

_ERROR_PAGE_BYTES = 2**14
_NETWORK_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)

_open_connections = HTTPAdapter()  # the whole process's, unlike a session and its cookies


class _AnonymousSession(requests.Session):
    """Any other sends what an address or ~/.netrc has for a host, at first and after each redirect."""

    def __init__(self) -> None:
        super().__init__()
        self.auth = lambda request: request

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        pass


@contextmanager
def ask(question: Question, before_redirect: Callable[[str], None]) -> Iterator[Answer]:
    def on_response(response: requests.Response, **_: Any) -> None:
        if response.is_redirect:
            before_redirect(urljoin(response.url, response.headers["Location"]))

    session = _AnonymousSession() if question.is_anonymous else requests.Session()
    for scheme in HTTP:
        session.mount(scheme, _open_connections)
    try:
        response = session.get(
            question.url,
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "identity", "Range": question.byte_range},
            stream=True,
            timeout=(min(CONNECT_SECONDS, question.stall_seconds), question.stall_seconds),
            hooks={"response": on_response},
        )
    except requests.TooManyRedirects:
        raise InputError(f"{question.name} could not be downloaded: it redirects without end.") from None
    except _NETWORK_ERRORS:
        raise SetbackError(Trouble.UNREACHABLE) from None
    with response:
        if not response.ok:
            with suppress(*_NETWORK_ERRORS):  # only a connection that was read to the end can be used again
                response.raw.read(_ERROR_PAGE_BYTES)
        yield Answer(response.status_code, response.headers, lambda: _read(response))


def _read(response: requests.Response) -> bytes:
    try:
        return response.raw.read1(CHUNK_BYTES)
    except urllib3.exceptions.TimeoutError:
        raise SetbackError(Trouble.STALLED) from None
    except _NETWORK_ERRORS:
        raise SetbackError(Trouble.BROKEN) from None

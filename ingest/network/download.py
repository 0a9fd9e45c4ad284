"""One file over HTTP, as a stream that survives broken connections and a busy server."""

import random
import re
from collections.abc import Generator
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

import requests
import urllib3
from django.conf import settings

from ingest import __version__
from ingest.errors import InputError, TemporaryError
from ingest.models import Server
from ingest.network.politeness import Pause, connection_to, cool_down

USER_AGENT = f"crawl-atlas/{__version__}"

_CHUNK_BYTES = 2**18
_CONNECT_SECONDS = 10
_TRIES = 7
_TRIES_ON_A_NEW_SERVER = 2  # more likely a typo, or no network, than an outage
_BLOCK_FACTOR = 30  # Common Crawl's 403 is a rate-limit block, which lasts minutes
_MAX_COOL_DOWN_FACTOR = 300
_BUSY = {408, 429, 500, 502, 503, 504}
_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class NotFoundError(InputError):
    pass


class _SetbackError(Exception):
    def __init__(self, cause: str, factor: int = 1, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.factor, self.retry_after = factor, retry_after


class Download:
    def __init__(self, url: str, name: str, pause: Pause) -> None:
        self.size: int | None = None
        self._url, self._name, self._pause = url, name, pause
        self._server = urlsplit(url).netloc.rpartition("@")[2]
        self._etag: str | None = None
        self._position = 0

    def chunks(self, start: int = 0, stop: int | None = None) -> Generator[bytes, None, None]:
        self._position = start
        setbacks = 0
        while True:
            before = self._position
            try:
                with connection_to(self._server, self._pause) as renew, self._request(stop) as response:
                    for chunk in self._body(response, stop):
                        renew()
                        yield chunk
                # With no stated size, a cut looks like the end. Asking for more tells them apart.
                if self._position in (stop, self.size) or (self.size is None and self._position == before):
                    return
                raise _SetbackError("the connection closed early")
            except (_SetbackError, requests.RequestException, urllib3.exceptions.HTTPError) as error:
                setbacks = 0 if self._position > before else setbacks + 1
                if setbacks:
                    self._back_off(error, setbacks)

    def _request(self, stop: int | None) -> requests.Response:
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
        if self._position or stop:
            headers["Range"] = f"bytes={self._position}-{stop - 1 if stop else ''}"
        response = requests.get(
            self._url, headers=headers, stream=True, timeout=(_CONNECT_SECONDS, settings.ATLAS_LEASE_SECONDS / 2)
        )
        Server.objects.filter(name=self._server, has_answered=False).update(has_answered=True)
        return response

    def _body(self, response: requests.Response, stop: int | None) -> Generator[bytes, None, None]:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and self.size is None:
            return
        offset = self._accept(response)
        while self._position != stop and (chunk := response.raw.read1(_CHUNK_BYTES)):
            # A server that ignores Range starts over, and what was already given is dropped.
            wanted = chunk[self._position - offset : None if stop is None else stop - offset]
            offset += len(chunk)
            self._position += len(wanted)
            yield wanted
        if offset < self._position:
            raise _SetbackError("the connection closed early")

    def _accept(self, response: requests.Response) -> int:
        """The offset in the file at which this response starts."""
        self._check_status(response)
        offset, size = 0, self.size
        if response.status_code == HTTPStatus.PARTIAL_CONTENT:
            stated = _CONTENT_RANGE.match(response.headers.get("Content-Range", ""))
            if not stated or int(stated[1]) > self._position:
                raise _SetbackError("the server sent the wrong range")
            offset, size = int(stated[1]), int(stated[2])
        elif (length := response.headers.get("Content-Length", "")).isdecimal():
            size = int(length)
        etag = response.headers.get("ETag", self._etag)
        if self.size not in (None, size) or self._etag not in (None, etag):
            raise TemporaryError(f"{self._name} changed while it was being read")
        self.size, self._etag = size, etag
        return offset

    def _check_status(self, response: requests.Response) -> None:
        status = response.status_code
        retry_after = _retry_after(response)
        # From any other server, a plain 403 means what it says.
        from_common_crawl = self._url.startswith((f"{settings.ATLAS_CC_URL}/", settings.ATLAS_CRAWL_LIST_URL))
        is_blocked = status == HTTPStatus.FORBIDDEN and (from_common_crawl or retry_after is not None)
        if is_blocked or status in _BUSY:
            raise _SetbackError(f"the server answered {status}", _BLOCK_FACTOR if is_blocked else 1, retry_after)
        if status == HTTPStatus.NOT_FOUND:
            raise NotFoundError(f"{self._name} was not found on the server (404).")
        if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
            raise InputError(f"{self._name} could not be downloaded: the server answered {status}.")

    def _back_off(self, error: Exception, setbacks: int) -> None:
        # A library's own message would repeat the URL, credentials included.
        setback = error if isinstance(error, _SetbackError) else _SetbackError("the connection failed or stalled")
        known = Server.objects.filter(name=self._server, has_answered=True).exists()
        if not known and setbacks >= _TRIES_ON_A_NEW_SERVER:
            raise InputError(f"{self._name} could not be downloaded: its server cannot be reached.")
        factor = min(setback.factor * 2 ** (setbacks - 1), _MAX_COOL_DOWN_FACTOR)
        seconds = max(
            setback.retry_after or factor * settings.ATLAS_COOL_DOWN_SECONDS, settings.ATLAS_COOL_DOWN_SECONDS
        )
        cool_down(self._server, seconds * random.uniform(1, 1.25))
        if setbacks >= _TRIES:
            raise TemporaryError(f"{self._name} could not be downloaded: {setback}")


def _retry_after(response: requests.Response) -> float | None:
    with suppress(KeyError, urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(response.headers["Retry-After"])
    return None

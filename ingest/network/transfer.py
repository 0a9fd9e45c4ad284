"""The bytes of a download: each request goes on from where the last one stopped, in the same version of the file."""

import re
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, suppress
from http import HTTPStatus

import urllib3

from ingest.errors import InputError, MissingFileError, TemporaryError
from ingest.models.network import Trouble
from ingest.network import http_client
from ingest.network.answers import Answer, Question, SetbackError
from ingest.network.servers import S3, is_common_crawl

_BUSY = {408, 429, 502, 503, 504, *range(520, 525)}  # the last are Cloudflare's, for a server that is away
_REFUSED_RANGE = {400, 416, 501}
_SPENT_LIMIT = re.compile(r"\br=0; ?t=(\d{1,9})")  # no request remains, for so many seconds
_CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class Transfer:
    def __init__(self, url: str, name: str, *, is_anonymous: bool = False) -> None:
        self.url, self.name, self._is_anonymous = url, name, is_anonymous
        self.size: int | None = None
        self.position = 0  # below zero it counts from the end, until an answer gives the size
        self.stop: int | None = None
        self.etag: str | None = None
        self.last_modified = ""

    def ask(self, stall_seconds: float, before_redirect: Callable[[str], None]) -> AbstractContextManager[Answer]:
        last = "" if self.stop is None else self.stop - 1
        wanted = str(self.position) if self.position < 0 else f"{self.position}-{last}"
        byte_range = None if wanted == "0-" else f"bytes={wanted}"
        question = Question(self.url, self.name, byte_range, stall_seconds, self._is_anonymous)
        if self.url.startswith(S3):
            from ingest.network import s3_client  # slow to import, and most installations never need it

            return s3_client.ask(question)
        return http_client.ask(question, before_redirect)

    def receive(self, answer: Answer) -> Generator[bytes, None, None]:
        """The bytes that are new. It ends without an error only when all that is wanted has come."""
        if self.position < 0 and answer.status in _REFUSED_RANGE:
            return
        if answer.status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and self.size is None:
            self.size = self.position
            return
        self._check_status(answer)
        offset = self._accept(answer)
        if self.position < 0:
            if answer.status != HTTPStatus.PARTIAL_CONTENT:
                return  # the end of a large file is not worth all that comes before it
            self.position = offset
        before = self.position
        while self.position != self.stop and (chunk := answer.read()):
            # A server that ignores Range starts over, and what was already given is dropped.
            wanted = chunk[self.position - offset : None if self.stop is None else self.stop - offset]
            offset += len(chunk)
            self.position += len(wanted)
            if wanted:
                yield wanted
        # With no stated size, a cut looks like the end. Asking for more tells them apart.
        if self.position not in (self.stop, self.size) and not (self.size is None and before == offset):
            raise SetbackError(Trouble.BROKEN)

    def _accept(self, answer: Answer) -> int:
        """The offset in the file at which this answer starts."""
        offset, size = 0, self.size
        if answer.status == HTTPStatus.PARTIAL_CONTENT:
            if not (stated := _CONTENT_RANGE.match(answer.headers.get("content-range", ""))):
                raise SetbackError(Trouble.FAILING)
            offset, size = int(stated[1]), int(stated[2])
            if offset > self.position >= 0:
                raise SetbackError(Trouble.FAILING)
        elif (length := answer.headers.get("content-length", "")).isdecimal():
            size = int(length)
        etag = answer.headers.get("etag", self.etag)
        if self.size not in (None, size) or self.etag not in (None, etag):
            raise TemporaryError(f"{self.name} changed while it was being read")
        self.size, self.etag, self.last_modified = size, etag, answer.headers.get("last-modified", "")
        return offset

    def _check_status(self, answer: Answer) -> None:
        if (status := answer.status) in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
            return
        retry_after = _retry_after(answer)
        # From any other server, a plain 403 means what it says.
        is_blocked = status == HTTPStatus.FORBIDDEN and (is_common_crawl(self.url) or retry_after is not None)
        if is_blocked or status in _BUSY:
            raise SetbackError(Trouble.BUSY, status, retry_after)
        if status == HTTPStatus.INTERNAL_SERVER_ERROR:
            raise SetbackError(Trouble.FAILING, status, retry_after)
        if status == HTTPStatus.NOT_FOUND:
            raise MissingFileError(f"{self.name} was not found on the server (404).")
        raise InputError(f"{self.name} could not be downloaded: the server answered {status}.")


def _retry_after(answer: Answer) -> float | None:
    with suppress(KeyError, urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(answer.headers["retry-after"])
    spent = _SPENT_LIMIT.search(answer.headers.get("ratelimit", ""))
    return float(spent[1]) if spent else None

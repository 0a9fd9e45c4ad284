"""Waitress, set up so that neither a slow reader nor a slow file keeps anybody else from a page."""

import re
import resource
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from ipaddress import ip_address
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from explorer.server import form_limits
from explorer.server.admission import TURNS_KEY
from explorer.server.turns import MOST_REQUESTS, Turns

_SPARE_THREADS = 16  # for what takes no turn: /healthz, static files and refusals
_MOST_CONNECTIONS = 500
_OPEN_FILES = 4096  # a download holds a socket and a file
_SILENT_SECONDS = 120
_BEHIND_PROXY = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}


def listen(host: str, port: int) -> Any:
    _allow_open_files()
    sys.setswitchinterval(0.0005)  # a page takes the interpreter back hundreds of times, and waits this long for each
    site, turns = get_wsgi_application(), Turns()

    def application(request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request[TURNS_KEY] = turns
        if forwarded := request.get("HTTP_X_FORWARDED_FOR"):  # there only from a trusted proxy, and only its own entry
            request["REMOTE_ADDR"] = _without_port(forwarded)
        body = site(request, start_response)
        if request["REQUEST_METHOD"] == "HEAD":  # Django and waitress each leave this to the other
            body.close()
            return []
        return body

    listeners: dict[int, Any] = {}
    options: dict[str, Any] = _BEHIND_PROXY if settings.ATLAS_PUBLIC_URL else {}
    server = create_server(
        application,
        listeners,
        host=host,
        port=port,
        threads=MOST_REQUESTS + _SPARE_THREADS,
        channel_request_lookahead=1,  # it goes on reading during a request, and so sees a visitor hang up
        outbuf_high_watermark=2**62,  # no thread ever waits for a reader
        max_request_body_size=form_limits.MOST_BYTES,
        connection_limit=2 * _MOST_CONNECTIONS,
        channel_timeout=_SILENT_SECONDS,
        cleanup_interval=_SILENT_SECONDS // 4,
        asyncore_use_poll=True,  # select() cannot watch that many files
        **options,
    )
    for listener in listeners.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = _Channel
    return server


class _Channel(HTTPChannel):
    """One connection. Waitress sends a file, or a body that comes in one piece, without holding a thread."""

    def __init__(self, server: Any, *arguments: Any, **options: Any) -> None:
        others = [other for other in server.active_channels.values() if not other.will_close]
        if len(others) >= _MOST_CONNECTIONS and (unserved := [other for other in others if not other.requests]):
            min(unserved, key=lambda other: other.last_activity).will_close = True
        super().__init__(server, *arguments, **options)

    def writable(self) -> bool:
        # Waitress closes a connection only when it can write to it, which with a stalled reader is never.
        if self.will_close and self.socket:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_RDWR)
        return super().writable()

    def service(self) -> None:
        # Answers to pipelined requests would pile up for a stalled reader. HTTP lets a server answer one and close.
        with self.requests_lock:  # type: ignore[attr-defined]
            if len(self.requests) > 1:
                self.requests[0].headers["CONNECTION"] = "close"  # type: ignore[index]
        if (error := self.requests[0].error) and error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            error.body = form_limits.TOO_LARGE
        super().service()


def _without_port(address: str) -> str:
    """Waitress takes the end of `::ffff:a.b.c.d` for a port, and misses the port of `[a::b]:port`."""
    with suppress(ValueError):
        return str(ip_address(address))
    return re.sub(r":\d+$", "", address).strip("[]")


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        with suppress(ValueError):  # the system's own limit is lower
            resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, hard))

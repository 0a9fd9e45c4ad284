"""Common Crawl on loopback: its layout, its errors, and the faults of a real network."""

import gzip
import hashlib
import json
import re
import socket
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

CRAWL = "CC-MAIN-2025-47"


class Request(NamedTuple):
    path: str
    range: str | None
    agent: str
    time: float
    port: int  # the client's, which tells connections apart
    signature: str | None


class StandIn(ThreadingHTTPServer):
    """It is also an S3 endpoint, on which a path's first folder is the bucket."""

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {"collinfo.json": json.dumps([{"id": CRAWL, "name": "November 2025 Index"}]).encode()}
        self.faults = defaultdict(list)  # by path: what to do to its next requests, one each
        self.outage = None  # what to do to every request that has no fault of its own
        self.requests = []
        self._sockets = []
        self.bytes_sent = 0
        self.holding, self.release = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def close(self):
        self.release.set()
        self.shutdown()
        self.server_close()
        for open_socket in self._sockets:
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def process_request(self, request, client_address):
        self._sockets.append(request)
        super().process_request(request, client_address)

    def publish(self, files, kind="warc", crawl=CRAWL, folder=None):
        """Serve the files as a crawl, and return their paths."""
        folder = folder or f"crawl-data/{crawl}/segments/1.0/{kind}"
        paths = {f"{folder}/{name}": data for name, data in files.items()}
        self.files |= paths | {f"crawl-data/{crawl}/{kind}.paths.gz": gzip.compress("\n".join(paths).encode())}
        return list(paths)

    def requests_for(self, path):
        return [request for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        path = self.path.lstrip("/").partition("?")[0]
        byte_range, agent, signature = (self.headers[name] for name in ("Range", "User-Agent", "Authorization"))
        self.server.requests.append(
            Request(path, byte_range, agent, time.monotonic(), self.client_address[1], signature)
        )
        self.data = self.server.files.get(path)
        faults = self.server.faults[path]
        (faults.pop(0) if faults else self.server.outage or _Handler.send_file)(self)

    def do_HEAD(self):
        if (data := self.server.files.get(self.path.lstrip("/"))) is None:
            return self.send_head(404, {"Content-Length": 0})
        return self.send_head(200, {"Content-Length": len(data), "Last-Modified": self.date_time_string(0)})

    def send_error_page(self, status, code, headers=None):
        self.send_head(
            status, {"Content-Length": len(body := f"<Error><Code>{code}</Code></Error>".encode()), **(headers or {})}
        )
        self.wfile.write(body)

    def send_head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def send_file(self, share=1.0, honour_range=True, state_size=True):
        """Returns what was left unsent."""
        if self.data is None:
            return self.send_error_page(404, "NoSuchKey")
        self.close_connection = share < 1 or not state_size
        body, status, headers = self.data, 200, {"ETag": f'"{hashlib.md5(self.data).hexdigest()}"'}
        if honour_range and (wanted := re.fullmatch(r"bytes=(\d+)-(\d*)|bytes=-(\d+)", self.headers["Range"] or "")):
            start = max(0, len(body) - int(wanted[3])) if wanted[3] else int(wanted[1])
            if not (body := self.data[start : int(wanted[2] or len(self.data)) + 1]):
                return self.send_error_page(416, "InvalidRange")
            status, headers["Content-Range"] = 206, f"bytes {start}-{start + len(body) - 1}/{len(self.data)}"
        self.send_head(status, headers | ({"Content-Length": len(body)} if state_size else {}))
        sent = int(len(body) * share)
        self.server.bytes_sent += sent
        self.wfile.write(body[:sent])
        return body[sent:]

    def log_message(self, *_):
        pass


def refuse(status, retry_after=None, code="SlowDown"):
    return lambda handler: handler.send_error_page(status, code, retry_after and {"Retry-After": retry_after})


def cut(share=0.5, **details):
    return lambda handler: handler.send_file(share, **details)


def hold(handler):
    """Send half, and the rest only when the test says so."""
    rest = handler.send_file(0.5)
    handler.server.holding.set()
    handler.server.release.wait(120)
    handler.wfile.write(rest)
    handler.close_connection = False  # the answer is whole, so the client may be sending its next request on it

"""The real server on loopback, in this process, and visitors who do not play along."""

import socket
import threading
from contextlib import ExitStack

import pytest
import requests

from explorer.exports import images, large_files
from explorer.web import server as serving
from tests.support.in_process import export
from tests.support.large_datasets import large_dataset
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def heavy(tmp_path_factory):
    """Its table of pages is 20 MB, more than waitress and the system together would buffer."""
    dataset = large_dataset("heavy", tmp_path_factory.mktemp("heavy"), 48_000)
    yield dataset
    dataset.delete()


class Site:
    def __init__(self, closing):
        self.server, self._closing = serving.listen("127.0.0.1", 0), closing
        self.url = f"http://127.0.0.1:{self.server.effective_port}"
        loop = threading.Thread(target=self.server.run, daemon=True)
        loop.start()
        closing.callback(self.server.task_dispatcher.shutdown)
        closing.callback(loop.join)
        closing.callback(self._stop)

    def _stop(self):
        """Under the lock, or a loop that is awake already could close the trigger before it is pulled."""
        trigger = self.server.trigger
        with trigger.lock:
            trigger.thunks.append(self._close)
            trigger.pull_trigger()

    def _close(self):
        for channel in list(self.server.active_channels.values()):
            channel.handle_close()
        self.server.close()

    def get(self, path, **headers):
        return requests.get(self.url + path, headers=headers, timeout=60, allow_redirects=False)

    def ask(self, *paths, method="GET", encoding="identity"):
        """A connection that has sent its requests and reads nothing."""
        connection = self._closing.enter_context(socket.socket())
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.settimeout(60)
        connection.connect(("127.0.0.1", int(self.server.effective_port)))
        headers = f"Host: localhost\r\nAccept-Encoding: {encoding}\r\n\r\n"
        connection.sendall("".join(f"{method} {path} HTTP/1.1\r\n{headers}" for path in paths).encode())
        return connection

    def is_idle(self):
        threads = self.server.task_dispatcher
        return threads.active_count == 0 and len(threads.threads) == serving._WORKING_THREADS


@pytest.fixture
def start():
    with ExitStack() as closing:
        yield lambda: Site(closing)


def status_of(connection):
    return int(connection.recv(12, socket.MSG_WAITALL)[9:])


def test_pages_answer_while_a_hundred_downloads_stall(start, heavy):
    site, table = start(), "/d/heavy/pages.csv"
    stalled = [site.ask(table, encoding=encoding) for encoding in ("identity", "gzip") for _ in range(45)]
    stalled += [site.ask(table, table) for _ in range(20)]
    stalled += [site.ask(f"/d/heavy/{path}", encoding="gzip") for path in ("dataset.zip", "pages.json?per_page=10000")]
    assert {status_of(connection) for connection in stalled} == {200}
    wait_until(site.is_idle)
    assert [site.get(path).status_code for path in ("/healthz", "/d/heavy/tables/pages/")] == [200, 200]
    assert site.get(table).content == export(heavy, "pages")


@pytest.mark.parametrize(
    ("pool", "path"), [(large_files._makers, "pages.csv?sort=-url"), (images._renderers, "chord.png")]
)
def test_pages_answer_while_requests_wait_for_a_file_and_too_many_are_told_to_retry(
    start, heavy, monkeypatch, pool, path
):
    monkeypatch.setattr(serving, "_MOST_WAITING", 20)
    site = start()
    with ExitStack() as busy:
        for _ in range(2):
            busy.enter_context(pool._helper(60))
        waiting = [site.ask(f"/d/heavy/{path}") for _ in range(20)]
        wait_until(lambda: site.server.task_dispatcher._waiting == 20)
        assert site.get("/d/heavy/").status_code == 200
        refused = site.get(f"/d/heavy/{path}")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "60")
    assert {status_of(connection) for connection in waiting} == {200}
    wait_until(site.is_idle)


def test_a_stalled_reader_is_dropped_in_the_end(start, heavy, monkeypatch):
    monkeypatch.setattr(serving, "_SILENT_SECONDS", 1)
    site = start()
    assert status_of(site.ask("/d/heavy/pages.csv")) == 200
    wait_until(lambda: not site.server.active_channels, 20)
    large_files.remove_all_exports()
    assert not list(large_files._cache().folder.glob(f"{heavy.pk}-*"))


def test_at_the_limit_on_connections_the_longest_silent_one_gives_way(start, heavy, monkeypatch):
    monkeypatch.setattr(serving, "_MOST_CONNECTIONS", 5)
    site = start()
    for _ in range(15):
        assert status_of(site.ask("/d/heavy/pages.csv")) == 200
    assert site.get("/healthz").status_code == 200
    wait_until(lambda: len(site.server.active_channels) <= 5, 20)


def test_head_sends_no_body(start, heavy):
    connection = start().ask("/d/heavy/pages.csv", "/healthz", method="HEAD")
    with connection.makefile("rb") as answer:
        headers, _, body = answer.read().partition(b"\r\n\r\n")
    assert (f"Content-Length: {len(export(heavy, 'pages'))}".encode() in headers, body) == (True, b"")


@pytest.mark.parametrize(
    ("public_url", "guesser", "same", "other"),
    [
        ("http://localhost", "::ffff:192.0.2.1", "192.0.2.9, 192.0.2.1", "::ffff:192.0.2.2"),
        ("http://localhost", "2001:db8::1", "[2001:db8::2]:50000", "2001:db8:1::1"),
        (None, "192.0.2.3", "192.0.2.4", None),  # with no proxy, the header is only a visitor's claim
    ],
)
def test_behind_a_proxy_each_visitor_has_a_limit_of_their_own(start, configure, public_url, guesser, same, other):
    configure(ATLAS_PUBLIC_URL=public_url)
    site = start()

    def guess(address):
        return site.get("/sign-in/?sesame=guess", **{"X-Forwarded-For": address}).status_code

    assert [guess(guesser) for _ in range(10)] + [guess(same)] == [403] * 10 + [429]
    assert other is None or guess(other) == 403

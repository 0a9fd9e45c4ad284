"""The real server on loopback, in this process, and visitors who do not play along."""

from contextlib import ExitStack
from select import select

import pytest

from explorer.exports import images, large_files
from explorer.server import serving, turns
from explorer.server.turns import State
from tests.support.in_process import export
from tests.support.large_datasets import large_dataset
from tests.support.served_site import Site, status_of
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def heavy(tmp_path_factory):
    """Its table of pages is 20 MB, more than waitress and the system together would buffer."""
    dataset = large_dataset("heavy", tmp_path_factory.mktemp("heavy"), 48_000)
    yield dataset
    dataset.delete()


@pytest.fixture
def start():
    with ExitStack() as closing:
        yield lambda: Site(closing)


@pytest.mark.slow
def test_pages_answer_while_a_hundred_downloads_stall(start, heavy):
    site, table = start(), "/d/heavy/pages.csv"
    stalled = [site.ask(table, encoding=encoding) for encoding in ("identity", "gzip") for _ in range(45)]
    stalled += [site.ask(table, table) for _ in range(20)]
    stalled += [site.ask(f"/d/heavy/{path}", encoding="gzip") for path in ("dataset.zip", "pages.json?per_page=10000")]
    assert {status_of(connection) for connection in stalled} == {200}
    wait_until(site.is_idle)
    assert [site.get(path).status_code for path in ("/healthz", "/d/heavy/tables/pages/")] == [200, 200]
    assert site.get(table).content == export(heavy, "pages")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pool", "path"), [(large_files._makers, "pages.csv?sort=-url"), (images._renderers, "chord.png")]
)
def test_pages_answer_while_requests_wait_for_a_file_and_too_many_are_told_to_retry(
    start, heavy, monkeypatch, configure, pool, path
):
    monkeypatch.setattr(turns, "MOST_REQUESTS", 20)
    configure(ATLAS_PUBLIC_URL="http://localhost")
    site = start()
    with monkeypatch.context() as busy:
        busy.setattr(pool, "_idle", [])
        waiting = [site.ask(f"/d/heavy/{path}") for _ in range(20)]
        wait_until(lambda: len(site.turns.those(State.ASIDE)) == 20)
        assert site.get("/d/heavy/").status_code == 200
        (refused,) = wait_until(lambda: select(waiting, [], [], 0)[0])
        answer = refused.recv(4096)
        assert (answer[9:12], b"Retry-After: 60" in answer) == (b"503", True)
    assert site.get(f"/d/heavy/{path}").status_code == 200
    assert [status_of(connection) for connection in waiting if connection is not refused] == [200] * 19
    wait_until(site.is_idle)


def test_a_request_that_follows_one_at_work_holds_no_thread_for_a_stalled_reader(start, heavy, monkeypatch):
    site, table = start(), "/d/heavy/pages.csv?sort=url"
    with monkeypatch.context() as busy:
        busy.setattr(large_files._makers, "_idle", [])
        stalled = site.ask(table)
        wait_until(lambda: site.turns.those(State.ASIDE))
        stalled.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        wait_until(lambda: [len(channel.requests) for channel in site.server.active_channels.values()] == [2])
    assert site.get(table).status_code == status_of(stalled) == 200
    wait_until(site.is_idle)


def test_of_pipelined_requests_only_the_first_is_answered(start):
    with start().ask(*["/robots.txt"] * 3).makefile("rb") as answers:
        assert answers.read().count(b"HTTP/1.1 ") == 1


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

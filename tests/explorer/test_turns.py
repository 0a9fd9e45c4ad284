"""No visitor slows another: each address gets its share, and work that nobody waits for is dropped."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from select import select
from types import SimpleNamespace

import pytest
from django.db.backends.signals import connection_created

from explorer.server import health, turns
from explorer.server.turns import MOST_AT_WORK_FOR_ONE, State, Turns
from studies.builds.stored import StoredProducts
from studies.tables import reading
from studies.tables.checkpoints import current_asker
from studies.tables.declaration import Query
from tests.support.in_process import build_of
from tests.support.many_datasets import copies_of
from tests.support.served_site import Site, status_of
from tests.support.waiting import wait_until

GREEDY, OTHER = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def site(configure):
    configure(ATLAS_PUBLIC_URL="http://localhost", ATLAS_QUERY_SECONDS=600)
    with ExitStack() as closing:
        yield Site(closing)


class Queries:
    """Counts those of one address that have begun, and holds each until it is released."""

    def __init__(self, monkeypatch):
        self.begun, self.released = [], threading.Event()
        limited = reading._limited

        def held(cursor, seconds):
            if current_asker.get().address == GREEDY:
                self.begun.append(cursor)
                assert self.released.wait(60)
            return limited(cursor, seconds)

        monkeypatch.setattr(reading, "_limited", held)


def counts(site):
    return len(site.turns.those(State.WORKING)), len(site.turns.those(State.WAITING))


def test_sixty_comparisons_hold_up_nobody_else_and_are_dropped_when_their_visitor_hangs_up(
    site, demo, imported, monkeypatch, caplog
):
    queries = Queries(monkeypatch)
    asked = [site.ask(f"/d/{demo}/compare/?with={imported}", address=GREEDY) for _ in range(60)]
    wait_until(lambda: counts(site) == (2, 58) and len(queries.begun) == 2)
    assert site.get(f"/d/{demo}/compare/?with={imported}", **{"X-Forwarded-For": OTHER}).status_code == 200
    for path in ("/healthz", "/static/atlas/site.js"):
        assert site.get(path, **{"X-Forwarded-For": GREEDY}).status_code == 200

    for one in asked:
        one.close()
    wait_until(lambda: counts(site) == (2, 0))
    queries.released.set()
    wait_until(site.is_idle)
    assert len(queries.begun) == 2
    assert [record.message for record in caplog.records] == []


def test_a_running_query_ends_when_its_visitor_hangs_up(site, demo, monkeypatch, caplog):
    fetch, limited, begun = reading.fetch, reading._limited, threading.Event()
    endless = Query("SELECT sum(hash(range)) FROM range(1_000_000_000_000)")
    monkeypatch.setattr(reading, "fetch", lambda build, _: fetch(build, endless))
    monkeypatch.setattr(reading, "_limited", lambda *arguments: begun.set() or limited(*arguments))
    asked = site.ask(f"/d/{demo}/pages.json")
    assert begun.wait(60)
    asked.close()
    wait_until(site.is_idle)
    assert [record.message for record in caplog.records] == []


@pytest.mark.slow
def test_a_classroom_behind_one_address_is_served_whole_and_leaves_no_connection_open(site, demo):
    opened = []

    def note(connection, **_):
        opened.append(connection)

    connection_created.connect(note)
    paths = (f"/d/{demo}/", "/static/atlas/site.js", f"/d/{demo}/suggestions?of=languages&q=g", "/healthz")
    asked = [site.ask(path) for _ in range(35) for path in paths]
    assert {status_of(one) for one in asked} == {200}
    assert len(opened) >= 70
    assert len({id(one) for one in opened if one.connection}) == 1  # that of /healthz


def test_healthz_does_not_wait_for_a_slow_database_until_that_has_been_silent_for_long(visitor, monkeypatch):
    released, looks = threading.Event(), []
    answered = visitor.get("/healthz").json()
    monkeypatch.setattr(health, "_count_workers", lambda: looks.append(1) or (released.wait(60) and 7))
    monkeypatch.setattr(health, "_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(health, "time", SimpleNamespace(monotonic=(clock := Clock())))
    assert [visitor.get("/healthz").json() for _ in range(3)] == [answered] * 3
    clock.now += 11
    assert (visitor.get("/healthz").status_code, wait_until(lambda: looks)) == (503, [1])
    released.set()
    wait_until(lambda: visitor.get("/healthz").json() == {"status": "ok", "workers": 7})


def test_when_the_site_is_full_the_address_that_holds_most_is_turned_away(site, demo, monkeypatch):
    queries = Queries(monkeypatch)
    path, room = f"/d/{demo}/tables/pages/", turns.MOST_REQUESTS
    asked = [site.ask(path, address=GREEDY) for _ in range(room)]
    wait_until(lambda: counts(site) == (2, room - 2))
    assert site.get("/healthz").status_code == 200
    for refused_path, kind in ((path, "text/html"), (f"/d/{demo}/pages.json", "text/plain")):
        refused = site.get(refused_path, **{"X-Forwarded-For": GREEDY})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "60")
        assert "Too many requests are waiting." in refused.text
        assert refused.headers["Content-Type"].startswith(kind)
        assert "default-src 'self'" in refused.headers["Content-Security-Policy"]
    assert site.get(path, **{"X-Forwarded-For": OTHER}).status_code == 200
    assert [status_of(one) for one in wait_until(lambda: select(asked, [], [], 0)[0])] == [503]
    for one in asked:
        one.close()
    wait_until(lambda: counts(site) == (2, 0))
    queries.released.set()


@pytest.mark.parametrize(("method", "is_dropped"), [("GET", True), ("POST", False)])
def test_a_change_is_made_even_if_its_visitor_hangs_up(site, method, is_dropped):
    with ExitStack() as busy:
        for _ in range(MOST_AT_WORK_FOR_ONE):
            busy.enter_context(site.turns.taking(GREEDY, lambda: False))
        asked = site.ask("/admin/login/", method=method, address=GREEDY)
        (turn,) = wait_until(lambda: site.turns.those(State.WAITING))
        asked.close()
        wait_until(lambda: not site.server.active_channels)
        assert turn.has_left() == is_dropped


def test_a_build_that_is_slow_to_open_holds_up_no_other_and_few_stay_open(imported, name, monkeypatch):
    monkeypatch.setattr(reading, "_BUILDS_KEPT", 2)
    slow, *others = (build_of(one) for one in copies_of(imported, [f"{name}-{n}" for n in range(8)], own_files=True))
    define, opening, released = StoredProducts.define, threading.Event(), threading.Event()

    def define_slowly(products, *arguments):
        if products == slow.products:
            opening.set()
            assert released.wait(60)
        return define(products, *arguments)

    monkeypatch.setattr(StoredProducts, "define", define_slowly)
    pairs = Query("SELECT sum(pairs) AS pairs FROM language_pairs")
    with ThreadPoolExecutor(1) as thread:
        held = thread.submit(reading.fetch, slow, pairs)
        assert opening.wait(60)
        answers = [reading.fetch(build, pairs) for build in others * 2]
        attached = reading.fetch(others[-1], Query("FROM duckdb_databases() WHERE database_name LIKE 'build%'"))
        released.set()
    assert [*answers, held.result()] == [[{"pairs": 114}]] * 15
    assert len(attached) == 4  # those kept, the newest, and the one in use


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def used_by_one():
    """Turns of which one address has had five seconds, and their clock."""
    shared = Turns(clock := Clock())
    with shared.taking(GREEDY, lambda: False):
        clock.now += 5
    return shared, clock


def test_the_address_that_has_had_least_goes_first(used_by_one, monkeypatch):
    monkeypatch.setattr(turns, "MOST_AT_WORK", 1)
    (shared, _), served = used_by_one, []

    def visit(address):
        with shared.taking(address, lambda: False):
            served.append(address)

    with ThreadPoolExecutor(2) as threads, shared.taking("192.0.2.3", lambda: False):
        for count, address in enumerate((GREEDY, OTHER), 1):
            threads.submit(visit, address)
            wait_until(lambda count=count: len(shared.those(State.WAITING)) == count)
    assert served == [OTHER, GREEDY]


def test_a_heavy_address_pauses_for_a_light_one_but_not_for_long_and_is_forgiven(used_by_one, monkeypatch):
    (shared, clock), pauses = used_by_one, []

    def wait_in_vain(seconds):
        pauses.append(current_asker.get().address)
        threading.Event().wait(seconds)

    def visit(address, seconds_a_step=0):
        with shared.taking(address, lambda: False):
            for _ in range(3):
                clock.now += seconds_a_step
                current_asker.get().checkpoint()

    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(shared._changed, "wait", wait_in_vain)
    visit(GREEDY)
    assert pauses == []
    with shared.taking(OTHER, lambda: False):
        visit(OTHER)
        visit(GREEDY)
        assert pauses == [GREEDY]  # it has done no work since, which would earn another
        visit(GREEDY, seconds_a_step=0.1)
        assert pauses == [GREEDY] * 5
    clock.now += 60
    with shared.taking(OTHER, lambda: False):
        visit(GREEDY)
    assert pauses == [GREEDY] * 5

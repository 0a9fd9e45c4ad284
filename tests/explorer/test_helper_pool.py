import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from explorer.exports.helper_pool import HelperPool
from studies.tables.checkpoints import Abandoned, Asker, current_asker
from studies.tables.reading import OverLimitError
from tests.support.waiting import wait_until


def test_a_helper_is_replaced_when_it_dies_or_overruns_and_kept_when_a_task_fails():
    pool = HelperPool("testing", size=1, most_orders=2)

    def run(task, seconds=60):
        return pool.run("key", "asker", task, seconds)

    first = run(os.getpid)
    with pytest.raises(RuntimeError, match="invalid literal"):
        run(partial(int, "x"))
    assert run(os.getpid) == first != os.getpid()

    os.kill(first, signal.SIGKILL)
    wait_until(
        lambda: psutil.Process(first).status() == psutil.STATUS_ZOMBIE and psutil.Process(first).num_threads() == 1
    )
    second = run(os.getpid)
    with pytest.raises(OverLimitError, match=r"more than 0\.1 seconds"):
        run(partial(time.sleep, 600), seconds=0.1)
    assert not psutil.pid_exists(second)
    with pytest.raises(OverLimitError, match="ended"):
        run(partial(os._exit, 1))
    assert run(partial(abs, -1)) == 1


def test_a_helper_is_lowered_in_priority_and_prepared(tmp_path):
    pool = HelperPool("testing", size=1, most_orders=2, prepare=partial(os.chdir, tmp_path), niceness=3)
    found = [pool.run("key", "asker", task, 60) for task in (partial(os.nice, 0), os.getcwd)]
    assert found == [min(os.nice(0) + 3, 19), str(tmp_path)]


def test_the_queue_is_bounded_and_fair_and_the_same_order_takes_no_place(gate):
    pool = HelperPool("testing", size=1, most_orders=4)
    with ThreadPoolExecutor(8) as threads:

        def order(key, asker, task=os.getpid):
            future = threads.submit(pool.run, key, asker, task, 60)
            wait_until(lambda: key in pool._orders or future.done())
            return future

        held = order("held", "a", gate.read_text)
        with gate.open("w") as opening:  # returns once the helper reads from it
            sharing = order("held", "a")
            admitted = [order("1", "a")]
            refused = [order("2", "a")]
            admitted += [order("3", "b"), order("4", "c")]
            refused += [order("5", "d")]
            opening.write("once")
    assert (held.result(), sharing.result()) == ("once", "once")
    assert len({future.result() for future in admitted}) == 1
    assert {str(future.exception()) for future in refused} == {"The site is busy testing. Try again in a minute."}


class Caller(Asker):
    def __init__(self, threads, pool, key, asker, task):
        self.is_gone = False

        def call():
            token = current_asker.set(self)
            try:
                return pool.run(key, asker, task, 60)
            finally:
                current_asker.reset(token)

        self.answer = threads.submit(call)
        wait_until(lambda: (key in pool._orders and pool._orders[key].callers) or self.answer.done())

    def has_left(self):
        return self.is_gone

    def leave(self):
        self.is_gone = True
        assert isinstance(self.answer.exception(60), Abandoned)


@pytest.fixture
def gate(tmp_path):
    os.mkfifo(tmp_path / "gate")
    return tmp_path / "gate"


def test_an_asker_has_one_helper_at_a_time(gate):
    pool = HelperPool("testing", size=2, most_orders=8)
    with ThreadPoolExecutor(3) as threads:
        call = partial(Caller, threads, pool)
        call("held", "a", gate.read_text)
        with gate.open("w"):
            second, other = call("second", "a", time.monotonic), call("other", "b", time.monotonic)
            assert other.answer.result(60)
            assert not second.answer.done()
        assert second.answer.result(60) > other.answer.result()


def test_askers_take_turns(gate):
    pool = HelperPool("testing", size=1, most_orders=8)
    with ThreadPoolExecutor(5) as threads:
        call = partial(Caller, threads, pool)
        call("held", "a", gate.read_text)
        with gate.open("w"):
            callers = {key: call(key, key[0], time.monotonic) for key in ("a1", "a2", "b1", "b2")}
    assert sorted(callers, key=lambda key: callers[key].answer.result()) == ["b1", "a1", "b2", "a2"]


def test_an_abandoned_order_is_dropped_unless_it_has_begun_and_then_it_gives_way(gate, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.exports.helper_pool._GRACE_SECONDS", 0)
    pool, trace = HelperPool("testing", size=1, most_orders=8), tmp_path / "trace"
    with ThreadPoolExecutor(2) as threads:
        call = partial(Caller, threads, pool)
        first = call("held", "a", gate.read_text)
        with gate.open("w") as opening:
            call("queued", "b", trace.touch).leave()
            first.leave()
            returning = call("held", "a", os.getpid)
            opening.write("the first run")
        assert returning.answer.result(60) == "the first run"

        first = call("held", "a", gate.read_text)
        with gate.open("w"):
            first.leave()
            assert call("other", "b", partial(abs, -1)).answer.result(60) == 1
    assert not trace.exists()
    assert not pool._orders


def test_a_helper_in_mid_task_ends_when_the_site_is_killed():
    script = """
import django, functools, os
django.setup()
from explorer.exports.helper_pool import HelperPool
task = functools.partial(exec, "import os, time; print(os.getpid(), flush=True); time.sleep(600)")
HelperPool("testing", 1, 2).run("key", "asker", task, 600)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as site:
        assert int(site.stdout.readline()) != site.pid
        site.kill()
        site.communicate(timeout=60)  # the output ends only when the helper, which shares it, is gone

"""What goes wrong outside a page is never blamed on the page."""

import tempfile
from contextlib import closing
from threading import Timer

import psutil
import pytest

from ingest.formats.archives.records import read_records
from ingest.formats.readers.sandbox import ParserLostError, Sandbox
from tests.support.archives import URL, response
from tests.support.disks import fill
from tests.support.waiting import wait_until


@pytest.fixture
def sandbox():
    with closing(Sandbox([512])) as sandbox:
        yield sandbox


def parsed_urls(sandbox, body="<p>"):
    return [parsed.page.url for parsed in sandbox.parse(list(read_records([response(body)])))]


def started_parser(sandbox):
    others = set(psutil.Process().children())
    assert parsed_urls(sandbox) == [URL]
    (parser,) = set(psutil.Process().children()) - others
    return parser


def test_a_parser_that_is_killed_while_idle_is_replaced(sandbox):
    (parser := started_parser(sandbox)).kill()
    wait_until(lambda: parser.status() == psutil.STATUS_ZOMBIE)
    assert parsed_urls(sandbox) == [URL]


def test_a_parser_that_is_killed_at_work_is_an_error(sandbox):
    (parser := started_parser(sandbox)).suspend()
    wait_until(lambda: parser.status() == psutil.STATUS_STOPPED)
    Timer(1, parser.kill).start()
    with pytest.raises(ParserLostError, match="exit code -9"):
        parsed_urls(sandbox)
    assert parsed_urls(sandbox) == [URL]


def test_a_disk_too_full_for_an_answer_is_reported_as_full(sandbox, small_disk, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(small_disk))
    scripts = "".join(f'<script src="/{number}{"x" * 1000}"></script>' for number in range(100))
    assert parsed_urls(sandbox, f"<!-- {scripts * 2} -->") == [URL]  # the records' file now has room
    ballast = fill(small_disk)
    with pytest.raises(OSError, match="No space left"):
        parsed_urls(sandbox, scripts)
    ballast.unlink()
    assert parsed_urls(sandbox) == [URL]

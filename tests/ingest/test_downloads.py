import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise
from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from ingest.errors import InputError, MustWaitError, TemporaryError
from ingest.models import Server, ServerTurn
from ingest.network.patience import JobPatience
from ingest.sources.source import Source
from tests.support.stand_in import cut, hold, refuse
from tests.support.waiting import free_port

DATA = Random(1).randbytes(300_000)


def as_a_job():
    return JobPatience(time.sleep)


@pytest.fixture
def file(stand_in):
    stand_in.files["f"] = DATA
    return Source.in_common_crawl("f")


def download(source, patience=None):
    return b"".join(source.chunks(patience))


def test_a_file_takes_one_request_that_names_the_project(stand_in, file):
    assert download(file) == DATA
    (request,) = stand_in.requests
    assert (request.agent.startswith("crawl-atlas/"), request.range) == (True, None)


def test_a_cut_connection_resumes_where_it_stopped(stand_in, file):
    stand_in.faults["f"] = [cut()] * 12
    assert download(file) == DATA
    assert stand_in.requests[1].range == "bytes=150000-"
    assert stand_in.bytes_sent == len(DATA)


@pytest.mark.parametrize(
    "faults",
    [
        [cut(), cut(1, honour_range=False)],
        [cut(state_size=False)],
        [cut(1, state_size=False)],
        [cut(state_size=False, honour_range=False)] + [cut(1, state_size=False, honour_range=False)] * 2,
        [cut(share, state_size=False, honour_range=False) for share in (0.5, 0.2, 1, 1)],
        [cut(0), refuse(503), cut(), refuse(500), refuse(429), refuse(403)],
    ],
    ids=[
        "range ignored",
        "cut with no size",
        "whole with no size",
        "no size and no range",
        "cut again, sooner",
        "a bit of everything",
    ],
)
def test_the_bytes_arrive_exactly_once(stand_in, file, faults):
    stand_in.faults["f"] = faults
    assert download(file) == DATA


def test_a_stalled_connection_is_given_up_and_resumed(stand_in, file, configure):
    configure(ATLAS_LEASE_SECONDS=1)
    stand_in.faults["f"] = [hold]
    assert download(file) == DATA
    assert stand_in.requests[1].range == "bytes=150000-"


def test_halves_of_two_versions_are_never_joined(stand_in, file):
    def cut_and_replace(handler):
        stand_in.files["f"] = DATA[::-1]
        handler.send_file(0.5)

    stand_in.faults["f"] = [cut_and_replace]
    with pytest.raises(TemporaryError, match="changed"):
        download(file)


def test_a_missing_file_fails_at_once(stand_in):
    with pytest.raises(InputError, match=r"nothing was not found.*404"):
        download(Source.in_common_crawl("nothing"))
    assert len(stand_in.requests) == 1


def test_a_403_from_another_server_fails_at_once(stand_in, configure):
    configure(ATLAS_CC_URL="http://127.0.0.1:9")
    stand_in.faults["private"] = [refuse(403)]
    with pytest.raises(InputError, match="answered 403"):
        download(Source.named(f"{stand_in.url}/private"))


def test_one_connection_serves_files_ranges_and_refusals(stand_in, file):
    stand_in.faults["f"] = [refuse(503)]
    assert download(file) == download(Source.in_common_crawl("f")) == DATA
    with pytest.raises(InputError, match="404"):
        download(Source.in_common_crawl("nothing"))
    with file.open() as ranged:
        assert ranged.read(1000) == DATA[:1000]
    assert (len(stand_in.requests), len({request.port for request in stand_in.requests})) == (6, 1)


def test_retries_and_redirects_keep_the_interval_too(stand_in, file, configure):
    configure(ATLAS_REQUEST_INTERVAL=0.2)
    stand_in.faults["old"] = [lambda handler: handler.send_head(302, {"Location": "/f", "Content-Length": 0})] * 2
    stand_in.faults["f"] = [cut()]
    assert download(Source.in_common_crawl("old")) == DATA
    gaps = [later.time - earlier.time for earlier, later in pairwise(stand_in.requests)]
    assert (len(gaps), min(gaps) > 0.1) == (3, True)


def test_other_servers_get_no_interval(stand_in, file, configure):
    configure(ATLAS_REQUEST_INTERVAL=3600, ATLAS_CC_URL="http://127.0.0.1:9")
    never_pausing = JobPatience(lambda seconds: pytest.fail(f"waited {seconds} s"))
    assert [download(Source(f"{stand_in.url}/f"), never_pausing) for _ in range(2)] == [DATA, DATA]


def test_an_error_never_repeats_credentials():
    with pytest.raises(InputError, match="cannot be reached") as error:
        download(Source.named(f"http://user:secret@127.0.0.1:{free_port()}/a.warc?token=secret"))
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("status", [403, 429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_every_download_from_that_server(stand_in, file, status, as_date):
    before = timezone.now()
    wait = format_datetime(datetime.now(UTC) + timedelta(seconds=601), usegmt=True) if as_date else "600"
    stand_in.faults["f"] = [refuse(status, wait)]
    for source in (file, Source.in_common_crawl("collinfo.json")):
        with pytest.raises(MustWaitError):
            download(source, as_a_job())
    assert len(stand_in.requests) == 1
    assert 600 <= (Server.objects.get(status=status).cool_until - before).total_seconds() <= 800


def test_open_requests_to_a_server_are_capped(stand_in, file, configure):
    configure(ATLAS_MAX_CONNECTIONS=1)
    stand_in.faults["f"] = [hold]
    first = threading.Thread(target=lambda: (download(file), connection.close()))
    first.start()
    assert stand_in.holding.wait(30)
    with pytest.raises(MustWaitError):
        download(file, as_a_job())
    stand_in.release.set()
    first.join()
    assert download(file, as_a_job()) == DATA
    assert not ServerTurn.objects.exists()

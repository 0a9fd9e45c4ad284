"""A URL that is named again is read again if its server says that the file has changed."""

import pytest
from django.utils.http import http_date

from ingest.kinds.sample.request import SampleRequest
from ingest.models import Dataset, Shard
from tests.ingest.test_copies import archive
from tests.support.archives import response
from tests.support.in_process import add_files, ask, read_files, work_on
from tests.support.stand_in import StandIn, refuse

PAST, FUTURE = http_date(10**9), http_date(4 * 10**9)


@pytest.fixture(autouse=True)
def no_build_is_left_due(name):
    yield
    Dataset.objects.filter(name=name).update(revision=0)


@pytest.fixture
def server(stand_in):
    """Not Common Crawl's."""
    other = StandIn()
    yield other
    other.close()


def stating(**headers):
    """A server that takes no ranges, and states only these of a file."""

    def answer(handler):
        handler.send_head(200, {"Content-Length": len(handler.data)} | headers)
        handler.wfile.write(handler.data)

    return answer


def pages(dataset):
    return dataset.shards.get().pages


def test_a_file_that_grew_is_read_again_and_one_that_did_not_costs_a_byte(name, server, capsys):
    server.files["a.warc.gz"], url = archive(5), f"{server.url}/a.warc.gz"
    for _ in range(2):
        assert pages(read_files(name, [url])) == 5
    assert [request.range for request in server.requests] == [None, "bytes=0-0"]
    assert "Read already, and not read again: 1 file." in capsys.readouterr().out
    server.files["a.warc.gz"] = archive(50)
    assert pages(read_files(name, [url])) == 50
    said = capsys.readouterr().out
    assert ("now read again: a.warc.gz." in said, "Read already" in said) == (True, False)


def test_a_file_on_s3_is_read_again_when_only_its_etag_has_changed(name, s3_stand_in):
    digests = []
    for host in "aab":
        s3_stand_in.files["commoncrawl/a.warc"] = response("", f"http://{host}.com/")
        digests.append(read_files(name, ["s3://commoncrawl/a.warc"]).shards.get().sha256)
    assert digests[0] == digests[1] != digests[2]
    assert [request.range for request in s3_stand_in.requests].count(None) == 2


@pytest.mark.parametrize(
    ("before", "after", "is_older", "is_read_again"),
    [
        ({"ETag": '"1"'}, {"ETag": '"2"'}, False, True),
        ({"ETag": '"1"', "Last-Modified": PAST}, {"ETag": 'W/"1"', "Last-Modified": FUTURE}, False, False),
        ({"Last-Modified": http_date(0)}, {"Last-Modified": PAST}, False, True),
        ({"Last-Modified": PAST}, {"Last-Modified": PAST}, False, False),
        ({}, {}, False, False),
        ({}, {"ETag": '"1"', "Last-Modified": PAST}, True, False),
        ({}, {"ETag": '"1"', "Last-Modified": FUTURE}, True, True),
    ],
)
def test_at_the_same_length_the_validator_decides(name, server, before, after, is_older, is_read_again):
    server.files["a.warc"], server.outage = response(""), stating(**before)
    dataset = read_files(name, [url := f"{server.url}/a.warc"])
    if is_older:
        dataset.shards.update(stamp="")
    server.outage = stating(**after)
    assert add_files(name, [url]).shards.active().exists() == is_read_again
    work_on(dataset, [Shard])


def test_a_file_that_cannot_be_asked_about_is_kept_and_that_is_said(name, server, capsys, monkeypatch):
    monkeypatch.setattr("ingest.datasets.changed_files._PATIENCE_SECONDS", 1)
    server.files |= {f"{size}.gz": archive(size) for size in (1, 2, 3)}
    urls = [f"{server.url}/{size}.gz" for size in (1, 2, 3)]
    read_files(name, urls)
    del server.files["1.gz"]
    server.faults["2.gz"] = [refuse(503, "60")]
    assert list(read_files(name, urls).shards.values_list("state", flat=True)) == ["done"] * 3
    said = capsys.readouterr().out
    assert "1.gz was not found on the server (404). So it is not known whether it has changed." in said
    assert (said.count("not known whether the files at"), len(server.requests_for("3.gz"))) == (1, 1)


def test_resuming_a_sample_or_naming_its_files_asks_common_crawl_for_none_of_them(name, stand_in):
    paths = stand_in.publish({f"{size}.warc.gz": archive(size) for size in (1, 2)})
    for _ in range(2):
        work_on(ask(name, SampleRequest("latest", 2, "warc", seed=0), public=True), [Shard])
    read_files(name, [f"{stand_in.url}/{path}" for path in paths])
    assert [len(stand_in.requests_for(path)) for path in paths] == [1, 1]

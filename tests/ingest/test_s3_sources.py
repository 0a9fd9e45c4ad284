import math

import pytest

from ingest.commoncrawl.catalogue import Catalogue
from ingest.errors import InputError, MissingFileError
from ingest.network import s3_client
from ingest.sources.source import Source
from tests.support.stand_in import CRAWL, StandIn, cut, hold, refuse

DATA = bytes(range(256)) * 4000


@pytest.fixture
def crawl_bucket(s3_stand_in, configure):
    configure(ATLAS_CC_URL="s3://commoncrawl")
    s3_stand_in.files["commoncrawl/f"] = DATA
    return s3_stand_in


def download(source):
    return b"".join(source.chunks())


def test_a_file_takes_one_request_and_no_interval(crawl_bucket, configure):
    configure(ATLAS_REQUEST_INTERVAL=30)
    assert download(Source.in_common_crawl("f")) == download(Source.named("s3://commoncrawl/f")) == DATA
    first, second = crawl_bucket.requests
    assert (first.port, second.time - first.time < 30) == (second.port, True)


def test_s3_is_waited_for_and_resumed_like_any_server(crawl_bucket, configure):
    configure(ATLAS_COOL_DOWN_SECONDS=0.0001, ATLAS_LEASE_SECONDS=1)
    crawl_bucket.faults["commoncrawl/f"] = [*[refuse(503)] * 12, cut(), refuse(500), hold]
    assert download(Source.in_common_crawl("f")) == DATA
    assert crawl_bucket.requests[-1].range


def test_no_credentials_get_a_sentence(crawl_bucket, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(InputError, match=r"needs AWS credentials\. Set ATLAS_CC_ACCESS_KEY_ID .* needs no account"):
        Catalogue(math.inf).paths(CRAWL, "wat")
    assert not crawl_bucket.requests


@pytest.mark.parametrize(
    ("fault", "error", "sentence"),
    [
        (refuse(403, code="InvalidAccessKeyId"), InputError, "may not be read with these AWS credentials"),
        (refuse(404, code="NoSuchBucket"), InputError, "is at Amazon.*Set ATLAS_CC_ACCESS_KEY_ID"),
        (refuse(404, code="NoSuchKey"), MissingFileError, "f does not exist"),
    ],
)
def test_a_refusal_is_explained_at_once(crawl_bucket, fault, error, sentence):
    crawl_bucket.outage = fault
    with pytest.raises(error, match=sentence):
        download(Source.in_common_crawl("f"))
    assert len(crawl_bucket.requests) == 1


def test_a_bucket_alone_is_no_file(s3_stand_in):
    with pytest.raises(InputError, match="not the address of a file"):
        download(Source.named("s3://bucket"))


def test_common_crawl_and_another_store_each_get_their_own_key(s3_stand_in, configure):
    amazon = StandIn()
    amazon.files["commoncrawl/f"] = s3_stand_in.files["mine/f"] = DATA
    configure(ATLAS_CC_ACCESS_KEY_ID="for-amazon", ATLAS_CC_SECRET_ACCESS_KEY="x", ATLAS_CC_S3_ENDPOINT=amazon.url)
    assert download(Source("s3://commoncrawl/f")) == download(Source("s3://mine/f")) == DATA
    amazon.close()
    assert ["=for-amazon/" in request.signature for request in amazon.requests] == [True]
    assert ["=for-the-store/" in request.signature for request in s3_stand_in.requests] == [True]


def test_its_own_key_takes_common_crawl_away_from_the_stores_endpoint(s3_stand_in, configure):
    """The client is only made. It sends nothing."""
    configure(ATLAS_CC_ACCESS_KEY_ID="for-amazon", ATLAS_CC_SECRET_ACCESS_KEY="x")
    assert s3_client.client(True, 1).meta.endpoint_url == "https://s3.amazonaws.com"
    assert s3_client.client(False, 1).meta.endpoint_url == s3_stand_in.url

import pytest

import crawl_atlas
from explorer.api import download
from tests.support.stand_in import cut, refuse


@pytest.fixture
def url(stand_in, demo_pack, monkeypatch):
    monkeypatch.setattr(download, "_WAITS", (0, 0))
    stand_in.files["demo.atlas"] = demo_pack.read_bytes()
    return stand_in.url.replace("//", "//me:SECRET@") + "/demo.atlas?key=SECRET"


def refusal(url):
    with pytest.raises(crawl_atlas.Error) as caught:
        crawl_atlas.open(url)
    assert "SECRET" not in str(caught.value)
    return str(caught.value)


def test_a_pack_is_downloaded_despite_a_busy_server_and_a_cut(url, stand_in, web):
    stand_in.faults["demo.atlas"] = [refuse(503), cut(), refuse(503), refuse(503)]
    assert crawl_atlas.open(url).table("hosts").equals(web.table("hosts"))
    assert stand_in.bytes_sent == len(stand_in.files["demo.atlas"])


@pytest.mark.parametrize(
    ("status", "sentence"),
    [
        (404, "demo.atlas was not found on the server (404)."),
        (401, "demo.atlas could not be downloaded: the server answered 401."),
        (503, "demo.atlas could not be downloaded. Its server answered 503."),
    ],
)
def test_a_refusal_is_a_sentence_without_the_password(url, stand_in, status, sentence):
    stand_in.outage = refuse(status)
    assert refusal(url) == sentence


def test_what_is_no_pack_or_too_large_is_refused_early(url, stand_in, monkeypatch):
    monkeypatch.setattr("ingest.formats.pack_files.MAX_BYTES", 1000)
    assert "over the limit" in refusal(url)
    stand_in.files["demo.atlas"] = b"<html>Sign in</html>"
    assert refusal(url) == "demo.atlas is not a pack: it is no zip file."


def test_an_address_that_is_none_is_not_repeated(url):
    for other in (url.replace("http", "ftp"), url.replace("/demo", "x/demo")):
        assert refusal(other) == "That is not a valid http or https URL."

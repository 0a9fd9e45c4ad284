import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from explorer import settings
from explorer.options import read_option


@pytest.mark.parametrize(
    ("variable", "text", "value"),
    [
        ("ATLAS_REQUEST_INTERVAL", "", 0.55),
        ("ATLAS_REQUEST_INTERVAL", "0", 0),
        ("ATLAS_COOL_DOWN_SECONDS", ".5", 0.5),
        ("ATLAS_VISITOR_MAX_WAITING", "0", 0),
        ("ATLAS_READERS", "", None),
        ("ATLAS_PUBLIC_URL", "https://atlas.example/", "https://atlas.example"),
        ("ATLAS_SECRET_KEY", "$a key ", "$a key "),
    ],
)
def test_a_variable_is_read_and_an_empty_one_has_its_default(monkeypatch, variable, text, value):
    monkeypatch.setenv(variable, text)
    assert read_option(variable) == value


@pytest.mark.parametrize(
    ("variable", "text", "expected"),
    [
        ("ATLAS_READERS", "1.5", "a whole number"),
        ("ATLAS_READERS", "0", "1 or more"),
        ("ATLAS_VISITOR_MAX_FILES", "-1", "a whole number"),
        ("ATLAS_QUERY_SECONDS", "0", "a number of seconds above zero"),
        ("ATLAS_QUERY_SECONDS", "inf", "a number of seconds above zero"),
        ("ATLAS_REQUEST_INTERVAL", "-1", "a number of seconds"),
        ("ATLAS_BROKER_URL", "amqp://redis://", "something that starts with redis:// or rediss://"),
    ],
)
def test_a_bad_value_is_told_what_it_must_be(monkeypatch, variable, text, expected):
    monkeypatch.setenv(variable, text)
    with pytest.raises(ImproperlyConfigured) as caught:
        read_option(variable)
    assert str(caught.value) == f"{variable} must be {expected}."


@pytest.mark.parametrize(
    ("address", "lists"),
    [
        *((one, "https://index.commoncrawl.org") for one in ("", "https://data.commoncrawl.org/", "s3://commoncrawl")),
        ("http://127.0.0.1:9", "http://127.0.0.1:9"),
    ],
)
def test_only_another_web_server_is_asked_for_the_list_of_crawls(monkeypatch, address, lists):
    monkeypatch.setenv("ATLAS_CC_URL", address)
    assert runpy.run_path(settings.__file__)["ATLAS_CRAWL_LIST_URL"] == f"{lists}/collinfo.json"

"""A form that is too large gets a sentence."""

import socket
from contextlib import ExitStack

import pytest
import requests
from django.conf import settings

from explorer.server.form_limits import MOST_BYTES, TOO_LARGE
from tests.support.pages import text_of
from tests.support.served_site import Site

FORM = "/admin/ingest/dataset/add-slice/"


@pytest.fixture
def site():
    with ExitStack() as closing:
        yield Site(closing)


@pytest.mark.parametrize("field", ["list_file", "domains"])
def test_a_list_of_four_and_a_half_megabytes_reaches_the_lists_reader(site, staff, demo, name, field):
    text = "domain,remark\n" + "".join(f"site{number}.org,{'x' * 9000}\n" for number in range(500))
    cookies = {"sessionid": staff.cookies["sessionid"].value, "csrftoken": (token := "a" * 32)}
    fields = {"csrfmiddlewaretoken": token, "preview": "1", "name": name, "parent": demo}
    files = {field: ("list.csv" if field == "list_file" else None, text)}
    answer = requests.post(site.url + FORM, fields, files=files, cookies=cookies, timeout=60)
    assert len(answer.request.body) > 4_500_000
    assert "it will hold the pages on" in text_of(answer, "#estimate")


def test_a_larger_request_is_told_the_limit_before_it_is_sent(site):
    with socket.create_connection(("127.0.0.1", int(site.server.effective_port)), timeout=60) as connection:
        connection.sendall(f"POST {FORM} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MOST_BYTES}\r\n\r\n".encode())
        answer = connection.makefile().read()
    assert (answer[9:12], TOO_LARGE in answer) == ("413", True)


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        (lambda: "a=&" * (settings.DATA_UPLOAD_MAX_NUMBER_FIELDS + 1), "A form may hold 100,000 values"),
        (lambda: "a=" + "x" * MOST_BYTES, "A form may hold 8 MB"),
    ],
)
def test_any_form_with_too_much_says_so(staff, body, sentence):
    answer = staff.post(FORM, body(), "application/x-www-form-urlencoded")
    assert (answer.status_code, sentence in text_of(answer)) == (413, True)

import pytest
from django.test import Client

from explorer.sign_in import sign_in_link


@pytest.mark.parametrize(
    ("method", "headers"),
    [
        ("head", {}),
        ("options", {}),
        ("get", {"User-Agent": "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"}),
        ("get", {"User-Agent": "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5"}),
        ("get", {"User-Agent": "W3C-checklink/4.81"}),
        ("get", {"Sec-Purpose": "prefetch;prerender"}),
    ],
)
def test_looking_at_the_link_does_not_use_it_up(visitor, method, headers):
    link = sign_in_link("")
    assert "sessionid" not in getattr(visitor, method)(link, headers=headers).cookies
    assert [visitor.get(link).status_code for _ in range(2)] == [302, 403]
    assert visitor.get("/admin/").status_code == 200


def test_a_person_taken_for_a_robot_signs_in_with_the_button():
    browser = Client(SERVER_NAME="localhost", REMOTE_ADDR="127.2.0.1", enforce_csrf_checks=True)
    token = browser.get(link := sign_in_link(""), headers={"User-Agent": "Android 13; CUBOT X70"}).cookies["csrftoken"]
    assert browser.post(link, {"csrfmiddlewaretoken": token.value}).url == "/admin/"
    assert browser.get("/admin/").status_code == 200

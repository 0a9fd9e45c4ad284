"""Every URL pattern, as an anonymous visitor."""

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from explorer.urls import dataset_patterns, urlpatterns
from ingest.models import Dataset
from studies.models import ScalingRun
from studies.registry import CHARTS, TABLES
from tests.support.in_process import body_of, ingest, run_study, write_files
from tests.support.random_crawls import random_crawl, shard_files

QUERIES = {"library": "?library=jquery", "find-domain": "?q=site"}


@pytest.fixture(scope="module")
def secret(tmp_path_factory):
    files = write_files(tmp_path_factory.mktemp("secret"), shard_files(random_crawl(1)))
    dataset = ingest("secret-dataset", files, public=False)
    yield dataset.name, run_study(dataset, sizes="1,2").pk
    dataset.delete()


def urls_of(name, study, every=False):
    """A URL for each pattern. A new pattern with a new argument fails here until it is given a value."""
    values = {
        "number": [study],
        "code": ["de"],
        "source": ["de"],
        "target": ["en"],
        "host": ["facebook.com"],
        "extension": ["svg"],
    }
    values |= {"table": list(TABLES) if every else ["scaling"], "chart": list(CHARTS) if every else ["chord"]}
    for pattern in dataset_patterns:
        choices = [{"name": name}]
        for argument in pattern.pattern.regex.groupindex:
            choices = [choice | {argument: value} for choice in choices for value in values[argument]]
        for choice in choices:
            yield pattern.name, reverse(pattern.name, kwargs=choice) + QUERIES.get(pattern.name, "")


def everything_stored():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}


@pytest.mark.slow
def test_a_private_dataset_is_a_404_everywhere_just_like_a_missing_one(visitor, secret):
    for _, url in urls_of(*secret, every=True):
        for method in (visitor.get, visitor.post):
            hidden, missing = method(url), method(url.replace(secret[0], "absent-dataset"))
            assert hidden.status_code == 404, url
            assert hidden.text.replace(secret[0], "absent-dataset") == missing.text, url
            assert hidden.get("Vary") == missing.get("Vary"), url


@pytest.mark.slow
def test_staff_get_all_of_it_and_no_cache_may_share_it(staff, secret):
    for route, url in urls_of(*secret):
        if route != "cancel-study":
            answer = staff.get(url, follow=True)
            assert (answer.status_code, "private" in answer["Cache-Control"]) == (200, True), url
            assert "Access-Control-Allow-Origin" not in answer, url


def test_a_public_dataset_does_not_lead_to_a_private_one(visitor, staff, secret, demo):
    name, study = secret
    for path in (
        "compare/",
        "compare-libraries.csv",
        "compare-language-pairs.json",
        "library-change.svg",
        "language-change/embed",
    ):
        assert visitor.get(f"/d/{demo}/{path}?other={name}").status_code == 404
        assert "private" in staff.get(f"/d/{demo}/{path}?other={name}&v=1&other_v=1")["Cache-Control"]
    for path in (f"scaling.csv?study={study}", f"graph/{study}/", f"graph/{study}/d3graph"):
        assert visitor.get(f"/d/{demo}/{path}").status_code == 404
    for path in ("/", f"/d/{demo}/compare/"):
        assert name not in visitor.get(path).text
        assert name in staff.get(path).text


def test_a_private_dataset_never_shows_through_a_trend(visitor, staff, secret, demo):
    name, _ = secret
    paths = ["compare/", "tables/trend-libraries/", "library-trend/", "library-trend.svg", "language-trend/embed"]
    paths += ["trend-libraries.csv", "trend-libraries.parquet", "trend-language-pairs.json"]

    def answers(urls, etag):
        found = [visitor.get(url, headers={"If-None-Match": etag}) for url in urls]
        return [(answer.status_code, dict(answer.headers), answer.text) for answer in found]

    for path in paths:
        url = f"/d/{demo}/{path}?v=1&with={name}@1"
        seen = staff.get(url)
        assert (seen.status_code, seen["Cache-Control"]) == (200, "private, no-cache"), url
        assert "Access-Control-Allow-Origin" not in seen
        asked = [url, url.replace("@1", ""), url.replace("@1", "@99"), f"{url},nothing", f"{url},@"]
        hidden = answers(asked, seen.get("ETag", ""))
        Dataset.objects.filter(name=name).update(name="renamed")
        try:
            assert answers(asked, seen.get("ETag", "")) == hidden, url
        finally:
            Dataset.objects.filter(name="renamed").update(name=name)
        assert [status for status, *_ in hidden] == [404, 404, 404, 404, 400]


@pytest.mark.slow
def test_a_visitor_changes_nothing_but_by_starting_a_study(visitor, demo):
    dataset, study = Dataset.objects.get(name=demo), ScalingRun.objects.filter(build__dataset__name=demo).first()
    outside = [f"/{pattern.pattern}" for pattern in urlpatterns if not str(pattern.pattern).startswith("^d/")]
    admin = [f"/admin/ingest/dataset/{path}/" for path in ("add", f"{dataset.pk}/control", f"{dataset.pk}/delete")]
    before = everything_stored()
    for route, url in [*urls_of(demo, study.pk), *((None, url) for url in outside + admin)]:
        assert visitor.get(url).status_code < 500, url
        if route != "graph":
            assert visitor.post(url, {"control": "make_private", "post": "yes", "name": "new"}).status_code < 500, url
    assert everything_stored() == before

    assert Client(SERVER_NAME="localhost", enforce_csrf_checks=True).post(f"/d/{demo}/graph/").status_code == 403
    started = visitor.post(f"/d/{demo}/graph/", {"sizes": "1,2"})
    (new,) = ScalingRun.objects.exclude(pk__in=[row["id"] for row in before[ScalingRun]])
    assert started.url == f"/d/{demo}/graph/{new.pk}/"
    assert visitor.post(f"{started.url}cancel").status_code == 404
    new.delete()


@pytest.mark.slow
def test_only_embeds_may_be_framed_and_they_set_no_cookies(visitor, demo):
    study = ScalingRun.objects.filter(build__dataset__name=demo).first().pk
    for route, url in [*urls_of(demo, study), ("home", "/"), ("admin", "/admin/login/")]:
        visitor.cookies["sessionid"] = "expired" + "0" * 25
        answer = visitor.get(url)
        body_of(answer)
        policy, framing = answer["Content-Security-Policy"], answer.get("X-Frame-Options")
        if route == "d3graph":
            assert policy.startswith("sandbox allow-scripts; default-src 'none'")
            assert framing == "SAMEORIGIN"
            continue
        is_frameable = route in ("embed", "chart-file")
        if route in ("chart-file", "report"):  # its scripts are inline, so it gets no origin
            assert policy.startswith("sandbox allow-scripts ")
            assert ("allow-same-origin" in policy, "default-src 'none'" in policy) == (False, True)
        else:
            assert ("default-src 'self'" in policy, "unsafe" in policy) == (True, False)
        assert ("frame-ancestors 'none'" in policy, framing) == ((False, None) if is_frameable else (True, "DENY")), url
        if is_frameable:
            assert (answer.cookies, "Cookie" in answer.get("Vary", "")) == ({}, False)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["'); DROP TABLE pages; --", "../../etc/passwd", "$q {0} %s \\ \" '"])
def test_no_parameter_reaches_sql_or_a_path_as_text(visitor, demo, text):
    for table in TABLES.values():
        for parameter in [*table.parameters.form_fields(), "sort", "v"]:
            answer = visitor.get(f"/d/{demo}/{table.name}.json", {parameter: text})
            found_nothing = answer.status_code == 200 and (answer.json()["total"] == 0 or parameter == "lacking")
            assert found_nothing or answer.status_code in (400, 404), (table.name, parameter)


@pytest.mark.parametrize(
    ("method", "url", "allowed"),
    [
        ("get", "/sign-in/?sesame=guess{}", 10),
        ("post", "/admin/login/", 10),
        ("post", "/d/empty/graph/?{}", 10),
        ("get", "/d/empty/chord.svg?min_count=77{}", 3),
    ],
)
def test_costly_requests_are_rate_limited(visitor, empty, configure, method, url, allowed):
    configure(ATLAS_IMAGES_PER_MINUTE=3)
    statuses = [getattr(visitor, method)(url.format(number)).status_code for number in range(allowed + 1)]
    assert (429 in statuses[:-1], statuses[-1]) == (False, 429)

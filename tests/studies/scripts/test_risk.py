"""Advisories, compromised hosts and owners."""

import io
import json
import re
from itertools import product, zip_longest
from random import Random

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_name
from ingest.imports.advisories import HOSTS_FILE, VERSIONS_FILE, import_advisories
from ingest.models import AdvisoryList
from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.builds.lists import RecipeList
from studies.scripts.lists import LIBRARY_RULES
from studies.scripts.owners import OWNER_LIST, owners_of
from studies.scripts.recognition.advisories import Judge
from studies.scripts.recognition.version_ranges import Range, point_of, span_of
from studies.versions.changes import reindex
from studies.versions.chosen_lists import read_list
from tests.support.advisories import FILES
from tests.support.archives import response
from tests.support.in_process import build_of, cut, export, ingest, keyed, rows, twin_of, work_on, write_files
from tests.support.pages import text_of

VERDICTS = {
    "1.12.4": "CVE-1, GHSA-2",
    "1": "CVE-1",
    "3.4": "CVE-1",
    "3.5.0-rc1": "CVE-1",
    "3.5.0": "none known",
    "3.7": "none known",
    "3": None,
    "latest": None,
}
SCRIPTS = [
    *(f"//unpkg.com/jquery@{version}/dist/jquery.js" for version in VERDICTS),
    "//unpkg.com/react@18.2.0/react.js",
    "http://cdn.polyfill.io/v3/polyfill.js",
    "//notpolyfill.io/a.js",
]

pytestmark = pytest.mark.usefixtures("own_advisories")


def store(path):
    return import_advisories(Source.named(str(path)), patience=1)


@pytest.fixture
def sites(name, tmp_path):
    records = [response(f'<script src="{src}"></script>', f"https://s{n}.com/") for n, src in enumerate(SCRIPTS)]
    return ingest(name, write_files(tmp_path, {"a.warc": b"".join(records)}))


@pytest.mark.slow
def test_versions_and_hosts_are_judged_by_the_advisories_that_a_build_had(sites, name, tmp_path, visitor):
    before = export(name, "site-scripts")
    write_files(tmp_path, FILES)
    call_command("import_advisories", tmp_path / VERSIONS_FILE, stdout=(said := io.StringIO()))
    assert "Stored 2 advisories on versions and 2 compromised hosts from retire.js" in said.getvalue()
    reindex(sites)
    work_on(sites)
    expected = {("jQuery", None if version == "latest" else version): found for version, found in VERDICTS.items()}
    judged = keyed(name, "library-versions", "library version", "advisories")
    assert judged == expected | {("React", "18.2.0"): None, ("polyfill.io", None): None}
    assert keyed(name, "site-scripts", "version", "advisories", vulnerable=1) == {
        version: found for version, found in VERDICTS.items() if found not in (None, "none known")
    }
    assert keyed(name, "advisories", "version advisory", "severity link domains")["1.12.4", "CVE-1"] == (
        "medium",
        "https://example.org/CVE-1",
        1,
    )
    assert keyed(name, "compromised-hosts", "host", "domains link") == {
        "cdn.polyfill.io": (1, "https://example.org/sold")
    }
    assert keyed(name, "site-scripts", "domain", "compromised", compromised=1) == {"s9.com": True}

    risk = text_of(visitor.get(f"/d/{name}/scripts/risk/"))
    assert "4 of the 6 domains whose versions could be judged loaded one with a published security flaw." in risk
    assert "Nothing is known of the other 5 domains." in risk
    assert f"as of their import on {timezone.now().date()}. A version in a range is no proof" in risk
    assert "at some time: cdn.polyfill.io." in text_of(visitor.get(f"/d/{name}/scripts/trust/?host=polyfill.io"))
    assert rows(cut(f"{name}-part", sites, domains=["s0.com"]), "site-scripts")[0]["advisories"] == VERDICTS["1.12.4"]
    assert export(name, "site-scripts", v=1) == before


def test_with_no_advisories_nothing_is_shown_as_safe(sites, name, visitor):
    assert {(row["advisories"], row["compromised"]) for row in rows(name, "site-scripts")} == {(None, None)}
    for table, filters in (("site-scripts", {"vulnerable": 1}), ("advisories", {}), ("compromised-hosts", {})):
        with pytest.raises(NotInDataError, match=r"does not make it safe\. Run `crawl-atlas import_advisories`"):
            rows(name, table, **filters)
    assert "cannot tell a flawed script from a sound one" in text_of(visitor.get(f"/d/{name}/scripts/risk/"))


def test_a_range_holds_a_series_only_if_it_holds_every_release_of_it():
    random, numbers = Random(2), range(4)
    releases = [(major, minor, patch) for major in numbers for minor in [*numbers, 50] for patch in [*numbers, 50]]
    for _ in range(2000):
        start, below = sorted(tuple(random.choices(numbers, k=3)) for _ in range(2))
        series = tuple(random.choices(numbers, k=random.randint(1, 3)))
        inside = [start <= release < below for release in releases if release[: len(series)] == series]
        first, last, version = (".".join(map(str, one)) for one in (start, below, series))
        span, bounds = span_of(version), Range(point_of(first), point_of(last))
        assert start == below or (bounds.holds(span), bounds.meets(span)) == (all(inside), any(inside))


def is_at_or_above(version, bound):
    """As retire.js decides it."""
    for pair in zip_longest(*(re.split("[.-]", one) for one in (version, bound)), fillvalue="0"):
        ours, theirs = (int(part) if part.isdecimal() else part for part in pair)
        if type(ours) is not type(theirs):
            return isinstance(ours, int)
        if ours != theirs:
            return ours > theirs
    return True


def test_pre_releases_are_in_the_order_of_retire_js():
    labels = ["", "-alpha", "-beta", "-beta.2", ".beta.10", "-beta1", "-rc.1", "-rc.1.1", "-rc1", "-rc10", "-rc2"]
    versions = [number + label for number in ("2.9.0", "2.10.0", "3.0.0") for label in labels]
    for version, bound in product(versions, repeat=2):
        assert (point_of(version) >= point_of(bound)) == is_at_or_above(version, bound), (version, bound)
    assert point_of("1.5.2") < point_of("1.6b1") < point_of("1.6rc1") < point_of("1.6") == point_of("1.6.0-wp")


def flaw(name, **fields):
    return {"severity": "low", "info": [], "identifiers": {"CVE": [name]}} | fields


FINER_ADVISORIES = {
    "jquery": {
        "vulnerabilities": [
            flaw("CVE-2016-10707", atOrAbove="3.0.0-rc.1", below="3.0.0"),
            flaw("CVE-2019-11358", below="3.0.0-beta1"),
            flaw("CVE-2015-9251", below="3.0.0-beta1", excludes=["1.12.4-aem"]),
        ]
    },
    "jquery-ui": {"vulnerabilities": [flaw("CVE-2016-7103", below="1.12.0")]},
}


@pytest.fixture
def finer_advisories(tmp_path):
    return store(*write_files(tmp_path, {"finer.json": json.dumps(FINER_ADVISORIES).encode()}))[0]


def flaws_of_jquery(version):
    judge = Judge({"advisories": read_list(RecipeList("advisories")), "library_rules": LIBRARY_RULES.read()})
    return {advisory.id for advisory in judge.advisories("jQuery", version)}


def test_a_patched_version_lacks_only_the_flaws_that_were_patched(finer_advisories):
    assert flaws_of_jquery("1.12.4") == {"CVE-2019-11358", "CVE-2015-9251"}
    assert flaws_of_jquery("1.12.4-wp") == {"CVE-2015-9251"}
    assert flaws_of_jquery("1.12.4-aem") == {"CVE-2019-11358"}
    assert (flaws_of_jquery("3.0.0-rc1"), flaws_of_jquery("3.0.0-wp")) == ({"CVE-2016-10707"}, set())


def test_advisories_that_were_imported_without_their_excludes_still_judge(finer_advisories):
    finer_advisories.contents = re.sub(r'"excludes": \[.*?], ', "", finer_advisories.contents)
    finer_advisories.save()
    assert flaws_of_jquery("1.12.4-wp") == {"CVE-2015-9251"}
    assert flaws_of_jquery("1.12.4-aem") == {"CVE-2019-11358", "CVE-2015-9251"}


@pytest.mark.slow
def test_a_part_of_a_library_is_said_to_perhaps_lack_the_flaw(finer_advisories, name, tmp_path, visitor):
    core, whole = "/wp-includes/js/jquery/ui/core.min.js?ver=", "//code.jquery.com/ui/1.11.4/jquery-ui.min.js"
    sites = {"part": [f"{core}1.11.4"], "both": [f"{core}1.11.4", whole], "whole": [whole], "new": [f"{core}1.13.3"]}
    records = [
        response("".join(f'<script src="{src}"></script>' for src in scripts), f"https://{site}.com/")
        for site, scripts in sites.items()
    ]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join(records)}))
    assert {(row["domain"], row["only_part"]) for row in rows(name, "site-scripts", vulnerable=1)} == {
        ("part.com", True),
        ("both.com", True),
        ("both.com", False),
        ("whole.com", False),
    }
    risk = text_of(visitor.get(f"/d/{name}/scripts/risk/"))
    assert "3 of the 4 domains whose versions could be judged loaded one" in risk
    assert "On 1 domain with such a version, only parts of the library were seen, so the flawed part" in risk
    pages = {site: visitor.get(f"/d/{name}/scripts/sites/?domain={site}.com").text for site in sites}
    assert [site for site, page in pages.items() if ">part</span>" in page] == ["part", "both"]
    assert "“Part” marks only a part of the library, so the flawed part may be absent." in pages["part"]


def test_the_real_advisories_hold_most_real_jquery_versions(reference_data, web_sample, name):
    assert [one.entries for one in store(reference_data / "advisories")][1] == 12
    versions = rows(twin_of(web_sample, name), "library-versions", library="jQuery")
    full = [row for row in versions if (row["version"] or "").count(".") == 2]
    in_range = sum(row["pages"] for row in full if row["advisories"] != "none known")
    assert 0.82 < in_range / sum(row["pages"] for row in full) < 0.9
    by_version = {row["version"]: row["advisories"] for row in versions}
    assert ("CVE-2020-11022" in by_version["1.12.4"], by_version["3.7.1"]) == (True, "none known")


def test_the_real_advisories_reach_libraries_under_our_names_and_no_predecessor(reference_data):
    store(reference_data / "advisories")
    judge = Judge({"advisories": read_list(RecipeList("advisories")), "library_rules": LIBRARY_RULES.read()})
    old = {"Next.js": "12.0.0", "Prototype": "1.6.0", "Ext JS": "4.0.0", "prettyPhoto": "3.1.4", "AngularJS": "1.5.0"}
    assert all(judge.advisories(library, version) for library, version in old.items())
    only_in_ckeditor_5 = "CVE-2018-11093"
    assert only_in_ckeditor_5 in {one.id for one in judge.advisories("CKEditor", "10.0.0")}
    assert only_in_ckeditor_5 not in {one.id for one in judge.advisories("CKEditor", "4.5.0")}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<html>", "is not retire.js's"),
        (b"{}", "lists nothing"),
        (b"[1]", "Expected `object`"),
        (json.dumps({"a": {"vulnerabilities": [{"below": "x", "severity": "low", "info": []}]}}).encode(), "below"),
        (FILES[HOSTS_FILE].replace(b"bootcdn.net", b"(a|b)"), "no host can be read"),
        (b" " * (10 * 2**20 + 1), "over the limit of 10 MiB"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_file_names_its_fault_and_leaves_the_last_import(tmp_path, body, cause):
    write_files(tmp_path, FILES)
    before = [one.contents for one in store(tmp_path)]
    with pytest.raises(InputError, match=cause):
        store(*write_files(tmp_path, {"bad.json": body}))
    assert [one.contents for one in AdvisoryList.objects.order_by("kind")] == before


def test_the_admins_button_fetches_them_from_their_publisher(staff, visitor, stand_in, configure):
    configure(ATLAS_ADVISORIES_URL=f"{stand_in.url}/repository/")
    button = "/admin/ingest/advisorylist/import/"
    assert "Nothing was imported." in staff.post(button, follow=True).text
    stand_in.files |= {f"repository/{file}": body for file, body in FILES.items()}
    visitor.force_login(User.objects.get_or_create(username="viewer of advisories", is_staff=True)[0])
    assert (visitor.post(button).status_code, AdvisoryList.objects.count()) == (403, 0)
    assert "Stored 2 advisories on versions and 2 compromised hosts" in staff.post(button, follow=True).text


def test_the_bundled_owners_are_domains_and_an_operator_can_change_them(sites, name, tmp_path, configure):
    owners = owners_of({OWNER_LIST.name: OWNER_LIST.read()})
    assert all(map(site_of_name, owners))
    assert (owners["googleapis.com"], owners["storage.googleapis.com"]) == ("Google", None)
    (own,) = write_files(tmp_path, {"owners.toml": b'"Ours" = ["UNPKG.com", "notpolyfill.io"]'})
    configure(ATLAS_OWNER_LIST=own)
    reindex(sites)
    assert keyed(work_on(sites), "script-owners", "owner", "domains")["Ours"] == 10
    assert build_of(name).manifest.provenance.lists.get("owner_list") != build_of(
        name, 1
    ).manifest.provenance.lists.get("owner_list")
    own.write_text('"A" = ["a.com"]\n"B" = ["a.com"]')
    with pytest.raises(InputError, match=r"a\.com is listed under both A and B"):
        reindex(sites)


def test_with_no_version_to_judge_there_is_no_all_clear(finer_advisories, name, tmp_path, visitor):
    ingest(name, write_files(tmp_path, {"a.warc": response('<script src="/jquery.js"></script>', "https://a.com/")}))
    risk = text_of(visitor.get(f"/d/{name}/scripts/risk/"))
    assert ("No domain stated a version that could be judged." in risk, "0 of the 0" in risk) == (True, False)


def test_a_version_from_markup_is_judged_and_an_implied_library_is_not(name, tmp_path, reference_data):
    store(reference_data / "advisories")
    pages = ['<app-root ng-version="10.0.0"></app-root>', '<script src="/jquery-migrate-1.2.1.js"></script>']
    records = [response(html, f"https://s{number}.com/") for number, html in enumerate(pages)]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join(records)}))
    assert keyed(name, "site-scripts", "library", "how", vulnerable=1)["Angular"] == "markup"
    assert keyed(name, "site-scripts", "library", "version advisories", how="implied") == {"jQuery": (None, None)}

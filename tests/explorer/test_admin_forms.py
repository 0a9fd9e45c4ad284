"""What the admin's forms say before anything starts, and what they refuse."""

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, load_command_class
from django.db import transaction
from selectolax.lexbor import LexborHTMLParser

from ingest.models import Dataset
from tests.support.archives import gzipped, record, response
from tests.support.domain_graphs import list_releases
from tests.support.in_process import add_files, read_files, write_files
from tests.support.pages import text_of
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.web_graphs import CRAWL

ADD = "/admin/ingest/dataset/add"
(WAT,) = shard_files(random_crawl(1, shards=1, pages=2), "wat").values()


def faults_in_view(answer):
    """By field."""
    lists = LexborHTMLParser(answer.text).css(".errorlist")
    assert not LexborHTMLParser(answer.text).css("details:not([open]) .errorlist")
    return {one.parent.id.removeprefix("id_").removesuffix("_error"): one.text() for one in lists}


def test_the_import_folder_names_what_it_leaves_out_as_the_command_does(staff, name, tmp_path, configure):
    configure(ATLAS_IMPORT_FOLDER=tmp_path)
    bad = {
        "cut.warc": response("<p>" * 99)[:-100],
        "empty.warc.gz": b"",
        "error.warc.gz": b"<Error><Code>SlowDown</Code></Error>",
        "text.warc.wet.gz": gzipped([record("warcinfo", b""), record("conversion", b"text")]),
    }
    files = write_files(tmp_path, bad | {"good.warc": response("<p>"), "notes.txt": b"mine"})
    reasons = [shard.explanation for shard in read_files(name, files[:4]).shards.order_by("source")]
    said = text_of(staff.get(f"{ADD}-files/"), "#id_all_local_files_helptext")
    assert said == " ".join([f"That is 1 archive in {tmp_path}. It leaves out:", *reasons]).replace(
        "cut.warc ended as damaged:", "cut.warc"
    )

    write_files(tmp_path, {f"{number}.warc": b"" for number in range(30)} | {"long.warc": response("a" * 2**22)})
    said = text_of(staff.get(f"{ADD}-files/"), "#id_all_local_files_helptext")
    assert (said.startswith("That is 2 archives"), said.endswith("is empty. And 14 more.")) == (True, True)


def test_a_wat_among_warcs_is_refused_at_once_at_the_files(staff, name, tmp_path, configure):
    configure(ATLAS_IMPORT_FOLDER=tmp_path)
    warc, _ = write_files(tmp_path, {"a.warc": response("<p>"), "b.gz": WAT})
    assert "b.gz is a WAT file and a.warc holds" in faults_in_view(staff.get(f"{ADD}-files/"))["local_files"]
    assert faults_in_view(staff.get(f"{ADD}-files/", {"name": name, "local_files": ["b.gz"]})) == {}
    add_files(name, [warc])
    extending = staff.get(f"{ADD}-files/", {"name": name, "local_files": ["b.gz"]})
    assert f"b.gz does not fit: {name} holds full pages" in faults_in_view(extending)["local_files"]


@pytest.mark.parametrize(
    ("form", "values", "field", "words"),
    [
        ("slice", {"since": "03/2024"}, "since", "is not a date"),
        ("slice", {"since": "2024", "until": "soon"}, "until", "is not a date"),
        ("slice", {"since": "2025", "until": "2024"}, "until", "after it ends"),
        ("slice", {"language": "Elvish"}, "language", "is not a language"),
        ("slice", {"suffix": "a b"}, "suffix", "is not the end of a host name"),
        ("slice", {"domains": "a.org\nintranet"}, "domains", "is not a domain"),
        ("slice", {"suffix": "de", "name": "no name"}, "name", "A name starts with"),
        ("sites", {"suffix": "de", "pages_per_site": 500}, "pages_per_site", "from 1 to 100 pages"),
        ("sites", {"top": 10**9}, "top", "Choose from 1 to"),
        ("sites", {"suffix": "de", "release": "latest"}, "release", "A release only ranks"),
        ("sites", {"suffix": "de", "seed": "x"}, "seed", "Enter a whole number"),
        ("sites", {"suffix": "de", "crawls": "2025..2021"}, "crawls", "runs backwards"),
        ("sample", {"file_count": 1, "seed": 10**16}, "seed", "A seed can be at most"),
        ("census", {"crawl": "CC-MAIN-2018-34"}, "crawl", "has no languages"),
        ("web-graph", {"release": "nope"}, "release", "not found: nope"),
        ("domain-graph", {"release": "nope"}, "release", "not found: nope"),
        ("pack", {"location": "/a.atlas"}, "location", "An address starts with"),
    ],
)
@pytest.mark.usefixtures("places", "demo")
def test_a_fault_is_said_at_its_field_before_start_and_after(staff, stand_in, name, form, values, field, words):
    list_releases(stand_in)
    values = {"name": name, "parent": "demo", "crawl": CRAWL} | values
    for pressed in ({"preview": "1"}, {}):
        faults = faults_in_view(staff.post(f"{ADD}-{form}/", values | pressed))
        assert (list(faults), words in faults.get(field, "")) == ([field], True)
    assert not Dataset.objects.filter(name__startswith=name).exists()


@pytest.fixture
def only_superuser(visitor):
    with transaction.atomic():
        User.objects.update(is_superuser=False)
        visitor.force_login(user := User.objects.create(username="only", is_staff=True, is_superuser=True))
        yield user
        transaction.set_rollback(True)


@pytest.mark.parametrize("unticked", ["is_superuser", "is_staff", "is_active"])
def test_the_only_superuser_cannot_lock_herself_out(visitor, only_superuser, unticked):
    form = dict.fromkeys({"is_superuser", "is_staff", "is_active"} - {unticked}, "on")
    form |= {"username": "only", "date_joined_0": "2025-01-01", "date_joined_1": "00:00"}
    url = f"/admin/auth/user/{only_superuser.pk}/change/"
    User.objects.create(username="retired", is_staff=True, is_superuser=True, is_active=False)
    assert "Nobody would be left" in text_of(visitor.post(url, form), f".field-{unticked}")
    assert visitor.get("/admin/auth/user/").status_code == 200
    User.objects.filter(username="retired").update(is_active=True)
    assert visitor.post(url, form).status_code == 302


def test_the_last_superusers_cannot_be_deleted(visitor, only_superuser):
    assert "Nobody would be left" in visitor.post(f"/admin/auth/user/{only_superuser.pk}/delete/", {"post": "yes"}).text
    other = User.objects.create(username="other", is_staff=True, is_superuser=True)
    both = {"action": "delete_selected", "_selected_action": [only_superuser.pk, other.pk], "post": "yes"}
    assert "Nobody would be left" in visitor.post("/admin/auth/user/", both).text
    visitor.post("/admin/auth/user/", both | {"_selected_action": other.pk})
    assert list(User.objects.filter(is_superuser=True)) == [only_superuser]


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("ingest mine --public a.warc", "sources", ["a.warc"]),
        ("ingest mine a.warc --detector cld2 b.warc --public", "sources", ["a.warc", "b.warc"]),
        ("ingest --public -- mine -a.warc", "sources", ["-a.warc"]),
        ("ingest mine --public -- -a.warc", "sources", ["-a.warc"]),
        ("import_languages mine --public hosts.csv", "file", "hosts.csv"),
        ("import_statistics mine --public languages.csv", "file", "languages.csv"),
    ],
)
def test_a_commands_options_may_come_before_its_files(line, key, value):
    command, *words = line.split()
    parser = load_command_class("explorer", command).create_parser("crawl-atlas", command)
    options = vars(parser.parse_args(words))
    assert (options["name"], options["public"], options[key]) == ("mine", True, value)
    with pytest.raises(CommandError, match="unrecognized arguments: --private"):
        parser.parse_args(["--private", *words])

"""Nothing is published or changed by accident, or by staff who may not."""

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from explorer.admin.site import site
from explorer.web import babel_import
from ingest.errors import InputError
from ingest.kinds.files.request import FilesPlan
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.graph.scaling.requests import request_run
from studies.models import Build, ScalingRun
from tests.support.in_process import add_files, add_sources, build_of, import_pairs, ingest, work_on, write_files

pytestmark = pytest.mark.usefixtures("light_builds")

ADD = "/admin/ingest/dataset/add-files/"


@pytest.fixture
def form(name, crawl_files, configure, stand_in):
    configure(ATLAS_IMPORT_FOLDER=crawl_files[0].parent)
    return {"name": name, "local_files": [crawl_files[1].name]}


def standing(name):
    return [(dataset.public, dataset.shards.count()) for dataset in Dataset.objects.filter(name=name)]


def test_without_the_change_permission_no_route_changes_a_dataset(staff_who_may, form, name, crawl_files):
    client, dataset = staff_who_may("add", "view"), add_files(name, crawl_files[:1], public=False)
    assert "do not have the permission to change" in client.get(ADD, form).text
    assert client.post(ADD, form | {"public": "on"}).status_code == 403
    assert client.post(f"/admin/ingest/dataset/{dataset.pk}/control/", {"control": "publish"}).status_code == 403
    client.post(f"/admin/ingest/dataset/{dataset.pk}/change/", {"public": "on"})
    client.post("/admin/ingest/dataset/", {"action": "publish", "_selected_action": dataset.pk})
    removal = {"action": "remove", "_selected_action": dataset.shards.get().pk, "confirmed": "yes"}
    client.post("/admin/ingest/shard/", removal)
    assert standing(name) == [(False, 1)]
    assert client.post(ADD, form | {"name": f"{name}2"}).status_code == 302


def test_the_change_permission_extends_a_dataset_and_makes_none(staff_who_may, form, name, crawl_files):
    client = staff_who_may("change")
    assert (client.post(ADD, form).status_code, standing(name)) == (403, [])
    add_files(name, crawl_files[:1], public=False)
    assert (client.post(ADD, form).status_code, standing(name)) == (302, [(False, 2)])


def test_the_change_permission_alone_removes_a_file(staff_who_may, name, crawl_files):
    client, dataset = staff_who_may("change", models=["dataset"]), add_files(name, crawl_files[:2])
    removal = {"action": "remove", "_selected_action": dataset.shards.first().pk, "confirmed": "yes"}
    assert "Removed 1 file." in client.post("/admin/ingest/shard/", removal, follow=True).text
    assert standing(name) == [(True, 1)]


def test_a_dataset_that_appears_after_the_check_is_not_changed(staff_who_may, form, name, crawl_files, monkeypatch):
    def meanwhile(plan):
        monkeypatch.setattr(FilesPlan, "fetch", fetch)
        add_files(name, crawl_files[:1], public=False)
        return fetch(plan)

    fetch = FilesPlan.fetch
    monkeypatch.setattr(FilesPlan, "fetch", meanwhile)
    assert staff_who_may("add", "view").post(ADD, form | {"public": "on"}).status_code == 403
    assert standing(name) == [(False, 1)]


@pytest.mark.parametrize(
    ("was_public", "tick", "words", "is_public"),
    [
        (None, "", "a new dataset, which only staff will see", False),
        (None, "on", "a new dataset, which everyone will see", True),
        (False, "", "which stays private", False),
        (False, "on", "makes all of it public", True),
        (True, "on", "Everyone will see what is added", True),
    ],
)
def test_the_form_says_what_then_happens(staff, form, name, crawl_files, was_public, tick, words, is_public):
    if was_public is not None:
        add_files(name, crawl_files[:1], public=was_public)
        assert (words in staff.get(ADD, {"extend": name}).text) == (was_public or not tick)
    page = BeautifulSoup(staff.get(ADD, form | {"public": tick}).text, "html.parser")
    assert words in page.text
    assert ("only staff" in page.text, "tick Public" in page.text) == (not is_public, False)
    staff.post(ADD, form | {"public": tick, "standing": page.select_one("[name=standing]")["value"]})
    assert standing(name) == [(is_public, 1 if was_public is None else 2)]


def test_a_public_dataset_takes_a_file_in_the_admin_only_with_the_tick(staff, form, name, crawl_files):
    add_files(name, crawl_files[:1], public=True)
    page = BeautifulSoup(staff.get(ADD, {"extend": name}).text, "html.parser")
    assert ("To agree to that, tick Public." in page.text, page.select("[name=public][checked]")) == (True, [])
    assert "Public is not ticked" in staff.post(ADD, form | {"standing": "public"}).text
    assert standing(name) == [(True, 1)]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["ingest", "import_pairs", "import_languages"])
def test_a_command_adds_a_file_to_a_public_dataset_only_with_consent(name, crawl_files, tmp_path, monkeypatch, command):
    old, new, hosts = write_files(tmp_path, {"old.csv": b"de,en,1", "new.csv": b"de,en,2", "hosts.csv": b"a.com,de"})
    if command == "import_pairs":
        dataset = import_pairs(name, Source(str(old)), public=True, patience=1)
    else:
        dataset = ingest(name, crawl_files[:1])
    file = str({"ingest": crawl_files[1], "import_pairs": new, "import_languages": hosts}[command])
    module = "requesting" if command == "import_pairs" else f"commands.{command}"
    monkeypatch.setattr(f"explorer.management.{module}.finish_indexing", lambda one, *_: str(work_on(one)))
    with pytest.raises(InputError, match=f"{name} is public, so everyone would see what this adds.*add --public"):
        call_command(command, name, file)
    assert (work_on(dataset).shards.count(), build_of(name).version) == (int(command != "import_pairs"), 1)
    call_command(command, name, file, "--public")
    assert build_of(name).version == 2


def test_common_crawls_own_files_need_no_consent(name, crawl_files, stand_in):
    add_files(name, crawl_files[:1], public=True)
    (path,) = stand_in.publish({"a.warc.gz": crawl_files[1].read_bytes()})
    add_sources(name, [Source.named(f"{stand_in.url}/{path}")])
    assert standing(name) == [(True, 2)]


@pytest.mark.parametrize("is_dataset_public", [False, True])
def test_a_viewer_starts_no_study_of_what_is_private(staff_who_may, name, crawl_files, is_dataset_public):
    dataset = ingest(name, crawl_files[:1], public=is_dataset_public)
    dataset.builds.update(withheld=is_dataset_public)
    assert staff_who_may("view").post(f"/d/{name}/graph/?v=1", {"sizes": "1"}).status_code == 403
    assert not ScalingRun.objects.filter(build__dataset=dataset).exists()


@pytest.mark.slow
def test_no_list_in_the_admin_is_filtered_by_a_field_that_it_does_not_offer(staff, name, crawl_files):
    dataset = ingest(name, crawl_files[:1])
    assert staff.get(f"/admin/ingest/shard/?dataset__id__exact={dataset.pk}&state__exact=done").status_code == 200
    for model, listed in site._registry.items():
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        offered = [one[0] if isinstance(one, tuple) else one for one in listed.list_filter]
        hidden = [field for field in model._meta.get_fields() if field.name not in offered]
        lookups = [f"{field.name}{way}" for field in hidden for way in ("", "__isnull", "__contains")]
        lookups += [
            f"{name}__{way}" for name in offered if isinstance(name, str) for way in ("gt", "particulars__exact")
        ]
        assert {staff.get(url, {lookup: "1"}).status_code for lookup in lookups} == {400}, model
        for link in LexborHTMLParser(staff.get(url).text).css("#changelist-filter a"):
            assert staff.get(url + link.attributes["href"]).status_code == 200


def test_nothing_starts_if_the_form_had_said_something_else(staff, form, name, crawl_files):
    add_files(name, crawl_files[:1], public=True)
    page = staff.post(ADD, form | {"standing": "new"}).text
    assert ("Everyone will see" in page, 'name="standing" value="public"' in page) == (True, True)
    assert standing(name) == [(True, 1)]


@pytest.mark.parametrize(("verb", "exists"), [("add", True), ("change", False)])
def test_the_babel_button_needs_the_same_permissions(
    staff_who_may, name, tmp_path, stand_in, monkeypatch, verb, exists
):
    monkeypatch.setattr(babel_import, "NAME", name)
    monkeypatch.setattr(babel_import, "visible_builds", lambda _: Build.objects.filter(dataset__name=name))
    if exists:
        (file,) = write_files(tmp_path, {"mine.csv": b"de,en,1"})
        import_pairs(name, Source(str(file)), public=False, patience=1)
    client = staff_who_may(verb, "view")
    assert "Import Babel" not in client.get("/").text
    refusal = client.post("/import-babel")
    assert (refusal.status_code, "do not have the permission" in refusal.text) == (403, True)
    assert (standing(name), stand_in.requests) == ([(False, 0)] * exists, [])


@pytest.mark.parametrize(("verb", "status", "state"), [("view", 403, "queued"), ("change", 302, "cancelled")])
def test_cancelling_a_study_takes_the_permission_to_change_datasets(
    staff_who_may, name, crawl_files, verb, status, state
):
    study = request_run(build_of(ingest(name, crawl_files[:1])), {})
    client, url = staff_who_may(verb), f"/d/{name}/graph/{study.pk}/"
    assert ("Cancel the study" in client.get(url).text) == (verb == "change")
    assert client.post(f"{url}cancel").status_code == status
    study.refresh_from_db()
    assert study.state == state


@pytest.mark.parametrize(("verb", "status", "state"), [("view", 400, "cancelled"), ("change", 302, "queued")])
def test_so_does_starting_it_again(staff_who_may, name, crawl_files, verb, status, state):
    study = request_run(build_of(ingest(name, crawl_files[:1])), {})
    ScalingRun.objects.filter(pk=study.pk).cancel()
    client = staff_who_may(verb)
    assert ("Ask for it again" in client.get(f"/d/{name}/graph/{study.pk}/").text) == (verb == "change")
    assert client.post(f"/d/{name}/graph/").status_code == status
    study.refresh_from_db()
    assert study.state == state

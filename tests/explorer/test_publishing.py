"""Nothing is published or changed by accident, or by staff who may not."""

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import Permission, User

from explorer.admin.files_form import FilesForm
from explorer.web import babel_import
from ingest.imports.pairs import import_pairs
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.graph.scaling.requests import request_study
from studies.models import Study
from tests.support.in_process import add_files, index_of, ingest, write_files

ADD = "/admin/ingest/dataset/add-files/"


@pytest.fixture
def staff_who_may(visitor, name):
    def sign_in(*verbs, models=("dataset", "shard", "study", "directory")):
        user = User.objects.create(username=name, is_staff=True)
        codenames = [f"{verb}_{model}" for verb in verbs for model in models]
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        visitor.force_login(user)
        return visitor

    return sign_in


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
    def meanwhile(_):
        add_files(name, crawl_files[:1], public=False)
        return [Source(str(crawl_files[1]))]

    monkeypatch.setattr(FilesForm, "_chosen", meanwhile)
    assert staff_who_may("add", "view").post(ADD, form | {"public": "on"}).status_code == 403
    assert standing(name) == [(False, 1)]


@pytest.mark.parametrize(
    ("was_public", "tick", "words", "is_public"),
    [
        (None, "", "a new dataset, which only staff will see", False),
        (None, "on", "a new dataset, which everyone will see", True),
        (False, "", "which stays private", False),
        (False, "on", "makes all of it public", True),
        (True, "", "Everyone will see what is added", True),
    ],
)
def test_the_form_says_what_then_happens(staff, form, name, crawl_files, was_public, tick, words, is_public):
    if was_public is not None:
        add_files(name, crawl_files[:1], public=was_public)
        assert (words in staff.get(ADD, {"extend": name}).text) == (not tick)
    page = BeautifulSoup(staff.get(ADD, form | {"public": tick}).text, "html.parser")
    assert words in page.text
    assert ("only staff" in page.text, bool(page.select("#is-public[checked]"))) == (not is_public, bool(was_public))
    staff.post(ADD, form | {"public": tick, "standing": page.select_one("[name=standing]")["value"]})
    assert standing(name) == [(is_public, 1 if was_public is None else 2)]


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
    study = request_study(index_of(ingest(name, crawl_files[:1])), {})
    client, url = staff_who_may(verb), f"/d/{name}/graph/{study.pk}/"
    assert ("Cancel the study" in client.get(url).text) == (verb == "change")
    assert client.post(f"{url}cancel").status_code == status
    study.refresh_from_db()
    assert study.state == state


@pytest.mark.parametrize(("verb", "status", "state"), [("view", 400, "cancelled"), ("change", 302, "queued")])
def test_so_does_starting_it_again(staff_who_may, name, crawl_files, verb, status, state):
    study = request_study(index_of(ingest(name, crawl_files[:1])), {})
    Study.objects.filter(pk=study.pk).cancel()
    client = staff_who_may(verb)
    assert ("Ask for it again" in client.get(f"/d/{name}/graph/{study.pk}/").text) == (verb == "change")
    assert client.post(f"/d/{name}/graph/").status_code == status
    study.refresh_from_db()
    assert study.state == state

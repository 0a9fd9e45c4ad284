"""What the admin says when things go wrong, and to someone who is new."""

import io
from uuid import uuid4

import pytest
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.management import call_command

from explorer.sign_in import remember_port, sign_in_link
from ingest.errors import InputError
from ingest.models import Dataset, Shard
from ingest.tasks import read_shard
from tests.support.archives import gzipped, response
from tests.support.in_process import add_files, work_on, write_files
from tests.support.pages import text_of
from tests.support.stand_in import CRAWL

SAMPLE, FILES = "/admin/ingest/dataset/add-sample/", "/admin/ingest/dataset/add-files/"


def page_of(client, dataset):
    return client.get(f"/admin/ingest/dataset/{dataset.pk}/change/")


def test_what_was_cancelled_failed_or_deleted_is_not_finished(staff, name, crawl_files, tmp_path):
    dataset = add_files(name, crawl_files)
    read_shard(dataset.shards.first().pk)
    dataset.cancel()
    dataset.builds.create(revision=dataset.revision, provisional=True, state="cancelled")
    dataset.builds.create(revision=Dataset.objects.get(pk=dataset.pk).revision, provisional=True, state="failed")
    dataset.builds.create(revision=Dataset.objects.get(pk=dataset.pk).revision, state="failed")
    page = page_of(staff, dataset)
    assert text_of(page, ".atlas-summary") == "Cancelled: of 4 files, 3 cancelled."
    assert '<progress value="1" max="4"' in page.text
    dataset.builds.filter(provisional=False).delete()
    assert "Index of figures provisional, failed." in text_of(page_of(staff, dataset), "#progress")

    failed = work_on(add_files(f"{name}-2", write_files(tmp_path / "jan", {"crawl.warc": b"no archive"})))
    assert text_of(page_of(staff, failed), ".atlas-summary") == "Failed: of 1 file, 1 failed."
    assert f"It is in {tmp_path / 'jan'}." in page_of(staff, failed).text
    Dataset.objects.get(pk=failed.pk).delete()
    assert "This dataset was deleted" in text_of(page_of(staff, failed), "#problem")


def test_a_damaged_download_is_read_again_and_the_list_says_what_it_did(staff, name, stand_in):
    whole = gzipped(response("<p>", f"http://a.com/{number}") for number in range(3))
    stand_in.publish({"a.warc.gz": whole[:-30]})
    staff.post(SAMPLE, {"name": name, "crawl": CRAWL, "kind": "warc", "file_count": 1})
    dataset = work_on(Dataset.objects.get(name=name), [Shard])
    assert 'value="retry_damaged"' in page_of(staff, dataset).text
    stand_in.publish({"a.warc.gz": whole})
    action = {"action": "retry_damaged", "_selected_action": dataset.pk}
    assert f"Queued any damaged files of {name}." in staff.post("/admin/ingest/dataset/", action, follow=True).text
    assert list(work_on(dataset, [Shard]).shards.values_list("state", "pages")) == [("done", 3)]


def test_reading_more_files_prices_only_the_new_ones(staff, name, stand_in):
    stand_in.publish({f"{number}.wat.gz": b"" for number in range(30)}, "wat")
    form = {"name": name, "crawl": CRAWL, "kind": "wat", "file_count": 10}
    staff.post(SAMPLE, form)
    estimate = text_of(staff.get(f"{SAMPLE}?extend={name}"), "#estimate")
    assert f"{name} has 10 files. 20 of the 30 files of {CRAWL}, 10 of them new" in estimate
    assert "330,000 more pages" in estimate
    assert "nothing will be downloaded" in text_of(staff.get(SAMPLE, form | {"file_count": 4}), "#estimate")


def test_a_large_import_folder_is_taken_whole_or_ticked(staff, name, tmp_path, configure):
    configure(ATLAS_IMPORT_FOLDER=tmp_path)
    files = write_files(tmp_path, {f"{number}.warc": response("") for number in range(1100)})
    assert f"That is 1,100 archives in {tmp_path}." in staff.get(FILES).text
    for ending, choice in {
        "-all": {"all_local_files": "on"},
        "-ticked": {"local_files": [f.name for f in files]},
    }.items():
        assert staff.post(FILES, {"name": name + ending, "detector": "cld2", **choice}).status_code == 302
        assert Dataset.objects.get(name=name + ending).shards.count() == 1100


def test_a_colleague_is_told_what_they_lack_and_a_ready_group_gives_it(visitor):
    visitor.force_login(colleague := User.objects.create(username=uuid4().hex, is_staff=True))
    assert "can add it to a group" in visitor.get(SAMPLE).text
    for group, statuses in {"Viewers": [200, 403, 403], "Operators": [200, 200, 403]}.items():
        colleague.groups.set([Group.objects.get(name=group)])
        assert [
            visitor.get(url).status_code for url in ("/admin/ingest/dataset/", SAMPLE, "/admin/auth/user/")
        ] == statuses


def test_someone_who_came_by_a_link_can_set_a_password_once(visitor):
    assert "crawl-atlas sign_in" in visitor.get("/admin/login/").text
    (user := User(username=uuid4().hex, is_staff=True)).set_unusable_password()
    user.save()
    visitor.force_login(user)
    assert "Set a password" in visitor.get("/admin/").text
    for password in ("a long first password", "a long second password"):
        visitor.post("/admin/first-password/", {"new_password1": password, "new_password2": password})
    user.refresh_from_db()
    assert (user.check_password("a long first password"), "Set a password" in visitor.get("/admin/").text) == (
        True,
        False,
    )


def test_the_link_has_the_sites_port_and_is_refused_for_a_deactivated_account():
    remember_port(8123)
    call_command("sign_in", stdout=(printed := io.StringIO()))
    (settings.ATLAS_HOME / "port").unlink()
    assert printed.getvalue().startswith("http://127.0.0.1:8123/sign-in/")
    User.objects.filter(username="admin").update(is_active=False)
    try:
        with pytest.raises(InputError, match="is deactivated"):
            sign_in_link("")
    finally:
        User.objects.filter(username="admin").update(is_active=True)

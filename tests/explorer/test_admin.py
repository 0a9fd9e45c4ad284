from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingest import storage
from ingest.models import Dataset, Directory, Shard
from tests.support.archives import response
from tests.support.in_process import add_files, ingest, keyed, rows, work_on, write_files
from tests.support.stand_in import CRAWL

pytestmark = pytest.mark.usefixtures("light_builds")

SAMPLE, FILES = "/admin/ingest/dataset/add-sample/", "/admin/ingest/dataset/add-files/"


def test_the_form_shows_the_cost_and_the_gaps_before_it_starts(staff, stand_in, name):
    stand_in.publish(dict.fromkeys("abcde", b""), "wat")
    form = {"name": name, "crawl": CRAWL, "kind": "wat", "file_count": 2, "seed": 3}
    preview = staff.get(SAMPLE, form).text
    assert all(words in preview for words in ("2 of the 5 files", "66,000 pages", "which lack: scripts that"))
    assert not Dataset.objects.filter(name=name).exists()
    assert "choose from 1 to 5" in staff.post(SAMPLE, form | {"file_count": 6}).text
    assert staff.post(SAMPLE, form).status_code == 302
    assert Dataset.objects.get(name=name, seed=3, public=False).shards.count() == 2


def test_only_the_import_folder_is_offered(staff, name, crawl_files, configure, tmp_path):
    configure(ATLAS_IMPORT_FOLDER=crawl_files[0].parent)
    (outside := tmp_path / "outside.warc").write_bytes(b"")
    (crawl_files[0].parent / "link.warc").symlink_to(outside)
    page = staff.get(FILES).text
    assert ("part-00.warc.gz" in page, "link.warc" in page) == (True, False)
    for path in (outside, "../outside.warc", "link.warc", "http://127.0.0.1:9/a.warc"):
        assert "Select a valid choice" in staff.post(FILES, {"name": name, "local_files": [path]}).text
    staff.post(FILES, {"name": name, "local_files": ["part-00.warc.gz"]})
    assert keyed(work_on(Dataset.objects.get(name=name)), "shards", "source", "pages") == {"part-00.warc.gz": 20}


def test_without_the_list_of_crawls_an_id_can_be_typed(staff, stand_in, name):
    del stand_in.files["collinfo.json"]
    stand_in.publish(dict.fromkeys("ab", b""), "wat")
    page = BeautifulSoup(staff.get(SAMPLE).text, "html.parser")
    assert page.select_one("details[open] input[type=text][name=crawl]").get("value") is None
    assert ("Are you offline?" in page.text, "works without" in page.text) == (True, True)
    assert staff.post(SAMPLE, {"name": name, "crawl": CRAWL.lower(), "kind": "wat", "file_count": 1}).status_code == 302
    assert Dataset.objects.get(name=name).crawl == CRAWL


def test_a_file_that_has_grown_is_read_again_and_staff_are_told(staff, name, tmp_path, configure):
    configure(ATLAS_IMPORT_FOLDER=tmp_path)
    for pages, note in ((5, ""), (14, "now read again: a.warc"), (None, "not read again: 1 file")):
        if pages:
            write_files(tmp_path, {"a.warc": response("") * pages})
        assert note in staff.post(FILES, {"name": name, "local_files": ["a.warc"]}, follow=True).text
        assert work_on(Dataset.objects.get(name=name), [Shard]).shards.get().pages == (pages or 14)


@pytest.mark.slow
@pytest.mark.parametrize("across_pages", ["0", "1"])
def test_staff_remove_a_file_that_was_read_after_confirming(staff, name, crawl_files, across_pages):
    dataset = ingest(name, crawl_files[:2])
    shards = f"/admin/ingest/shard/?dataset__id__exact={dataset.pk}&q=part-00"
    chosen = {"_selected_action": dataset.shards.get(source="part-00.warc.gz").pk, "select_across": across_pages}
    question = BeautifulSoup(staff.post(shards, {"action": "remove", "index": 0} | chosen).text, "html.parser")
    assert ("part-00.warc.gz" in question.text, dataset.shards.count()) == (True, 2)
    staff.post(shards, {field["name"]: field["value"] for field in question.select("#content form [name]")})
    assert keyed(work_on(dataset), "shards", "source", "pages") == {"part-01.warc.gz": 20}
    assert (len(rows(name, "pages")), len(rows(name, "pages", v=1))) == (20, 40)


def test_the_buttons_pause_resume_cancel_and_retry(staff, name, crawl_files):
    dataset = add_files(name, crawl_files)
    base = f"/admin/ingest/dataset/{dataset.pk}"

    def press(control):
        assert f'value="{control}"' in staff.get(f"{base}/change/").text
        staff.post(f"{base}/control/", {"control": control})

    assert "No worker is running" in staff.get(f"{base}/change/").text
    press("pause")
    assert work_on(dataset).shards.filter(state="queued").count() == 4
    press("resume")
    press("cancel")
    assert work_on(dataset).shards.filter(state="cancelled").count() == 4
    press("retry_failed")
    assert work_on(dataset).shards.filter(state="done").count() == 4
    assert "Open the result" in staff.get(f"{base}/change/").text


@pytest.mark.parametrize("in_bulk", [False, True])
def test_deleting_frees_the_files(staff, name, crawl_files, in_bulk):
    dataset = ingest(name, crawl_files[:1])
    folder = Path(storage.address(dataset.folder))
    assert folder.exists()
    bulk = {"action": "delete_selected", "_selected_action": dataset.pk}
    staff.post("/admin/ingest/dataset/" + ("" if in_bulk else f"{dataset.pk}/delete/"), {"post": "yes"} | bulk)
    assert (Dataset.objects.filter(name=name).exists(), folder.exists()) == (False, False)


@pytest.mark.slow
def test_pages_about_a_whole_crawl_stay_small_and_make_few_queries(staff, stand_in, name):
    stand_in.publish({f"{number}.warc.wat.gz": b"" for number in range(100_000)}, "wat")
    staff.post(SAMPLE, {"name": name, "crawl": CRAWL, "kind": "wat", "all_files": "on"})
    dataset = Dataset.objects.get(name=name)
    assert dataset.shards.count() == 100_000
    for path in (
        f"dataset/{dataset.pk}/change/",
        f"dataset/{dataset.pk}/delete/",
        f"dataset/?q={name}",
        f"shard/?dataset__id__exact={dataset.pk}",
    ):
        with CaptureQueriesContext(connection) as queries:
            page = staff.get(f"/admin/ingest/{path}")
        assert (page.status_code, len(queries) < 25, len(page.content) < 200_000) == (200, True, True), path


@pytest.mark.parametrize(
    "path",
    ["", "ingest/dataset/", "ingest/shard/", "ingest/directory/", "studies/build/", "studies/study/", "auth/user/"],
)
def test_each_list_opens(staff, demo, path):
    assert staff.get(f"/admin/{path}").status_code == 200


def test_a_directory_in_use_is_kept_and_the_list_says_so(staff, name, crawl_files):
    used, unused = (Directory.objects.create(source=f"{name}-{number}.csv") for number in range(2))
    add_files(name, crawl_files[:1]).update(directory=used)
    action = {"action": "delete_unused", "_selected_action": [used.pk, unused.pk]}
    assert "Deleted 1 directory. Kept 1 that" in staff.post("/admin/ingest/directory/", action, follow=True).text
    assert list(Directory.objects.filter(source__startswith=name)) == [used]

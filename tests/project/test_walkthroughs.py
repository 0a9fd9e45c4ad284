"""The diffs in the architecture page, applied to a copy of the source, do what the page says."""

import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command, load_command_class
from django.test import Client

from explorer.exports.package import write_package
from ingest.models import Dataset
from studies.builds.errors import NotInDataError
from studies.builds.needs import page_fact
from studies.versions.changes import reread
from tests.support.archives import response, wat_records
from tests.support.in_process import body_of, build_of, ingest, keyed, work_on, write_files
from tests.support.pages import text_of

ROOT = Path(__file__).parents[2]
TITLES = {"http://a.com/": "One", "https://a.com/2": "Two", "https://b.com/": None, "https://b.com/4": "Four"}


def apply_diff(diff, folder):
    """Gives the files that it changed. The old lines of a hunk must stand exactly once in their file."""
    _, *parts = re.split(r"^\+\+\+ (.*)\n", diff, flags=re.MULTILINE)
    for name, hunks in zip(parts[::2], parts[1::2], strict=True):
        file = folder / name
        text = file.read_text(encoding="utf-8") if file.exists() else ""
        for hunk in hunks.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] in (" ", sign)) for sign in "-+")
            assert text.count(old) == 1, f"docs/architecture.md no longer fits {name}:\n{old}"
            text = text.replace(old, new)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    return parts[::2]


def digest_of_version_1(name):
    client = Client(SERVER_NAME="localhost")
    answers = [client.get(f"/d/{name}/{file}?v=1") for file in ("pages.csv", "pages.json")]
    assert [answer.status_code for answer in answers] == [200, 200]
    write_package(build_of(name, 1), package := io.BytesIO())
    return hashlib.sha256(b"".join([*map(body_of, answers), package.getvalue()])).hexdigest()


@pytest.mark.slow
def test_a_newcomer_adds_a_kind_a_study_and_a_fact(name, tmp_path):
    for package in ("ingest", "studies"):
        shutil.copytree(ROOT / package, tmp_path / package)
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    diffs = re.findall(r"^```diff\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert [len(apply_diff(diff, tmp_path)) for diff in diffs] == [3, 6, 4]

    records = [response(f"<title>{title}</title>" if title else "<p>", url) for url, title in TITLES.items()]
    files = {"old.warc": b"".join(records[:3]), "new.warc": records[3], "one.wat": b"".join(wat_records())}
    ingest(name, write_files(tmp_path, files)[:1], "cld2")

    digest = digest_of_version_1(name)
    check = f"from tests.project.test_walkthroughs import check_changed_program as check; check({name!r}, {digest!r})"
    changed = subprocess.run(
        [sys.executable, "-m", "django", "shell", "--command", check],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert changed.returncode == 0, changed.stderr


def check_changed_program(name, digest):
    """Runs in the copy, on the home in which today's program made version 1."""
    client = Client(SERVER_NAME="localhost")

    def says(path, dataset=name):
        return text_of(client.get(f"/d/{dataset}/{path}")).lower()

    def has_titles(dataset):
        columns = client.get(f"/d/{dataset}/pages.json").json()["columns"]
        return {column["name"]: column["in_this_data"] for column in columns}["title"]

    # Old and new page tables together.
    ingest(name, [Path("new.warc").resolve()], "cld2")
    schemes = keyed(name, "page-schemes", "scheme", "pages domains page_share")
    assert schemes == {"https": (3, 2, 75), "http": (1, 1, 25)}
    assert "How pages were fetched." in client.get(f"/d/{name}/tables/page-schemes/").text
    assert "https: 2 (100.0%)" in client.get(f"/d/{name}/top-page-schemes/?by=domains").text
    assert f'href="/d/{name}/schemes/"' in client.get(f"/d/{name}/").text
    assert "https 3 2 75.0%" in says("schemes/")
    assert not has_titles(name)
    assert keyed(name, "pages", "url", "title") == dict.fromkeys(TITLES)
    assert "title: not in this data" in says("tables/pages/")
    with pytest.raises(NotInDataError, match="crawl-atlas reread"):
        build_of(name).require(page_fact("title"))

    dataset = Dataset.objects.get(name=name)
    assert reread(dataset) == 1
    work_on(dataset)
    assert has_titles(name)
    assert keyed(name, "pages", "url", "title") == TITLES

    assert digest_of_version_1(name) == digest
    assert "title: not in this version" in says("tables/pages/?v=1")
    assert all("not in this version" in says(f"{page}/?v=1") for page in ("top-page-schemes", "schemes"))

    check_made_up_kind(f"{name}-year")

    wat = ingest(f"{name}-wat", [Path("one.wat").resolve()], "cld2")
    assert not has_titles(wat)
    assert "title: not in this data" in says("tables/pages/", wat)
    with pytest.raises(NotInDataError, match=r"has no title\.$"):
        build_of(wat).require(page_fact("title"))


def check_made_up_kind(name):
    staff, form = Client(SERVER_NAME="localhost"), "/admin/ingest/dataset/add-made-up/"
    staff.force_login(User.objects.create(username=name, is_staff=True, is_superuser=True))
    assert "--year {2015,2020}" in load_command_class("explorer", "ingest").create_parser("", "ingest").format_help()
    assert f'href="{form}"' in staff.get("/admin/ingest/dataset/add/").text
    assert "16 files will be read" in text_of(staff.get(form))
    assert staff.post(form, {"name": name, "year": "2015"}).status_code == 302

    dataset = Dataset.objects.get(name=name)
    dataset.shards.exclude(pk=dataset.shards.first().pk).delete()  # one is enough
    assert build_of(work_on(dataset)).manifest.provenance.date.startswith("2015-")
    with patch("explorer.management.requesting.finish_indexing", return_value=""):  # which would wait for workers
        call_command("ingest", f"{name}-typed", "--year", "2020")
    assert Dataset.objects.get(name=f"{name}-typed").shards.count() == 16

"""Opening a pack in the admin."""

import errno
import io

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile

from ingest.models import Dataset
from tests.support.in_process import (
    write_files,
)
from tests.support.packs import (
    installation_state,
)
from tests.support.pages import text_of

FORM = "/admin/ingest/dataset/add-pack/"


def test_a_disk_that_fills_gets_a_sentence_in_the_admin(pack, staff, name, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("studies.versions.unpacking.write_manifest", fill)
    before, upload = installation_state(), SimpleUploadedFile("a.atlas", pack)
    assert "a.atlas was not opened, since the disk is full" in staff.post(FORM, {"upload": upload, "name": name}).text
    assert installation_state() == before


def test_the_admin_opens_an_upload_an_address_or_a_file_of_the_import_folder(
    pack, staff, stand_in, configure, name, tmp_path
):
    configure(ATLAS_IMPORT_FOLDER=write_files(tmp_path / "import", {"a.atlas": pack})[0].parent)
    stand_in.files["a.atlas"], upload = pack, io.BytesIO(pack)
    upload.name, address = "a.atlas", f"{stand_in.url}/a.atlas"
    assert "a.atlas will be checked" in staff.get(FORM, {"location": address}).text
    assert stand_in.requests == []
    form = text_of(staff.get(FORM, {"name": "packed"}), "form.atlas-start")
    assert ("This makes a new dataset" in form, "More" in form) == (True, False)
    for way, value in {"upload": upload, "location": address, "local_file": "a.atlas"}.items():
        answer = staff.post(FORM, {way: value, "name": f"{name}-{way}"}, follow=True)
        assert "Finished. Open the result" in text_of(answer, "#progress"), way
    assert "Reindex" in answer.text


@pytest.mark.parametrize(
    ("values", "sentence"),
    [
        ({}, "Give one pack"),
        ({"location": "FILE"}, "An address starts with https://"),
        ({"location": "s3://bucket/a.atlas"}, "An address starts with https://"),
        ({"local_file": "../a.atlas"}, "Select a valid choice"),
        ({"local_file": "a.atlas", "location": "https://example.org/"}, "Give one pack"),
        ({"local_file": "a.atlas", "name": ""}, "There is a dataset named packed already"),
        ({"local_file": "cut.atlas"}, "cut.atlas cannot be opened: it is cut short"),
    ],
)
def test_the_admin_says_why_it_opens_nothing(pack, staff, configure, name, tmp_path, values, sentence):
    configure(
        ATLAS_IMPORT_FOLDER=write_files(tmp_path / "import", {"a.atlas": pack, "cut.atlas": pack[:999]})[0].parent
    )
    (outside := tmp_path / "a.atlas").write_bytes(pack)
    before, given = installation_state(), {key: value.replace("FILE", str(outside)) for key, value in values.items()}
    assert sentence in text_of(staff.post(FORM, {"name": name} | given), "form.atlas-start")
    assert installation_state() == before


def test_staff_who_may_only_change_datasets_open_none(pack, visitor, configure, name, tmp_path):
    configure(ATLAS_IMPORT_FOLDER=write_files(tmp_path, {"a.atlas": pack})[0].parent)
    user = User.objects.create(username=name, is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="change_dataset"))
    visitor.force_login(user)
    assert visitor.post(FORM, {"local_file": "a.atlas", "name": name}).status_code == 403
    assert not Dataset.objects.filter(name=name).exists()

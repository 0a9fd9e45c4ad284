"""Writing a pack and opening one, by command, by URL and in the admin."""

import errno
import io
import shlex
import time

import boto3
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.conf import settings
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from explorer import demo
from ingest import storage
from ingest.errors import InputError
from ingest.kinds.pack.request import PackRequest
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.builds.manifest import read_manifest
from studies.graph.scaling.requests import request_run
from studies.packs.reader import open_pack
from studies.versions.changes import asking_for, reindex, remove_shards, submit
from studies.versions.publishing import publish
from studies.versions.unpacking import Unpacking
from tests.support.archives import response, revisit, sha1
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    body_of,
    build_of,
    cut,
    export,
    ingest,
    rows,
    run_study,
    work_on,
    write_files,
)
from tests.support.installation import Installation
from tests.support.packs import all_text, installation_state, open_as, pack_of, sealed, unzipped, with_json, with_table
from tests.support.pages import text_of

FORM = "/admin/ingest/dataset/add-pack/"


def command(*arguments):
    call_command(*map(str, arguments), stdout=(said := io.StringIO()), stderr=said)
    return said.getvalue()


def test_a_pack_is_written_and_opened_by_command(packed, visitor, name, tmp_path):
    assert command("pack", f"{packed}@1", tmp_path).startswith(f"Packed version 1 of {packed} with 1 study: ")
    (file,) = tmp_path.iterdir()
    assert file.name == f"{packed}.atlas"
    with pytest.raises(InputError, match=f"There is a dataset named {packed} already.* --as"):
        command("open", file)
    said = command("open", file, "--as", name)
    assert f"Its study is number {build_of(name).finished_runs()[0].number}." in said
    assert (visitor.get(f"/d/{name}/").status_code, export(name, "scaling")) == (404, export(packed, "scaling"))
    assert f"{name} holds this pack already." in command("open", file, "--as", name, "--public")
    assert "This data came from a pack" in text_of(visitor.get(f"/d/{name}/graph/"))
    assert (build_of(name).version, len(build_of(name).finished_runs())) == (1, 1)
    for refused in (["reindex", name], ["slice", f"{name}-de", name, "--language", "de"], ["page_tables", name]):
        with pytest.raises(InputError, match=r"came from a pack without its pages\. Its maker can add them"):
            command(*refused)
    with pytest.raises(InputError, match="holds a pack"):
        command("ingest", name, file)


def test_to_open_a_pack_again_makes_no_version_with_other_lists(pack, configure, name, tmp_path):
    open_as(name, pack, tmp_path)
    configure(ATLAS_PLATFORM_LIST=write_files(tmp_path, {"platforms.txt": b"site1.com\n"})[0])
    assert work_on(open_as(name, pack, tmp_path)).builds.count() == 1


@pytest.mark.parametrize("loss", ["withdrawn", "links.parquet", "manifest.json"])
def test_a_dataset_that_has_lost_its_version_is_not_said_to_hold_the_pack(packed, name, tmp_path, loss):
    build = build_of(open_as(name, data := pack_of(packed), tmp_path))
    if loss == "withdrawn":
        command("withdraw", name, 1)
    else:
        storage.remove(f"{build.folder}/{loss}")
        read_manifest.cache_clear()
        with pytest.raises(InputError, match="or delete the dataset and open its pack again"):
            build_of(name).check_files()
    with pytest.raises(InputError, match=r"was withdrawn or has lost files\. Delete the dataset"):
        open_as(name, data, tmp_path)


def test_a_pack_that_is_opened_twice_at_once_makes_one_dataset(pack, name, tmp_path, monkeypatch):
    store, said, folders = Unpacking.store, [], installation_state()[2]

    def store_and_be_overtaken(unpacking):
        monkeypatch.undo()
        store(unpacking)
        open_as(name, pack, tmp_path)

    (file,) = write_files(tmp_path, {"a.atlas": pack})
    monkeypatch.setattr(Unpacking, "store", store_and_be_overtaken)
    dataset = submit(PackRequest(location=str(file)), asking_for(name, notify=said.append))
    assert (said, installation_state()[2] - folders) == ([f"{name} holds this pack already."], {str(dataset.key)})


def test_what_a_killed_opening_left_goes_after_a_day(pack, name, tmp_path, monkeypatch):
    before = installation_state()[2]
    with monkeypatch.context() as killed:
        killed.setattr("ingest.kinds.pack.arriving._clear_up", lambda *_: None)
        whole = open_as(name, pack, tmp_path)
        with pytest.raises(InputError):
            open_as(f"{name}-half", sealed(unzipped(pack) | {"links.parquet": b""}), tmp_path)
    open_as(name, pack, tmp_path)
    assert len(installation_state()[2] - before) == 2  # it might still be at work
    later = time.time() + 25 * 3600
    monkeypatch.setattr("time.time", lambda: later)
    open_as(name, pack, tmp_path)
    assert (installation_state()[2] - before, storage.names_in("arriving")) == ({str(whole.key)}, [])


def test_a_disk_that_fills_gets_a_sentence_in_the_admin(pack, staff, name, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("studies.versions.unpacking.write_manifest", fill)
    before, upload = installation_state(), SimpleUploadedFile("a.atlas", pack)
    assert "a.atlas was not opened, since the disk is full" in staff.post(FORM, {"upload": upload, "name": name}).text
    assert installation_state() == before


@pytest.mark.slow
def test_files_that_were_not_read_stay_unread_and_out_of_the_command(staff, name, tmp_path):
    html, date = "<p>Hello</p>", "2024-03-01T00:00:00Z"
    pages = response(html, "https://a.org/", date=date, digest=sha1(html)) + revisit("https://a.org/", date, sha1(html))
    ingest(name, write_files(tmp_path, {"it's.warc": pages, "junk.warc": b"junk"}), "cld2")
    (dataset := add_files(name, write_files(tmp_path, {"later.warc": response(html)}), "cld2")).pause()
    reindex(dataset)
    data = pack_of(work_on(dataset).name, pages=True)
    script, _, remarks = unzipped(data)["README.txt"].decode().partition("AGAIN\n\n")[2].partition("\n\n")
    assert shlex.split(script.splitlines()[-1])[1:] == ["ingest", f"{name}-again", "it's.warc", "--detector", "cld2"]
    assert "was not read, and these figures lack it" in " ".join(remarks.split())

    copy = open_as(f"{name}-copy", data, tmp_path)
    page = text_of(staff.get(f"/admin/ingest/dataset/{copy.pk}/change/"), "#content")
    assert ("Pages 2 " in page, "Retry" in page, "0 bytes" in page.replace("\xa0", " ")) == (True, False, False)
    answer = staff.post(f"/admin/ingest/dataset/{copy.pk}/control/", {"control": "retry_failed"}, follow=True)
    assert ("came from a pack, so its files" in answer.text, copy.shards.active().exists()) == (True, False)

    ingest(f"{name}-2", [*write_files(tmp_path / "b", {"it's.warc": response(html)}), tmp_path / "it's.warc"], "cld2")
    assert f"ingest {name}-2-again FOLDER " in all_text(pack_of(f"{name}-2"))


def test_no_advice_is_given_that_its_dataset_would_refuse(packed, name, tmp_path):
    for pages in (False, True):
        files = unzipped(pack_of(packed, pages=pages))
        files = with_json(files, "manifest.json", lambda manifest: manifest["products"].pop("links"))
        files = with_json(files, "manifest.json", lambda manifest: manifest["provenance"].update(lists={}))
        copy = open_as(f"{name}-{pages}", sealed(files), tmp_path)
        for table in ("links", "advisories"):
            with pytest.raises(InputError, match="`crawl-atlas reindex" if pages else "only its maker can change"):
                rows(copy, table)
    with pytest.raises(InputError, match="came from a pack"):  # and not "add --public"
        command("import_languages", copy.name, tmp_path / "given.atlas")


@pytest.mark.parametrize(
    ("member", "change", "sentence"),
    [
        ("manifest.json", lambda one: one["products"]["links"].update(version=0), "version 0, which no release has"),
        ("recipe.json", lambda one: one["shards"][0]["page_table"].update(version=0), "which no release has"),
        ("recipe.json", lambda one: one["shards"][0].update(state="odd"), "says of its files is not valid"),
        ("recipe.json", lambda one: one["shards"][0].update(state="failed"), "says of its files is not valid"),
        ("recipe.json", lambda one: one["lists"]["owner_list"]["files"][0].update(name="\x1b[2J"), "is not text"),
    ],
)
def test_what_no_release_writes_is_refused(pack, name, tmp_path, member, change, sentence):
    with pytest.raises(InputError, match=sentence):
        open_as(name, sealed(with_json(unzipped(pack), member, change)), tmp_path)


def test_to_pack_a_strangers_odd_values_again_gives_a_sentence(pack, name, tmp_path):
    files = with_table(unzipped(pack), "shards.parquet", lambda one: one.set_column(1, "shard", pa.repeat(9, len(one))))
    open_as(name, sealed(files), tmp_path)
    with pytest.raises(InputError, match="may hold values that Crawl Atlas did not write"):
        command("pack", name, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["given.atlas"]


def test_a_table_that_cannot_be_read_leaves_the_home_page_standing(pack, visitor, name, tmp_path):
    pairs = (files := unzipped(pack))["language_pairs.parquet"]
    copy = open_as(name, sealed(files | {"language_pairs.parquet": pairs[:4] + bytes(400) + pairs[404:]}), tmp_path)
    assert [visitor.get(url).status_code for url in ("/", f"/d/{name}/")] == [200, 503]
    copy.delete()


def test_a_pack_of_the_demo_is_not_taken_for_the_demo(pack, name, tmp_path, monkeypatch):
    files = with_json(unzipped(pack), "manifest.json", lambda manifest: manifest["provenance"].update(synthetic=True))
    copy = open_as(name, sealed(files), tmp_path)
    monkeypatch.setattr(demo, "NAME", name)
    demo.complete_demo()
    assert [*Dataset.objects.filter(name__startswith=name)] == [copy]


def test_packing_says_what_is_wrong_and_overwrites_only_a_pack(packed, pack, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for arguments, sentence in [
        ((packed, notes), "notes.txt exists, and is no pack"),
        ((packed, tmp_path / "none" / "a.atlas"), "cannot be written: No such file"),
        ((f"{packed}@9", tmp_path), "has no version 9"),
        ((f"{packed}@x", tmp_path), "neither NAME nor NAME@VERSION"),
        (("nothing", tmp_path), "There is no dataset named nothing"),
    ]:
        with pytest.raises(InputError, match=sentence):
            command("pack", *arguments)
    assert ([*tmp_path.iterdir()], notes.read_text()) == ([notes], "mine")
    (earlier := tmp_path / "earlier.zip").write_bytes(pack)
    command("pack", packed, earlier)
    assert earlier.read_bytes() == pack_of(packed)


@pytest.mark.parametrize("fixture", ["empty", "demo"])
@pytest.mark.slow
def test_a_dataset_with_no_page_and_the_demo_stay_what_they_are(request, visitor, name, tmp_path, fixture):
    original = request.getfixturevalue(fixture)
    assert open_as(name, pack_of(original), tmp_path).synthetic == (fixture == "demo")
    assert export(name, "scaling") == export(original, "scaling")


def test_a_build_that_was_counted_in_groups_is_packed_whole(known, name, tmp_path):
    for original in known[1:]:
        assert len(build_of(original).manifest.products["loads"].files) > 1 or original.endswith("-3")  # of one group
        copy = open_as(f"{name}-{original}", pack_of(original), tmp_path)
        assert export(copy.name, "site-scripts") == export(original, "site-scripts")


@pytest.mark.slow
def test_a_fleet_on_postgresql_and_s3_opens_a_pack_and_writes_it_again(
    pack, packed, new_postgres_database, s3_environment, tmp_path
):
    keys = {name.lower(): s3_environment[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
    s3 = boto3.client("s3", "us-east-1", endpoint_url=s3_environment["AWS_ENDPOINT_URL"], **keys)
    s3.create_bucket(Bucket="atlas")
    variables = {"ATLAS_DATABASE_URL": new_postgres_database(), "ATLAS_STORAGE_URL": "s3://atlas/store"}
    files = unzipped(pack)
    write_files(tmp_path, {"a.atlas": pack})
    too_long = with_json(files, "recipe.json", lambda recipe: recipe["shards"][0].update(state="x" * 99))
    write_files(tmp_path, {"odd.atlas": sealed(too_long)})
    with Installation(tmp_path / "home", **s3_environment, **variables) as fleet:
        assert fleet.run("open", "odd.atlas").stderr.startswith(b"odd.atlas cannot be opened: ")
        fleet.ok("open", "a.atlas")
        assert fleet.ok("export", packed, "scaling") == export(packed, "scaling")
        fleet.ok("pack", packed, "b.atlas", "--pages")
        assert len(fleet.sql("SELECT * FROM ingest_dataset")) == 1
    again = unzipped((tmp_path / "b.atlas").read_bytes())
    tables = [name for name in files if name.endswith(".parquet") and not name.startswith("studies/")]
    assert [again[name] for name in tables] == [files[name] for name in tables]


@pytest.mark.slow
def test_a_version_keeps_its_number_unless_that_has_meant_other_figures(name, crawl_files, tmp_path):
    reindex(dataset := ingest(name, crawl_files[:1]))
    data = pack_of(work_on(dataset))
    copy = open_as(f"{name}-copy", data, tmp_path)
    assert build_of(copy).version == 2
    copy.delete()
    assert build_of(open_as(f"{name}-copy", data, tmp_path)).version == 3


@pytest.mark.slow
def test_it_has_the_finished_studies_and_opens_on_the_same_one(visitor, name, crawl_files, tmp_path):
    ingest(name, crawl_files[:2])
    before = body_of(visitor.get(f"/d/{name}/dataset.atlas"))
    for seed in (1, 2, 1):  # asked for again, the first leads
        run_study(name, seed=seed, sizes=1)
    request_run(build_of(name), {"seed": "3"})
    data = body_of(visitor.get(f"/d/{name}/dataset.atlas"))
    assert (unzipped(data), "studies/" in all_text(before)) == (unzipped(pack_of(name)), False)

    copy = build_of(open_as(f"{name}-copy", data, tmp_path))
    assert [run.seed for run in copy.row.runs.order_by("pk")] == [2, 1]
    assert export(copy.name, "scaling") == export(name, "scaling")
    assert request_run(copy, {"seed": "2", "sizes": "1"}).state == "done"
    in_place = open_pack(tmp_path / "given.atlas")
    assert in_place.find_run(None).number == build_of(name).find_run(None).number


@pytest.mark.slow
def test_a_slice_tells_nothing_of_its_private_parent_and_no_pack_has_a_secret(visitor, name, tmp_path):
    pages = [response("<a href='https://linked.org/'>a</a>", f"https://{host}/") for host in ("open.de", "secret.org")]
    given = {"secret-file.warc": b"".join(pages), "secret-hosts.csv": b"linked.org,de\nsecret-host.org,fr\n"}
    archive, hosts = write_files(tmp_path / "secret-folder", given)
    parent = ingest(f"{name}-secret", [archive], public=False)
    attach_file_directory(parent, Source.named(str(hosts)), patience=1)
    part = cut(name, parent := work_on(parent), domains=["open.de", "secret-absent.de"])

    hidden = [str(tmp_path), str(settings.ATLAS_HOME), settings.SECRET_KEY, str(part.key), str(parent.key)]
    text = all_text(data := pack_of(name, pages=True))
    assert [one for one in [*hidden, "secret-", "secret.org", parent.shards.get().sha256] if one in text] == []
    assert (unzipped(data)["domains.txt"], "crawl-atlas slice" in text) == (b"open.de\n", True)
    text = all_text(pack_of(parent.name, pages=True))
    assert ([one for one in [*hidden, "secret-host.org"] if one in text], "secret.org" in text) == ([], True)
    assert visitor.get(f"/d/{parent}/dataset.atlas").status_code == 404


@pytest.mark.slow
def test_passwords_that_an_earlier_release_stored_stay_behind(name, tmp_path):
    html = "<script src='https://cdn.net/jquery.js'></script>"
    dataset = ingest(name, write_files(tmp_path, {"a.warc": response(html, "https://site.org/a")}))
    (row,) = (table := pq.read_table(file := storage.address(dataset.shards.get().page_table))).to_pylist()
    for address, key in ((row, "url"), (row["scripts"][0], "url"), (row["scripts"][0], "src")):
        address[key] = address[key].replace("://", "://alice:PASSWORD@")
    pq.write_table(pa.Table.from_pylist([row], table.schema), file)
    dataset.shards.update(page_table_version=2)
    reindex(dataset)
    data = pack_of(work_on(dataset).name, pages=True)
    assert "PASSWORD" not in all_text(data)
    reindex(copy := open_as(f"{name}-copy", data, tmp_path))
    assert rows(work_on(copy), "site-scripts") == rows(name, "site-scripts") != []


@pytest.mark.slow
def test_pages_that_a_version_has_lost_are_not_made_up(name, crawl_files):
    dataset = ingest(name, crawl_files[:2])
    storage.remove((shard := dataset.shards.first()).page_table)
    remove_shards(dataset.shards.filter(pk=shard.pk))
    with pytest.raises(InputError, match=r"Some page tables of version 1 .* are gone"):
        pack_of(name, 1, pages=True)
    assert "links.parquet" in unzipped(pack_of(name, 1))


@pytest.mark.slow
def test_with_pages_it_is_sliced_and_published_like_any_other(packed, pack, visitor, name, tmp_path):
    reindex(dataset := open_as(name, pack, tmp_path, public=False))
    publish(dataset := work_on(dataset))
    assert [visitor.get(f"/d/{name}/links.csv?v={number}").status_code for number in (1, 2)] == [200, 200]
    cut(f"{name}-a", dataset, language="de")
    cut(f"{name}-b", build_of(packed).dataset, language="de")
    assert export(f"{name}-a", "language-pairs") == export(f"{name}-b", "language-pairs")
    assert "came from a pack" in visitor.get(f"/d/{name}-a/").text
    assert "recipe-inputs/000001.parquet" in unzipped(pack_of(name, 1, pages=True))


def test_a_pack_is_opened_from_its_address(pack, stand_in, name):
    stand_in.files |= {"a.atlas": pack, "page.atlas": b"<html>" * 100}
    address, before = stand_in.url.replace("://", "://me:PASSWORD@"), installation_state()
    for file, sentence in {"none.atlas": "was not found", "page.atlas": "it is no zip file"}.items():
        with pytest.raises(InputError, match=f"^{file} .*{sentence}"):
            command("open", f"{address}/{file}", "--as", name)
    assert installation_state() == before
    assert command("open", f"{address}/a.atlas", "--as", name).startswith(f"{name}, version 1: ")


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


@pytest.mark.slow
def test_a_chart_that_rests_on_a_pack_says_so_wherever_it_goes(packed, pack, visitor, name, tmp_path):
    open_as(name, pack, tmp_path)
    for path in ("chord/embed", "chord.html", "chord.svg"):
        assert ["It rests on a pack" in visitor.get(f"/d/{one}/{path}").text for one in (name, packed)] == [True, False]
    assert "It rests on a pack" in visitor.get(f"/d/{packed}/library-change/embed?other={name}").text

"""Opening a pack, and the dataset that it makes."""

import time

import boto3
import pytest

from explorer import demo
from ingest import storage
from ingest.errors import InputError
from ingest.kinds.pack.request import PackRequest
from ingest.models import Dataset
from studies.builds.manifest import read_manifest
from studies.graph.scaling.requests import request_run
from studies.packs.reader import open_pack
from studies.versions.changes import asking_for, reindex, submit
from studies.versions.publishing import publish
from studies.versions.unpacking import Unpacking
from tests.support.in_process import (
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
from tests.support.packs import all_text, command, installation_state, open_as, pack_of, sealed, unzipped, with_json
from tests.support.pages import text_of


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


@pytest.mark.parametrize("fixture", ["empty", "demo"])
@pytest.mark.slow
def test_a_dataset_with_no_page_and_the_demo_stay_what_they_are(request, visitor, name, tmp_path, fixture):
    original = request.getfixturevalue(fixture)
    assert open_as(name, pack_of(original), tmp_path).synthetic == (fixture == "demo")
    assert export(name, "scaling") == export(original, "scaling")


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


@pytest.mark.slow
def test_a_chart_that_rests_on_a_pack_says_so_wherever_it_goes(packed, pack, visitor, name, tmp_path):
    open_as(name, pack, tmp_path)
    for path in ("chord/embed", "chord.html", "chord.svg"):
        assert ["It rests on a pack" in visitor.get(f"/d/{one}/{path}").text for one in (name, packed)] == [True, False]
    assert "It rests on a pack" in visitor.get(f"/d/{packed}/library-change/embed?other={name}").text

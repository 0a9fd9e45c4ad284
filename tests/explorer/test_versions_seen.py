"""Visitors get only the versions that their owner chose, and a withdrawn one is gone for everyone."""

import json
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.messages import get_messages
from django.core.management import call_command

from ingest import storage
from ingest.datasets.shards import read_again
from ingest.errors import InputError
from ingest.models import Dataset, Shard
from ingest.sources.source import Source
from studies.models import Build, ScalingRun
from studies.versions import job
from studies.versions.access import open_build
from studies.versions.changes import reindex, remove_shards, renew
from studies.versions.publishing import publish
from tests.support.archives import response
from tests.support.every_page import dataset_addresses
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    body_of,
    build_of,
    cut,
    import_pairs,
    ingest,
    rows,
    run_study,
    work_on,
    write_files,
)
from tests.support.pages import text_of

pytestmark = pytest.mark.slow

PATH_PARTS = {"code": "de", "source": "de", "target": "en", "host": "linked.org"}


def page_on(host):
    return response('<a href="https://linked.org/">x</a>', f"https://{host}/")


@pytest.fixture
def files(tmp_path):
    hosts = {"open.warc": "open.org", "hush.warc": "hush.org", "more.warc": "more.org"}
    return write_files(tmp_path, {file: page_on(host) for file, host in hosts.items()})


def remove(dataset, source):
    remove_shards(dataset.shards.filter(source=source))
    return Dataset.objects.get(pk=dataset.pk)


def seen_by(client, name, table="pages"):
    """The status of each version."""
    numbers = Build.objects.filter(dataset__name=name).exclude(number=None).order_by("number")
    return [client.get(f"/d/{name}/{table}.csv?v={build.number}").status_code for build in numbers]


def hosts_served(client, name):
    answer = client.get(f"/d/{name}/pages.json")
    return sorted(row["host"] for row in answer.json()["rows"]) if answer.status_code == 200 else answer.status_code


def test_a_version_with_a_file_that_was_removed_before_publishing_stays_private(visitor, staff, name, files):
    ingest(name, files[:1], public=False)
    dataset = ingest(name, files[1:], public=False)
    study = run_study(name).pk
    work_on(remove(dataset, "hush.warc"))
    staff.post(f"/admin/ingest/dataset/{dataset.pk}/control/", {"control": "publish"})
    assert (seen_by(visitor, name), seen_by(staff, name)) == ([200, 404, 200], [200, 200, 200])

    for address in dataset_addresses(name, 2, PATH_PARTS | {"number": study}, {}):
        hidden, missing = visitor.get(address.url), visitor.get(address.url.replace("v=2", "v=99"))
        assert (hidden.status_code, hidden.text.replace("version 2", "version 99")) == (404, missing.text), address.url
    others = [f"graph/{study}/", f"graph/{study}/d3graph", f"scaling.csv?study={study}", "network-sites.csv"]
    others += [f"compare-libraries.csv?other={name}&other_v=2", f"trend-libraries.csv?with={name}@2"]
    assert {visitor.get(f"/d/{name}/{path}").status_code for path in others} == {404}
    for path, mention in {"": "version 2", "compare/": "version 2", "graph/": f"graph/{study}/"}.items():
        assert [mention in one.get(f"/d/{name}/{path}").text for one in (visitor, staff)] == [False, True], path
    for path in ("pages.csv?v=2", f"scaling.csv?study={study}", f"compare-libraries.csv?v=3&other={name}&other_v=2"):
        assert staff.get(f"/d/{name}/{path}")["Cache-Control"] == "private, no-cache"
    assert "Cookie" not in visitor.get(f"/d/{name}/pages.csv").get("Vary", "")
    assert "only staff see version 2," in text_of(staff.get(f"/admin/ingest/dataset/{dataset.pk}/change/"))

    staff.post("/admin/studies/build/", {"action": "publish", "_selected_action": build_of(name, 2).row.pk})
    assert seen_by(visitor, name) == [200, 200, 200]


def test_nor_is_it_shown_while_the_next_version_is_awaited(visitor, name, files):
    dataset = remove(ingest(name, files[:2], public=False), "hush.warc")
    publish(dataset)
    assert (hosts_served(visitor, name), "hush" in visitor.get(f"/d/{name}/").text) == (404, False)
    work_on(dataset)
    assert hosts_served(visitor, name) == ["open.org"]


def test_nor_if_it_was_being_built_meanwhile(visitor, name, files, monkeypatch):
    dataset, describe = add_files(name, files[:2], public=False), job._manifest

    def meanwhile(*arguments):
        monkeypatch.undo()
        publish(remove(dataset, "hush.warc"))
        return describe(*arguments)

    monkeypatch.setattr(job, "_manifest", meanwhile)
    work_on(work_on(dataset))
    assert (seen_by(visitor, name), hosts_served(visitor, name)) == ([404, 200], ["open.org"])


def test_a_published_version_outlasts_the_removal_of_its_file(visitor, name, files):
    work_on(remove(ingest(name, files[:2]), "hush.warc"))
    ingest(name, files[2:])
    assert seen_by(visitor, name) == [200, 200, 200]


def test_what_the_publishing_command_itself_replaces_stays_private(visitor, name, files):
    ingest(name, files[1:2], public=False)
    files[1].write_bytes(page_on("scrubbed.org"))
    dataset = add_files(name, files[1:2], public=True)
    assert hosts_served(visitor, name) == 404
    work_on(dataset)
    assert (seen_by(visitor, name), hosts_served(visitor, name)) == ([404, 200], ["scrubbed.org"])


def test_a_file_that_is_read_again_unchanged_hides_nothing_for_long(visitor, name, files):
    dataset = ingest(name, files[:1], public=False)
    read_again(dataset.shards.all())
    reindex(work_on(dataset))
    read_again(dataset.shards.all())
    publish(dataset)
    work_on(dataset)
    assert hosts_served(visitor, name) == ["open.org"]
    dataset.update(public=False)
    publish(dataset)
    assert set(seen_by(visitor, name)) == {200}


def test_replaced_pairs_and_a_replaced_directory_stay_private(visitor, name, files, tmp_path):
    saved = {"old.csv": b"de,en,1", "new.csv": b"de,en,2", "hosts.csv": b"linked.org,sv"}
    old, new, hosts = (Source(str(file)) for file in write_files(tmp_path, saved))
    work_on(import_pairs(f"{name}-pairs", old, public=False, patience=1))
    work_on(import_pairs(f"{name}-pairs", new, public=True, patience=1))
    assert seen_by(visitor, f"{name}-pairs", "language-pairs") == [404, 200]

    attach_file_directory(dataset := add_files(name, files[:1], public=False), hosts, patience=1)
    work_on(dataset).drop_directory()
    publish(work_on(dataset))
    assert seen_by(visitor, name) == [404, 200]


def test_the_name_of_a_removed_file_that_was_never_read_stays_private_too(visitor, name, files):
    files[1].write_bytes(b"no archive")
    dataset = remove(ingest(name, files[:2], public=False), "hush.warc")
    publish(dataset)
    work_on(dataset)
    assert seen_by(visitor, name, "shards") == [404, 200]


@pytest.mark.parametrize("kept", [0, 1], ids=["the parent is emptied", "the parent has other pages"])
def test_a_slice_is_emptied_when_its_parent_loses_its_last_match(visitor, name, files, monkeypatch, capsys, kept):
    parent = ingest(f"{name}-parent", files[1 - kept : 2], public=False)
    cut(name, parent, domains=["hush.org"])
    work_on(remove(parent, "hush.warc"))
    monkeypatch.setattr("explorer.management.commands.reindex.finish_indexing", lambda one, *_: str(work_on(one)))
    call_command("reindex", name)
    assert (hosts_served(visitor, name), Shard.objects.filter(dataset__name=name).count()) == (404, 0)
    assert "hush.org" not in visitor.get(f"/d/{name}/").text

    ingest(parent.name, files[1:2], public=False)
    call_command("reindex", name, "--public")
    assert hosts_served(visitor, name) == ["hush.org"]


def test_a_public_slice_takes_in_more_of_a_private_parent_only_with_consent(visitor, staff, name, files):
    parent = ingest(f"{name}-parent", files[:1], public=False)
    dataset = cut(name, parent, domains=["open.org", "hush.org"])
    ingest(parent.name, files[2:], public=False)  # none of which matches
    renew(Dataset.objects.get(name=name))
    assert work_on(dataset).slice.state == "done"

    ingest(parent.name, files[1:2], public=False)
    control = f"/admin/ingest/dataset/{dataset.pk}/control/"
    staff.post(control, {"control": "cut_again"})
    assert "which is private. To agree to that, add --public" in work_on(dataset).slice.reason
    assert hosts_served(visitor, name) == ["open.org"]
    assert "Cut again and publish</button>" in staff.get(f"/admin/ingest/dataset/{dataset.pk}/change/").text
    staff.post(control, {"control": "cut_and_publish"})
    work_on(dataset)
    assert hosts_served(visitor, name) == ["hush.org", "open.org"]


def test_cut_again_on_a_page_that_is_out_of_date_says_what_has_changed(staff, name, files):
    parent = ingest(f"{name}-parent", files[:1])
    control = f"/admin/ingest/dataset/{cut(name, parent, suffix='org').pk}/control/"

    def press():
        return [str(one) for one in get_messages(staff.post(control, {"control": "cut_again"}).wsgi_request)][-1:]

    assert press() == []
    add_files(parent.name, files[1:2])
    assert press() == [f"{parent} is still being read. Wait for it, or pause it, and ask again."]
    parent.delete()
    assert press() == [f"{name} has no parent to be cut from."]


def test_the_consent_is_to_the_parent_as_it_then_stood(visitor, name, files):
    parent = ingest(f"{name}-parent", files[:1], public=False)
    dataset = cut(name, parent, suffix="org")
    ingest(parent.name, files[2:], public=False)
    renew(Dataset.objects.get(name=name), public=True)
    ingest(parent.name, files[1:2], public=False)
    assert (work_on(dataset).slice.state, hosts_served(visitor, name)) == ("failed", ["open.org"])


def test_a_slice_does_not_publish_what_its_parent_has_lost(visitor, staff, name, files):
    parent = ingest(f"{name}-parent", files[:2], public=False)
    dataset = cut(name, parent, suffix="org", public=False)
    parent = work_on(remove(parent, "hush.warc"))
    refusal = staff.post("/admin/ingest/dataset/", {"action": "publish", "_selected_action": dataset.pk}, follow=True)
    assert ("Cut it again" in refusal.text, hosts_served(visitor, name)) == (True, 404)
    cut(name, parent, public=True)
    assert (seen_by(visitor, name), hosts_served(visitor, name)) == ([404, 200], ["open.org"])


def test_a_withdrawn_version_is_gone_with_its_studies_and_its_downloads(visitor, staff, name, files, capsys):
    dataset, study = ingest(name, files[:2]), run_study(name)
    folder, exports = Path(storage.address(study.build.folder)), settings.ATLAS_HOME / "exports"
    work_on(remove(dataset, "hush.warc"))
    body_of(visitor.get(f"/d/{name}/dataset.zip?v=1"))
    stored = [folder, Path(storage.address(study.folder)), *exports.glob(f"{dataset.pk}-*")]
    assert [path.exists() for path in stored] == [True] * 3

    call_command("withdraw", name, "1")
    assert capsys.readouterr().out == f"Withdrew version 1 of {name}, with 1 study.\n"
    assert not any(path.exists() for path in stored)
    assert not ScalingRun.objects.filter(pk=study.pk).exists()
    urls = [address.url for address in dataset_addresses(name, 1, PATH_PARTS | {"number": study.pk}, {})]
    urls += [f"/d/{name}/{path}" for path in (f"graph/{study.pk}/", f"scaling.csv?study={study.pk}")]
    urls += [f"/d/{name}/compare-libraries.csv?other={name}&other_v=1", f"/d/{name}/compare/?with={name}@1"]
    assert {visitor.get(url).status_code for url in urls} == {410}
    assert (seen_by(visitor, name), "version 1" in visitor.get(f"/d/{name}/").text) == ([410, 200], False)

    dataset.update(public=False)
    assert (seen_by(visitor, name), seen_by(staff, name)) == ([404, 404], [410, 200])
    for number, problem in {"1": "was withdrawn already", "3": "has no version 3"}.items():
        with pytest.raises(InputError, match=problem):
            call_command("withdraw", name, number)


def test_visitors_never_learn_of_a_version_that_was_withdrawn_before_they_could_see_it(visitor, name, files):
    dataset, study = ingest(name, files[:1], public=False), run_study(name)
    ingest(name, files[1:2], public=False)
    call_command("withdraw", name, "1")
    publish(dataset)
    assert (seen_by(visitor, name), visitor.get(f"/d/{name}/graph/{study.pk}/").status_code) == ([404, 200], 404)


def test_the_newest_version_can_be_withdrawn_and_does_not_come_back_by_itself(visitor, name, files, capsys):
    ingest(name, files[:1])
    dataset = ingest(name, files[1:2])
    newest = build_of(name).row
    Build.objects.filter(pk=newest.pk).update(number=None, provisional=True)  # as if it had been a preview
    reindex(dataset)
    work_on(dataset)
    call_command("withdraw", name, "3")
    assert f"{name} now opens on version 1. It still holds the data" in capsys.readouterr().out
    work_on(dataset)
    assert (hosts_served(visitor, name), open_build(name, sees_private=False).version) == (["open.org"], 1)
    reindex(dataset)
    assert (build_of(work_on(dataset)).version, len(rows(name, "pages"))) == (4, 2)


@pytest.mark.parametrize(("verb", "status"), [("view", 200), ("change", 410)])
def test_the_admin_withdraws_after_asking(staff_who_may, name, files, verb, status):
    build, client = build_of(ingest(name, files[:1])).row, staff_who_may(verb)
    chosen = {"action": "withdraw", "_selected_action": build.pk}
    assert ("Withdraw 1 version?" in client.post("/admin/studies/build/", chosen).text) == (verb == "change")
    assert seen_by(client, name) == [200]
    client.post("/admin/studies/build/", chosen | {"confirmed": "yes"})
    assert seen_by(client, name) == [status]
    assert client.get(f"/admin/ingest/dataset/{build.dataset_id}/change/").status_code == 200


@pytest.mark.parametrize("hindrance", ["cancel", "pause"])
def test_nor_does_it_if_the_cut_that_was_to_mend_it_never_ends(visitor, name, files, hindrance):
    parent = ingest(f"{name}-parent", files[:2], public=False)
    dataset = cut(name, parent, suffix="org", public=False)
    work_on(remove(parent, "hush.warc"))
    renew(Dataset.objects.get(name=name))
    if hindrance == "pause":
        dataset.pause()
    publish(dataset)
    dataset.cancel()
    for _ in range(3):
        work_on(dataset)
    assert seen_by(visitor, name) == [404, 404]
    dataset.retry_failed()
    work_on(dataset)
    assert hosts_served(visitor, name) == ["open.org"]


def test_a_replacement_that_fails_does_not_publish_what_it_was_to_replace(visitor, name, files):
    ingest(name, files[1:2], public=False)
    files[1].write_bytes(b"botched")
    work_on(work_on(ingest(name, files[1:2], public=True)))
    assert seen_by(visitor, name) == [404, 404]
    files[1].write_bytes(page_on("scrubbed.org"))
    ingest(name, files[1:2], public=True)
    assert hosts_served(visitor, name) == ["scrubbed.org"]


@pytest.mark.parametrize("was_public", [True, False])
def test_but_an_old_failure_hides_nothing_that_was_chosen_after_it(visitor, name, files, was_public):
    ingest(name, files[:1], public=was_public)
    files[0].write_bytes(b"botched")
    publish(ingest(name, files[:1], public=was_public))
    ingest(name, files[2:])
    assert (seen_by(visitor, name), hosts_served(visitor, name)) == ([200, 200], ["more.org", "open.org"])


def test_a_version_whose_recipe_names_its_file_by_its_address_is_published(visitor, name, files):
    dataset = ingest(name, files[:1], public=False)
    stored = Path(storage.address(f"{build_of(name).row.folder}/recipe.json"))
    recipe = json.loads(stored.read_text())
    recipe["shards"][0]["source"] = "https://host.org/s/open.warc"  # as 0.2.0 wrote it
    del recipe["shards"][0]["page_table"]["sha256"]
    stored.write_text(json.dumps(recipe))
    publish(dataset)
    assert seen_by(visitor, name) == [200]


def test_a_slice_follows_the_same_rules_for_its_parents_directory(visitor, name, files, tmp_path):
    def give_directory(text):
        attach_file_directory(parent, Source(str(write_files(tmp_path, {"hosts.csv": text})[0])), patience=1)
        work_on(parent)

    parent = ingest(f"{name}-parent", files[:1], public=False)
    give_directory(b"linked.org,sv")
    cut(name, parent, suffix="org", public=False)
    parent.drop_directory()
    cut(name, work_on(parent), public=False)
    dataset = cut(name, ingest(parent.name, files[2:], public=False), public=True)
    assert seen_by(visitor, name) == [404, 200, 200]
    give_directory(b"linked.org,fi")
    renew(Dataset.objects.get(name=name))
    assert "add --public" in work_on(dataset).slice.reason


def test_withdrawing_names_the_slices_and_leaves_no_false_promise(visitor, name, files, capsys):
    cut(f"{name}-part", ingest(name, files[:1]), suffix="org")
    call_command("withdraw", name, "1")
    assert f"Versions of {name}-part may hold pages that were cut from it." in capsys.readouterr().out
    assert visitor.get(f"/d/{name}/pages.csv").text == f"{name} has no version to show at present.\n"

"""Writing a pack: what it holds, and what stays behind."""

import shlex

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.conf import settings

from ingest import storage
from ingest.errors import InputError
from ingest.sources.source import Source
from studies.versions.changes import reindex, remove_shards
from tests.support.archives import response, revisit, sha1
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    build_of,
    cut,
    export,
    ingest,
    rows,
    work_on,
    write_files,
)
from tests.support.packs import all_text, command, open_as, pack_of, sealed, unzipped, with_table
from tests.support.pages import text_of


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


def test_to_pack_a_strangers_odd_values_again_gives_a_sentence(pack, name, tmp_path):
    files = with_table(unzipped(pack), "shards.parquet", lambda one: one.set_column(1, "shard", pa.repeat(9, len(one))))
    open_as(name, sealed(files), tmp_path)
    with pytest.raises(InputError, match="may hold values that Crawl Atlas did not write"):
        command("pack", name, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["given.atlas"]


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


def test_a_build_that_was_counted_in_groups_is_packed_whole(known, name, tmp_path):
    for original in known[1:]:
        assert len(build_of(original).manifest.products["loads"].files) > 1 or original.endswith("-3")  # of one group
        copy = open_as(f"{name}-{original}", pack_of(original), tmp_path)
        assert export(copy.name, "site-scripts") == export(original, "site-scripts")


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

"""A pack is a stranger's file: a bad one gets a sentence and changes nothing, and nothing in one is ever run."""

import os
import random
import zipfile
from contextlib import suppress

import pyarrow as pa
import pytest
from selectolax.lexbor import LexborHTMLParser

from ingest import storage
from ingest.errors import InputError
from ingest.formats import pack_files
from studies.builds.errors import blaming_pack
from studies.packs import members
from studies.packs.reader import open_pack
from studies.registry import TABLES
from studies.tables.selection import Selection
from tests.support.every_page import dataset_addresses
from tests.support.in_process import body_of, build_of, export
from tests.support.packs import installation_state, open_as, sealed, unzipped, with_json, with_table, zipped

ROUNDS, VISITS = (int(number) for number in os.environ.get("ATLAS_TEST_MUTATIONS", "60,4").split(","))
SCRIPT = "<script>alert(1)</script>"


def refusal(name, data, folder):
    before = installation_state()
    with pytest.raises(InputError) as refused:
        open_as(name, data, folder)
    assert installation_state() == before
    return str(refused.value)


def without(files, member):
    return {name: content for name, content in files.items() if name != member}


def in_json(member, change):
    return lambda files: sealed(with_json(files, member, change))


def in_manifest(*path, to):
    def change(document):
        for key in path[:-1]:
            document = document[key]
        document[path[-1]] = to

    return in_json("manifest.json", change)


def in_table(member, change):
    return lambda files: sealed(with_table(files, member, change))


def in_run(change):
    return lambda files: sealed(with_json(files, run_file(files), change))


def run_file(files):
    return next(name for name in files if name.endswith("run.json"))


def with_column(column, value):
    return lambda table: table.set_column(table.schema.get_field_index(column), column, pa.repeat(value, len(table)))


def twice(files):
    return zipped(files | {"MANIFEST.JSON": b"{}"}).replace(b"MANIFEST.JSON", b"manifest.json")


def row_bomb(files):
    rows = pa.table(dict.fromkeys(["source", "target"], pa.repeat("a.com", 10**6)) | {"pages": pa.repeat(1, 10**6)})
    return with_table(files, "links.parquet", lambda _: pa.concat_tables([rows] * 3))


BAD = {
    "empty": (lambda files: b"", "is not a pack: it is empty"),
    "an error page": (lambda files: b"<html>Not found</html>", "is not a pack: it is no zip file"),
    "dataset.zip": (lambda files: zipped({"datapackage.json": b"{}"}), "it is a zip file with no pack.json"),
    "cut": (lambda files: sealed(files)[:-40], "cut short or damaged"),
    "a changed byte": (lambda files: sealed(files).replace(b"METHODS", b"METHODZ"), "cut short or damaged"),
    "changed and zipped again": (lambda files: zipped(files | {"CITATION.cff": b"x"}), "altered.*'CITATION.cff'"),
    "added to": (lambda files: zipped(files | {"index.html": b"x"}), "altered.*'index.html'"),
    "taken from": (lambda files: zipped(without(files, "links.parquet")), "altered.*'links.parquet'"),
    "lacking a product": (lambda files: sealed(without(files, "links.parquet")), "it lacks 'links.parquet'"),
    "lacking its manifest": (lambda files: sealed(without(files, "manifest.json")), "it lacks 'manifest.json'"),
    "newer": (lambda files: zipped({"pack.json": b'{"format": 99}'}), "A newer version .* Upgrade"),
    "a newer manifest": (in_manifest("format", to=99), "A newer version"),
    "a newer product": (in_manifest("products", "links", "version", to=99), "A newer version"),
    **{
        f"the path {path}": (lambda files, path=path: sealed(files | {path: b"x"}), "which no pack may have")
        for path in ("../x", "/etc/x", "a/../../x", "a\\..\\x", "C:x", "*.parquet")
    },
    "two of one name": (twice, "two files of one name"),
    "a zip bomb": (lambda files: sealed(files | {"z": bytes(2**21)}, zipfile.ZIP_DEFLATED), "would unpack to"),
    "unbounded compression": (lambda files: sealed(files, zipfile.ZIP_BZIP2), "compressed in a way that no pack is"),
    "a product elsewhere": (in_manifest("products", "links", "files", to=["../../x.parquet"]), "not its own"),
    "a product named in SQL": (in_manifest("products", "a;b", to={"version": 1, "files": ["a;b.parquet"]}), "no valid"),
    "an input elsewhere": (in_json("recipe.json", lambda one: one.update(directory_files=["/etc/x"])), "outside"),
    "no Parquet": (lambda files: sealed(files | {"links.parquet": b"PAR1"}), "links.parquet is no Parquet file"),
    "a column short": (in_table("links.parquet", lambda table: table.drop_columns("target")), "lacks target"),
    "text for a count": (in_table("links.parquet", with_column("pages", "1")), "lacks pages of the type number"),
    "another product": (lambda files: sealed(files | {"hosts.parquet": files["links.parquet"]}), "wrong shape"),
    "an odd page table": (
        in_table("recipe-inputs/000000.parquet", lambda one: one.drop_columns("links")),
        "lacks links",
    ),
    "no JSON": (lambda files: sealed(files | {"manifest.json": b"{"}), "manifest.json has the wrong shape"),
    "deep JSON": (
        lambda files: sealed(files | {"pack.json": b'{"a":' + b"[" * 10**5}),
        "pack.json has the wrong shape",
    ),
    "a total short": (in_json("manifest.json", lambda one: one["facts"].pop("domains")), "totals lacks domains"),
    "a name with a slash": (in_manifest("dataset", to="../x"), "no valid name"),
    "a preview": (in_manifest("version", to=None), "no valid version"),
    "no date": (in_manifest("provenance", "date", to="soon"), "dates is none"),
    "a terminal's codes": (in_manifest("provenance", "source", to="\x1b[2J"), "is not text"),
    "words without end": (in_json("pack.json", lambda one: one.update(about={"title": "a" * 10**5})), "wrong shape"),
    "a link on a mark": (in_run(lambda one: one["network"]["sites"][0].update(link="javascript:1")), "wrong shape"),
    "a link to no site": (in_run(lambda one: one["network"]["links"].append([0, 9999])), "leads to no site"),
    "an unfinished study": (in_run(lambda one: one.update(measured=1)), "not finished"),
    "a seed past the database's": (in_run(lambda one: one.update(seed=2**63 + 1)), "cannot be stored"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_pack_gets_a_sentence_and_changes_nothing(pack, name, tmp_path, monkeypatch, fault):
    monkeypatch.setattr(members, "MAX_TEXT_BYTES", 2**19)
    make, sentence = BAD[fault]
    before = installation_state()
    with pytest.raises(InputError, match=sentence) as refused:
        open_as(name, make(unzipped(pack)), tmp_path)
    assert ("given.atlas" in str(refused.value), installation_state()) == (True, before)


def test_what_is_over_a_limit_is_refused(pack, name, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("studies.packs.reader._ALLOWANCE", 0)
        patch.setattr("studies.packs.reader._MOST_GROWTH", 30)
        assert "links.parquet would unpack to far more" in refusal(name, sealed(row_bomb(unzipped(pack))), tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(members, "MAX_FILES", 20)
        assert "more than 20 files" in refusal(name, pack, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("shutil.disk_usage", lambda _: type("Usage", (), {"free": 1000}))
        assert "the disk has 0 MiB free" in refusal(name, pack, tmp_path)
    with (file := tmp_path / "huge.atlas").open("wb") as sparse:
        sparse.truncate(pack_files.MAX_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.atlas is over the limit of 256 GiB"):
        open_pack(file)


def test_a_pack_that_is_read_where_it_lies_checks_each_file_as_it_is_needed(pack, tmp_path):
    files = with_table(unzipped(pack), "links.parquet", lambda table: table.drop_columns("target"))
    (file := tmp_path / "a.atlas").write_bytes(sealed(files))
    build = open_pack(file)
    assert Selection(TABLES["hosts"], build, {}).rows()
    with pytest.raises(InputError, match=r"a\.atlas cannot be opened: links\.parquet has the wrong shape"):
        Selection(TABLES["links"], build, {}).rows()


def _bytes_changed(draw, pack):
    data, at = bytearray(pack), draw.choice([draw.randrange(len(pack)), len(pack) - draw.randrange(1, 6000)])
    data[at : at + draw.choice([1, 1, 4, len(pack)])] = draw.randbytes(draw.choice([0, 1, 1, 4]))
    return bytes(data)


def _json_changed(draw, pack):
    files = unzipped(pack)

    def change(document):
        holder, key = None, None
        while isinstance(document, dict | list) and document and (holder is None or draw.random() < 0.75):
            holder, key = document, draw.choice(list(document) if isinstance(document, dict) else range(len(document)))
            document = holder[key]
        if draw.random() < 0.3:
            del holder[key]
        else:
            holder[key] = draw.choice([None, -1, 0, 2**70, 1.5, True, "", "\0", SCRIPT, "../x", [], [[]], {}, {"a": 1}])

    return sealed(with_json(files, draw.choice([name for name in files if name.endswith(".json")]), change))


def _table_changed(draw, pack):
    files = unzipped(pack)

    def change(table):
        column = draw.choice(table.schema)
        odd = [pa.scalar(None, column.type), pa.scalar("x"), pa.scalar(-1), pa.scalar(float("nan")), pa.scalar(SCRIPT)]
        changes = [*(with_column(column.name, value) for value in odd), lambda rows: rows.drop_columns(column.name)]
        return draw.choice([*changes, lambda rows: rows.slice(0, 0)])(table)

    member = draw.choice([name for name in files if name.endswith(".parquet")])
    if draw.random() < 0.2:
        return sealed(files | {member: _bytes_changed(draw, files[member].ljust(6000))})
    return sealed(with_table(files, member, change))


def check_every_page(client, name):
    parts = {"code": "de", "source": "de", "target": "en", "host": "facebook.com"}
    parts["number"] = max((run.number for run in build_of(name).finished_runs()), default=1)
    own = dataset_addresses(name, None, parts, {"library": "jQuery", "other": "packed"})
    urls = [url for route, table, url in own if not table and route not in ("pack", "package", "graphml", "d3graph")]
    progress = f"/admin/ingest/dataset/{build_of(name).dataset.pk}/change/"
    assert [client.get(url).status_code for url in ("/", "/datasets/", progress)] == [200] * 3
    for url in [*urls, f"/d/packed/compare/?other={name}"]:
        assert SCRIPT.encode() not in body_of(client.get(url)), url  # the client raises what a view did not catch


@pytest.mark.slow
@pytest.mark.parametrize("mutate", [_bytes_changed, _json_changed, _table_changed])
def test_seeded_mutations_give_a_sentence_or_a_whole_dataset(pack, packed, staff, name, tmp_path, mutate):
    draw, refused, visited = random.Random(1), 0, 0
    for _ in range(ROUNDS):
        data, before = mutate(draw, pack), installation_state()
        try:
            dataset = open_as(name, data, tmp_path)
        except InputError:
            refused += 1
            assert installation_state() == before
            continue
        (build := build_of(name)).check_files()
        if mutate is _bytes_changed:  # where a zip keeps nothing that counts
            assert export(name, "links") == export(packed, "links")
        elif (visited := visited + 1) <= VISITS:
            check_every_page(staff, name)
        with suppress(InputError), blaming_pack(in_place := open_pack(tmp_path / "given.atlas")):
            assert (
                Selection(TABLES["language-pairs"], in_place, {}).rows()
                == Selection(TABLES["language-pairs"], build, {}).rows()
            )
        dataset.delete()
    assert refused > 0
    assert visited > 0 or mutate is _bytes_changed


def test_a_value_that_no_build_has_gets_a_sentence(pack, packed, visitor, name, tmp_path):
    files = with_table(unzipped(pack), "domains.parquet", with_column("pagerank_rank", float("nan")))
    open_as(name, sealed(files), tmp_path)
    answer = visitor.get(f"/d/{name}/domains/facebook.com/")
    assert (answer.status_code, f"cannot be worked out from {name}, which came from a pack" in answer.text) == (
        503,
        True,
    )
    with pytest.raises(KeyError), blaming_pack(build_of(packed)):  # which is our own fault
        raise KeyError


@pytest.mark.slow
def test_nothing_in_a_pack_is_served_as_html_or_linked_as_a_script(pack, visitor, name, tmp_path):
    files = with_table(unzipped(pack), "pages.parquet", with_column("url", "javascript:alert(1)"))
    files = with_json(files, run_file(files), lambda run: run["network"]["sites"][0].update(site=f"</script>{SCRIPT}"))
    files = with_json(files, "pack.json", lambda contents: contents.update(notice=SCRIPT))
    page = run_file(files).replace("run.json", "network.html")
    dataset = open_as(name, sealed(files | {page: b"<p>PLANTED</p>", "index.html": b"<p>PLANTED</p>"}), tmp_path)

    stored = storage.filesystem().find(storage.address(dataset.folder))
    assert [file for file in stored if not file.endswith((".json", ".parquet"))] == []
    frame = visitor.get(f"/d/{name}/graph/{build_of(name).finished_runs()[0].number}/d3graph").text
    assert ("node_name" in frame, "PLANTED" in frame, SCRIPT in frame) == (True, False, False)
    listing = visitor.get(f"/d/{name}/tables/pages/").text
    links = [link.attributes["href"] for link in LexborHTMLParser(listing).css("a[href]")]
    assert ("javascript:alert(1)" in listing, SCRIPT in listing) == (True, False)
    assert not [link for link in links if link.startswith("javascript")]

"""An archive counts once in whatever packings it comes, alone or among others."""

import gzip
from base64 import b64encode
from importlib import import_module
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd
from django.db import connection
from django.test.utils import CaptureQueriesContext

from explorer.fleet.spare_tables import remove_spare_tables
from ingest import storage
from ingest.datasets.older_readings import recognise_among_older, recognise_in_older
from ingest.datasets.shards import read_again
from ingest.jobs.model import FINISHED
from ingest.models import Dataset, Shard
from studies.versions.changes import reindex, remove_shards
from studies.versions.lost_inputs import are_inputs_stored
from studies.versions.recipes import gather_recipe
from tests.support.archives import arc_record, gzipped, http, record, response, revisit, sha1, wat_records
from tests.support.in_process import build_of, cut, ingest, keyed, read_files, rows, work_on, write_files
from tests.support.packages import wacz, zipped, zstd_frames

DATE = "2024-05-01T00:00:00Z"
PACKINGS = {
    "plain": b"".join,
    "by record": gzipped,
    "whole": lambda records: gzip.compress(b"".join(records)),
    "frames": lambda records: b"".join(zstd_frames(records)),
    "one frame": lambda records: zstd.compress(b"".join(records)),
    "package": lambda records: wacz(gzipped(records)),
    "nested": lambda records: zipped({"inner.wacz": wacz(b"".join(records), style=(8, True))}),
}


@pytest.fixture(autouse=True)
def no_build_is_left_due(name):
    yield
    Dataset.objects.filter(name__startswith=name, builds=None).update(revision=0)


def harvest(site, pages, date=DATE):
    captures = [response(f"<a href=//to{n}.org>", f"http://{site}.com/{n}", date=date) for n in range(pages)]
    return [record("warcinfo", b"software: test"), *captures]


def urls(*harvests):
    return sorted(f"http://{site}.com/{n}" for site, pages in harvests for n in range(pages))


def counted(dataset):
    """What `page_tables` lists, which must agree with the rows."""
    found = []
    for shard in dataset.shards.filter(state__in=FINISHED):
        found += (table := pq.read_table(storage.address(shard.page_table)))["url"].to_pylist()
        assert len(table) == shard.pages + shard.revisits
    return sorted(found)


def read_in_turn(name, folder, files):
    for path in write_files(folder, files):
        dataset = read_files(name, [path])
    return dataset


def test_every_packing_is_the_same_file_and_makes_no_version(name, tmp_path):
    dataset = ingest(name, write_files(tmp_path, {"h.warc.gz": gzipped(harvest("h", 20))}))
    read_in_turn(name, tmp_path, {f"h {packing}": pack(harvest("h", 20)) for packing, pack in PACKINGS.items()})
    assert (build_of(work_on(dataset)).facts["pages"], build_of(name).version) == (20, 1)
    assert dataset.shards.filter(state="duplicate", reason__endswith="h nested, and counts once.").count() == 7


@pytest.mark.parametrize("records", [[arc_record("<p>")], wat_records()], ids=["ARC", "WAT"])
def test_other_formats_are_known_by_their_records_too(name, tmp_path, records):
    dataset = read_in_turn(name, tmp_path, {"a": b"".join(records), "b": gzipped(records)})
    assert (len(counted(dataset)), dataset.shards.get(source="b").state) == (1, "duplicate")


def test_files_that_differ_only_in_a_record_past_the_end_of_their_trace_both_count(name, tmp_path):
    files = {site: gzipped(harvest("h", 32) + harvest(site, 1)[1:]) for site in "ab"}
    assert counted(read_in_turn(name, tmp_path, files)) == urls(("h", 32), ("h", 32), ("a", 1), ("b", 1))


def test_another_harvest_of_the_same_pages_counts(name, tmp_path):
    files = {"a": gzipped(harvest("h", 3)), "b": wacz(gzipped(harvest("h", 3, "2025-01-01T00:00:00Z")))}
    assert len(counted(read_in_turn(name, tmp_path, files))) == 6


@pytest.mark.slow
def test_packages_that_share_an_archive_count_it_once_until_one_goes(name, tmp_path):
    shared = [*harvest("s", 4), response("", status="404 Not Found")]
    own = [*harvest("b", 2), revisit("http://s.com/again", DATE, sha1("<a href=//to0.org>"))]
    files = {"a.wacz": wacz(gzipped(harvest("a", 3)), gzipped(shared)), "b.wacz": wacz(b"".join(shared), gzipped(own))}
    dataset = ingest(name, paths := write_files(tmp_path, files))
    assert keyed(name, "shards", "source", "state pages reason") == {
        "a.wacz": ("done", 7, ""),
        "b.wacz": ("done", 3, "b.wacz has an archive in common with a.wacz, and it counts once."),
    }
    assert build_of(name).manifest.skipped == {"not a response": 3, "status other than 200": 1}
    assert build_of(cut(f"{name}-slice", dataset, domains=["s.com"])).facts["pages"] == 5

    read_again(dataset.shards.all())
    assert build_of(work_on(dataset)).version == 1
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    for path in paths:
        path.unlink()
    remove_shards(dataset.shards.filter(source="a.wacz"))
    assert keyed(work_on(dataset), "shards", "source", "pages reason") == {"b.wacz": (7, "")}
    assert len(rows(name, "pages", v=1)) == 10


@pytest.mark.parametrize("lost", ["page_table", "whole_table"])
def test_a_lost_table_of_a_package_that_shares_an_archive_is_made_again(name, tmp_path, lost):
    a, b, shared = (gzipped(harvest(site, 2)) for site in "abs")
    dataset = read_files(name, write_files(tmp_path, {"a.wacz": wacz(a, shared), "b.wacz": wacz(shared, b)}))
    Path(storage.address(getattr(dataset.shards.get(source="b.wacz"), lost))).unlink()
    if lost == "whole_table":
        remove_shards(dataset.shards.filter(source="a.wacz"))
    assert not are_inputs_stored(dataset, gather_recipe(dataset.pk).recipe, has_waited=False)
    expected = urls(("a", 2 * (lost == "page_table")), ("b", 2), ("s", 2))
    assert counted(work_on(dataset, [Shard])) == expected


def test_an_archive_that_one_file_holds_twice_counts_once(name, tmp_path):
    one, other = harvest("a", 2), harvest("b", 3)
    files = {"a.wacz": wacz(gzipped(one), wacz(b"".join(one))), "b.gz": gzipped(other * 3)}
    dataset = read_in_turn(name, tmp_path, files)
    assert counted(dataset) == urls(("a", 2), ("b", 3))
    assert dataset.shards.get(source="a.wacz").reason == "a.wacz has an archive twice, and it counts once."


def test_a_good_copy_makes_up_for_a_member_that_fails_its_checksum(name, tmp_path):
    good = b"".join(harvest("b", 3))
    package = wacz(gzipped(harvest("a", 2)), good, gzipped(harvest("c", 1)))
    dataset = ingest(name, write_files(tmp_path, {"a.wacz": package.replace(b"to2.org", b"xo2.org")}))
    assert keyed(name, "links", "source target", "pages").keys() == {
        ("a.com", "to0.org"),
        ("a.com", "to1.org"),
        ("c.com", "to0.org"),
    }
    assert "do not match their checksum" in dataset.shards.get(state="damaged").reason
    assert counted(read_in_turn(name, tmp_path, {"b.warc": good})) == urls(("a", 2), ("b", 3), ("c", 1))


def test_a_package_still_names_its_lost_archive_when_its_good_one_counts_elsewhere(name, tmp_path):
    good = gzipped(harvest("a", 3))
    package = wacz(good, b"".join(harvest("b", 4))).replace(b"b.com/3", b"x.com/3")
    dataset = read_files(name, write_files(tmp_path, {"a.wacz": package, "a.warc.gz": good}))
    assert counted(dataset) == urls(("a", 3))
    assert "data-1.warc.gz" in dataset.shards.get(source="a.wacz").reason


def test_nothing_is_lost_when_a_package_is_spoilt(name, tmp_path):
    package = wacz(b"".join(harvest("a", 3)), gzipped(harvest("b", 1)))
    for data in (package, package.replace(b"to2.org", b"xo2.org")):
        dataset = read_in_turn(name, tmp_path, {"a.wacz": data})
    assert (counted(dataset), dataset.shards.filter(state="failed").count()) == (urls(("a", 3), ("b", 1)), 1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_packings_and_cuts_counts_the_most_of_each_archive_in_any_order(name, tmp_path, seed):
    random, sizes = Random(seed), {"a": 2, "b": 3, "c": 5, "d": 5}
    files, holds = {}, {}
    for file in "vwxyz":
        chosen = {site: sizes[site] for site in random.sample(sorted(sizes), random.randint(1, 3))}
        members, is_joined = [], random.random() < 0.4
        for number, (site, pages) in enumerate(chosen.items(), 1):
            records = harvest(site, pages)
            if (number == len(chosen) or not is_joined) and random.random() < 0.3:
                chosen[site] = random.randrange(1, pages)
                members.append(gzipped(records[: chosen[site] + 2])[:-40])
            else:
                members.append(gzipped(records) if is_joined else random.choice([*PACKINGS.values()][:6])(records))
        files[file], holds[file] = b"".join(members) if is_joined else wacz(*members), chosen

    def expected(among):
        return urls(*((site, max(holds[file].get(site, 0) for file in among)) for site in sizes))

    outcomes = []
    for number in range(2):
        order = random.sample(sorted(files), len(files))
        dataset = read_in_turn(f"{name}-{number}", tmp_path, {file: files[file] for file in order})
        assert counted(dataset) == expected(files)
        outcomes.append(set(dataset.shards.values_list("source", "state", "reason")))
    assert outcomes[0] == outcomes[1]
    while len(order) > 1:
        remove_shards(dataset.shards.filter(source=order.pop()))
        assert counted(work_on(dataset, [Shard])) == expected(order)


def stored_earlier(name, folder, files, stored_format):
    """As an older release left them: each counts in full, and its file is gone."""
    dataset = read_files(name, [])
    for number, path in enumerate(write_files(folder, files)):
        shard = read_files(f"{name}-{number}", [path]).shards.get()
        members = " ".join(one.digest[::-1] for one in shard.archives) if shard.sections else ""
        older = {"dataset": dataset, "contents": "", "sections": None, "members": members}
        if stored_format == 1:
            table = storage.address(shard.page_table)
            pq.write_table(pq.read_table(table).select(range(9)), table)
            older |= {"marks": "", "opening": "", "stamp": "", "page_table_version": 1}
        Shard.objects.filter(pk=shard.pk).update(**older)
        path.unlink()
    return dataset


@pytest.mark.parametrize("stored_format", [1, 2])
@pytest.mark.parametrize(
    ("later", "others"),
    [
        pytest.param(b"".join(harvest("h", 5)), 0, id="unpacked"),
        pytest.param(wacz(gzipped(harvest("o", 2)), zstd.compress(b"".join(harvest("h", 5)))), 2, id="in a package"),
        pytest.param(wacz(gzipped(harvest("o", 2)), b"".join(harvest("h", 4))[:-20]), 2, id="cut in a package"),
        pytest.param(b"".join(harvest("o", 5)), 5, id="another"),
    ],
)
def test_what_an_older_release_read_is_recognised_in_another_packing(name, tmp_path, stored_format, later, others):
    stored_earlier(name, tmp_path, {"old.gz": gzipped(harvest("h", 5))}, stored_format)
    assert counted(read_in_turn(name, tmp_path, {"new": later})) == urls(("h", 5), ("o", others))


def with_a_frame(marker):
    """Unmarked, the frame is a page, as it was to older releases."""
    frame = record("response", http("<p>"), {"WARC-Target-URI": "http://w.com/", "WARC-Date": DATE} | marker)
    first, *others = harvest("h", 3)[1:]
    return [first, frame, *others]


MARKED = {"WARC-Resource-Type": "xhr"}


@pytest.mark.parametrize("stored_format", [1, 2])
@pytest.mark.parametrize("last", ["h", "x"], ids=["the same", "another last page"])
def test_a_file_is_the_same_although_an_older_release_found_other_pages_in_it(name, tmp_path, stored_format, last):
    base_64 = b64encode(bytes(range(200, 220))).decode()
    bare = record("resource", b"<p>", {"WARC-Target-URI": "h.com/bare", "Content-Type": "text/html"})

    def records(marker, site):
        return [*with_a_frame(marker), response("<p>", f"http://{site}.com/odd", date="2024-05", digest=base_64)]

    dataset = stored_earlier(name, tmp_path, {"old.gz": gzipped(records({}, "h"))}, stored_format)
    dataset.shards.update(skipped={"not a response": 1})
    if stored_format == 2:
        stored = pq.read_table(path := storage.address(dataset.shards.get().page_table))
        *others, odd = stored.to_pylist()
        odd |= {"captured": None, "digest": f"sha1:{base_64.upper().rstrip('=')}"}
        pq.write_table(pa.Table.from_pylist([*others, odd], stored.schema), path)
    read_in_turn(name, tmp_path, {"new": b"".join([bare, *records(MARKED, last)])})
    assert len(counted(dataset)) == (5 if last == "h" else 10)


@pytest.mark.parametrize(
    "old",
    [
        wacz(gzipped(harvest("o", 0)), gzipped(with_a_frame({}))),
        gzipped([*with_a_frame({}), record("metadata", b"")])[:-30],
    ],
    ids=["in a package", "cut"],
)
def test_an_older_copy_with_more_pages_is_still_a_copy(name, tmp_path, old):
    stored_earlier(name, tmp_path, {"old": old}, 2)
    dataset = read_in_turn(name, tmp_path, {"new": b"".join([*with_a_frame(MARKED), record("metadata", b"")])})
    assert counted(dataset).count("http://h.com/0") == 1


def test_what_an_older_package_holds_counts_only_there(name, tmp_path):
    a, b, c = harvest("a", 2), harvest("b", 3), harvest("c", 9)
    stored_earlier(name, tmp_path, {"old.wacz": wacz(gzipped(a), gzipped(b))}, 2)
    dataset = read_in_turn(name, tmp_path, {"b.warc": b"".join(b), "new.wacz": wacz(gzipped(c), b"".join(a))})
    assert counted(dataset) == urls(("a", 2), ("b", 3), ("c", 9))
    remove_shards(dataset.shards.filter(source="old.wacz"))
    assert counted(dataset) == urls(("a", 2), ("b", 3), ("c", 9))


@pytest.mark.parametrize("stored_format", [1, 2])
def test_packings_that_an_older_release_counted_twice_count_once_in_the_next_build(name, tmp_path, stored_format):
    files = {"h.warc": b"".join(harvest("h", 5)), "h.warc.gz": gzipped(harvest("h", 5)), "o": gzipped(harvest("o", 5))}
    if stored_format == 2:
        files |= {"p.wacz": wacz(gzipped(harvest("p", 1)), b"".join(harvest("o", 5)))}
    dataset = stored_earlier(name, tmp_path, files, stored_format)
    assert upgrade(dataset) == (stored_format == 2)
    reindex(dataset)
    assert build_of(work_on(dataset)).facts["pages"] == 9 + stored_format
    assert counted(dataset) == urls(("h", 5), ("o", 5), ("p", stored_format - 1))


def upgrade(dataset):
    """The migration's steps, on this dataset's rows alone. Returns whether they ask for a new index."""
    rows = {"Shard": dataset.shards, "Dataset": Dataset.objects.filter(pk=dataset.pk)}
    apps = SimpleNamespace(get_model=lambda _, model: SimpleNamespace(objects=rows[model]))
    migration, before = import_module("ingest.migrations.0012_sections"), rows["Dataset"].get().revision
    migration.index_repacked_files_again(apps, None)
    migration.read_miscounted_packages_again(apps, None)
    return rows["Dataset"].get().revision > before


def test_the_upgrade_reads_again_only_the_packages_that_were_miscounted(name, tmp_path):
    a, b, c, d = (gzipped(harvest(site, 2)) for site in "abcd")
    files = {"a.wacz": wacz(a, b), "b.wacz": wacz(b, c), "d.wacz": wacz(d)}
    dataset = stored_earlier(name, tmp_path, files, 2)
    write_files(tmp_path, files)

    assert not upgrade(dataset)
    assert [shard.source for shard in dataset.shards.active()] == ["b.wacz"]
    assert counted(work_on(dataset, [Shard])) == urls(*((site, 2) for site in "abcd"))


def test_todays_readings_cost_one_look_into_the_index_of_older_ones(name, tmp_path):
    dataset = read_files(name, write_files(tmp_path, {"a.wacz": wacz(*(gzipped(harvest(site, 2)) for site in "ab"))}))
    shard = dataset.shards.get()
    for recognise in (lambda: recognise_in_older(shard, tmp_path / "unread"), lambda: recognise_among_older(dataset)):
        with CaptureQueriesContext(connection) as queries:
            recognise()
        (query,) = (one["sql"] for one in queries if "sections" in one["sql"])
        assert "INDEX older_readings" in str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {query}").fetchall())

"""What a released version stored must open whole in every later one."""

import io
import re
import sqlite3
import tarfile
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from ingest.models import Dataset
from studies.census.needs import HAS_CENSUS, HAS_PUBLISHING
from studies.crawl.needs import HAS_TRAITS
from studies.domain_graph.basis import HAS_WHOLE_GRAPH
from studies.registry import TABLES
from studies.series.study import STUDY as COMPARISON
from studies.versions.changes import reindex, reread
from studies.versions.schedule import start_due_builds
from tests.project.stored.mended import mended
from tests.support.advisories import import_small_advisories
from tests.support.every_page import admin_addresses, dataset_addresses
from tests.support.in_process import (
    body_of,
    build_of,
    export,
    ingest,
    keyed,
    parse_csv,
    rows,
    run_study,
    work_on,
    write_files,
)
from tests.support.installation import Installation
from tests.support.known_loads import contacts, loads, tally
from tests.support.pages import text_of
from tests.support.random_crawls import as_warc, random_crawl, shard_files, with_frameworks, with_resources

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PATH_PARTS = {"code": "de", "source": "de", "target": "en", "host": "facebook.com", "number": 1}
A_READ_SITE = random_crawl(seed=1, shards=3, pages=15)[0].domain
PARAMETERS = {"other": "crawl", "with": "crawl@1", "library": "jQuery", "host": "scripts.net"}
MOVES = {"library-moves", "library-switches", "site-moves"}
# No released format counted the sizes of languages, so it has none to compare.
COMPARED = {table.name for table in COMPARISON.all_tables if "language_sizes" not in table.reads}
NOT_STORED = {"growth-models", "forecasts", "hypotheses", *COMPARED}
OF_OTHER_KINDS = {"selection", "language-history", "rank-agreement"} | {
    name for name, table in TABLES.items() if table.need in (HAS_CENSUS, HAS_WHOLE_GRAPH)
}
# Site types and shared sites need every page table to be of today's version, which takes a `reread`.
OF_WHOLE_FILES = {
    name for name, table in TABLES.items() if table.need not in (HAS_TRAITS, HAS_PUBLISHING)
} - OF_OTHER_KINDS
LACKING = re.compile(rb"The answer is not in this (data|version)|has no (scaling )?study")
EXPECTED_LACKS = re.compile(
    rb"The answer is not in this data: (files of crawl were read before page tables had the column (traits|alternates)"
    rb"|crawl has no (statistics of crawls|domain graph))"
)

EXPORT_ALL = """
from django.core.management import call_command
for name in {names!r}:
    dataset, version, table = name.split(".")
    call_command("export", dataset, table, "v=" + version)
"""


ARCHIVES = Path(__file__).with_name("stored")
FORMAT_1 = "format-1.tar.xz"
every_format = pytest.mark.parametrize("archive_name", sorted(path.name for path in ARCHIVES.glob("*.tar.xz")))
format_1 = pytest.mark.parametrize("archive_name", [FORMAT_1])


@pytest.fixture
def stored(archive_name, tmp_path):
    with tarfile.open(ARCHIVES / archive_name) as archive:
        archive.extractall(tmp_path, filter="data")
    with Installation(tmp_path / "home", PYTHONPATH=ROOT) as installation:
        yield installation


def run_on(stored, *checks):
    """In one process, which has the stored home for its own."""
    calls = "; ".join(f"tests.{check.__name__}()" for check in checks)
    stored.ok("shell", "--verbosity", "0", "--command", f"import tests.project.test_stored_data as tests; {calls}")


@every_format
def test_a_stored_home_gives_its_exports_and_its_page_tables_can_be_indexed_again(stored, tmp_path):
    files = sorted((tmp_path / "exports").iterdir())
    assert len(files) > 25
    assert b"version 3" in stored.ok("reindex", "crawl")
    script = EXPORT_ALL.format(names=[file.name for file in files])
    assert stored.ok("shell", "--verbosity", "0", "--command", script) == b"".join(map(mended, files))
    assert stored.ok("export", "crawl", "links") == (tmp_path / "exports" / "crawl.2.links").read_bytes()
    assert parse_csv(stored.ok("export", "crawl", "pages")) == todays_pages(tmp_path / "exports" / "crawl.2.pages")


@pytest.mark.parametrize("archive_name", [FORMAT_1, "format-2.tar.xz"])
def test_a_reindex_adds_implied_libraries_and_leaves_the_stored_versions_alone(stored, tmp_path):
    rule = b'[Bootstrap]\ncategory = "Interface"\nfiles = ["bootstrap"]\nneeds = ["Popper"]'
    stored.environment["ATLAS_LIBRARY_RULES"] = str(*write_files(tmp_path, {"rules.toml": rule}))
    run_on(stored, check_implied_libraries)


def check_implied_libraries():
    before = rows("crawl", "libraries")
    if build_of("crawl").holds(["loads"]):
        assert 0 < rows("crawl", "libraries", suffix="com")[0]["pages"] < before[0]["pages"]
    reindex(dataset := build_of("crawl").dataset)
    work_on(dataset)
    after = {row["library"]: row for row in rows("crawl", "libraries")}
    assert after["Popper"]["implied_pages"] == after["Bootstrap"]["pages"] > 0
    assert {row["markup_pages"] for row in after.values()} == {None}
    assert rows("crawl", "libraries", v=2) == before
    assert "dependency" not in rows("crawl", "library-pairs", v=2)[0]


def todays_pages(file):
    """Format 1 kept no dates."""
    return [{"captured": ""} | row for row in parse_csv(file.read_bytes())]


@format_1
def test_a_stored_home_has_its_dates_after_rereading(stored, stand_in):
    crawl, date = random_crawl(seed=1, shards=3, pages=15), "2025-11-09T08:07:06Z"
    for (path,) in stored.sql("SELECT source FROM ingest_shard"):
        stand_in.files[path] = as_warc([page for page in crawl if f"part-{page.shard:02}" in path], date=date)
    stored.environment["ATLAS_CC_URL"] = stand_in.url
    run_on(stored, check_rereading)


def check_rereading():
    client, before = staff_client(), rows("crawl", "pages")
    assert "Dates not in this data. crawl-atlas reread crawl " in text_of(client.get("/d/crawl/"))
    assert {row["date"] for row in rows("crawl", "trend-libraries")} == {"2025-11"}  # the month of its crawl
    dataset = build_of("crawl").dataset
    assert reread(dataset) == 3
    work_on(dataset)
    assert "Dates captured on 2025-11-09" in text_of(client.get("/d/crawl/"))
    assert rows("crawl", "pages") == [row | {"captured": "2025-11-09T08:07:06Z"} for row in before]
    assert rows("crawl", "pages", v=2) == before
    assert all(
        client.get(f"/d/crawl/{name}.csv").status_code == 200
        for name in TABLES.keys() - OF_WHOLE_FILES - OF_OTHER_KINDS
    )


def with_todays_facts():
    """The stored crawl, with what its release did not look for."""
    return with_resources(with_frameworks(random_crawl(seed=1, shards=3, pages=15), seed=1), seed=1)


@pytest.mark.parametrize("archive_name", ["format-2.tar.xz"])
def test_a_stored_home_gains_third_parties_and_markup_by_rereading(stored, stand_in):
    stand_in.publish(shard_files(with_todays_facts(), date="2025-11-09T08:07:06Z"))
    stored.environment["ATLAS_CC_URL"] = stand_in.url
    run_on(stored, check_scripts_alone, check_gaining_todays_facts, check_exports)


def check_scripts_alone():
    client, remedy = staff_client(), "crawl-atlas reread crawl"
    assert remedy in text_of(client.get("/d/crawl/scripts/trust/"), "main")
    assert "not in this version" in client.get("/d/crawl/third-parties.csv").text
    reindex(dataset := build_of("crawl").dataset)
    work_on(dataset)
    assert keyed("crawl", "third-parties", "host", "domains") == keyed("crawl", "script-hosts", "host", "domains", v=2)
    assert {row["font_domains"] for row in rows("crawl", "third-party-owners")} == {None}
    fonts = client.get("/d/crawl/third-parties.csv?what=font")
    assert (fonts.status_code, "not in this data" in fonts.text, remedy in fonts.text) == (404, True, True)


def check_gaining_todays_facts():
    crawl, dataset = with_todays_facts(), build_of("crawl").dataset
    assert reread(dataset) == 3
    work_on(dataset)
    parties = tally(crawl, lambda page: [(one.host, one.what) for one in contacts(page)])
    assert keyed("crawl", "third-parties", "host what", "pages domains") == parties
    assert {what for _, what in parties} == {"script", "style", "font", "frame"}
    marked = Counter(name for page in crawl for name in {one.library for one in loads(page) if one.how == "markup"})
    assert +Counter(keyed("crawl", "libraries", "library", "markup_pages")) == marked
    assert marked["Angular"] > 0
    trend = rows("crawl", "trend-libraries", library="jQuery", **{"with": "crawl@3"})
    assert [row["made_differently"] for row in trend] == ["version of the reader", None]


@every_format
def test_a_stored_home_opens_every_page_and_takes_a_new_file(stored, archive_name):
    if archive_name == FORMAT_1:
        afterwards = (check_exports, check_released_columns, check_running_the_study_again)
        run_on(stored, check_pages, check_samples, check_extending, check_old_beside_new, *afterwards)
    else:
        run_on(stored, check_pages, check_samples, check_extending, check_other_kinds_of_dataset, check_exports)


def stored_exports():
    """By dataset, version and table."""
    return {tuple(file.name.split(".")): mended(file) for file in Path("exports").iterdir()}


def tables_of_the_crawl():
    """Fits and comparisons are worked out when they are asked for, so they have no stored export."""
    tables = {table for dataset, _, table in stored_exports() if dataset == "crawl"} | NOT_STORED
    return tables if "site-scripts" in tables else tables - MOVES  # format 1 did not keep what each site loads


def check_pages():
    check_home_and_admin()
    check_dataset("crawl", None, must_have=tables_of_the_crawl())
    check_dataset("paper", None, must_have={"language-pairs"})


def check_samples():
    """A sample is drawn again today, and has the links that its study counted then."""
    samples = rows("crawl", "scaling", study=1)
    assert len(samples) > 1
    for sample in samples:
        drawn = {"files": sample["files"], "repeat": sample["repeat"]}
        links = rows("crawl", "sample-links", study=1, **drawn)
        assert len(links) == sample["edges"], drawn
        for direction, end in (("in", "target"), ("out", "source")):
            stored = keyed("crawl", "degrees", "files repeat degree", "vertices", study=1, direction=direction)
            counted = {degree: sites for (*of, degree), sites in stored.items() if of == [*drawn.values()] and degree}
            assert Counter(Counter(link[end] for link in links).values()) == counted, drawn


def check_extending():
    Path("advisories").mkdir()
    import_small_advisories(Path("advisories"))
    added = random_crawl(seed=2, shards=1, pages=10)
    ingest("crawl", write_files(Path.cwd(), shard_files(added)), "cld2", public=False)
    old_urls = [row["url"] for row in parse_csv(stored_exports()["crawl", "2", "pages"])]
    assert build_of("crawl").version == 3
    assert sorted(row["url"] for row in rows("crawl", "pages")) == sorted(old_urls + [page.url for page in added])


def check_other_kinds_of_dataset():
    """A slice, chosen sites and a web graph open. The first two can be indexed again with no download."""
    client, exports = staff_client(), stored_exports()
    for name in ("part", "sites", "web"):
        for path in ("", "languages/", "chord/"):
            assert not LACKING.search((answer := client.get(f"/d/{name}/{path}", follow=True)).content), (name, path)
            assert answer.status_code == 200, (name, path)
    for name, table in (("part", "hosts"), ("sites", "selection")):
        reindex(dataset := build_of(name).dataset)
        assert build_of(work_on(dataset)).version == 2
        assert export(name, table) == exports[name, "1", table]


def check_old_beside_new():
    run_study("crawl", sizes="1,2")
    check_home_and_admin()
    check_dataset("crawl", None, must_have=OF_WHOLE_FILES)
    check_dataset("crawl", 2, must_have=tables_of_the_crawl())
    check_dataset("paper", 1, must_have={"language-pairs"})


def check_exports():
    client = staff_client()
    for (dataset, version, table), stored_bytes in stored_exports().items():
        assert body_of(client.get(f"/d/{dataset}/{table}.csv?v={version}")) == stored_bytes, (dataset, version, table)


def check_released_columns():
    client = staff_client()
    for table, last in {"compare-libraries": b"other_share,change", "compare-language-pairs": b"change,thin"}.items():
        compared = body_of(client.get(f"/d/crawl/{table}.csv?v=2&other=crawl&other_v=1"))
        assert compared.splitlines()[0].endswith(last), table
    assert "pages over all pages" not in client.get("/d/crawl/tables/libraries/?v=2").text


def check_running_the_study_again():
    client, exports = staff_client(), stored_exports()
    lacking = client.get("/d/crawl/distances.csv?study=1")
    assert (lacking.status_code, "not in this version: study 1 ran before" in lacking.text) == (404, True)
    assert (len(rows("crawl", "hypotheses", study=1)), len(rows("crawl", "hypotheses"))) == (4, 7)
    assert body_of(client.get("/d/crawl/forecasts.csv?study=1")).rstrip().endswith(b"lowest,highest,tested")

    form = LexborHTMLParser(client.get("/d/crawl/graph/1/networks/").text).css_first("form.notice")
    fields = {field.attributes["name"]: field.attributes["value"] for field in form.css("input")}
    again = int(client.post(form.attributes["action"], fields).url.split("/")[-2])
    work_on(build_of("crawl").dataset)
    assert rows("crawl", "scaling", study=again, v=2) == rows("crawl", "scaling", study=1)
    assert all(rows("crawl", table, study=again) for table in ("distances", "degree-fits", "community-members"))
    assert rows("crawl", "network-sites", study=again)[0]["community_name"]
    assert body_of(client.get("/d/crawl/network-sites.csv?v=2&study=1")) == exports["crawl", "2", "network-sites"]


def staff_client():
    """Each has an address of its own, and so its own rate limits."""
    client = Client(SERVER_NAME="localhost", REMOTE_ADDR=f"127.1.0.{User.objects.count() + 1}")
    client.force_login(User.objects.create(username=uuid4().hex, is_staff=True, is_superuser=True))
    return client


def check_home_and_admin():
    client = staff_client()
    for url in ("/", *(f"/d/{dataset}/" for dataset in Dataset.objects.all()), *admin_addresses()):
        assert client.get(url).status_code == 200, url


def check_dataset(name, version, must_have):
    """Every address opens, or says what the data lacks. None of the tables in `must_have` is lacking."""
    client, has_all = staff_client(), OF_WHOLE_FILES.issubset(must_have)
    for route, table, url in dataset_addresses(name, version, PATH_PARTS, PARAMETERS):
        answer = client.get(url.replace(PATH_PARTS["host"], A_READ_SITE) if route == "site" else url, follow=True)
        body = body_of(answer)
        is_lacking = bool(LACKING.search(body))
        assert answer.status_code == 200 or (answer.status_code == 404 and is_lacking), (url, answer.status_code)
        if table in must_have or (table is None and has_all):
            assert not LACKING.search(EXPECTED_LACKS.sub(b"", body) if table is None else body), url
        if route == "package":
            assert zipfile.ZipFile(io.BytesIO(body)).testzip() is None, url


def test_twins_that_were_stored_under_two_names_count_once_in_the_next_version(tmp_path):
    with tarfile.open(ARCHIVES / FORMAT_1) as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.executescript("""
            CREATE TEMP TABLE twin AS SELECT * FROM ingest_shard WHERE state = 'done' LIMIT 1;
            UPDATE twin SET id = 999, source = 'twin.warc.gz', location = '/gone/twin.warc.gz';
            INSERT INTO ingest_shard SELECT * FROM twin;
            UPDATE ingest_shard SET state = 'damaged', reason = source || ' is damaged: it is cut.'
            WHERE sha256 = (SELECT sha256 FROM twin);
        """)
    with Installation(tmp_path / "home") as stored:
        result = stored.run("ingest", "crawl")
        assert (b"version 3" in result.stdout, b"twin.warc.gz is the same file as" in result.stderr) == (True, True)
        assert parse_csv(stored.ok("export", "crawl", "pages")) == todays_pages(tmp_path / "exports" / "crawl.2.pages")
        assert stored.ok("export", "crawl", "shards", "v=2") == (tmp_path / "exports" / "crawl.2.shards").read_bytes()
        assert stored.sql("SELECT damage FROM ingest_shard WHERE state = 'damaged'") == [("it is cut",)]


@format_1
def test_a_study_that_was_under_way_starts_again_and_measures_everything(stored):
    with closing(sqlite3.connect(stored.home / "atlas.sqlite3")) as database, database:
        database.execute("UPDATE studies_study SET state = 'queued'")
    run_on(stored, check_finishing_the_study)


def check_finishing_the_study():
    work_on(build_of("crawl").dataset)
    assert len(rows("crawl", "distances", study=1)) == len(rows("crawl", "scaling", study=1)) > 0


@pytest.mark.parametrize("archive_name", ["format-2.tar.xz"])
def test_a_count_that_gave_way_to_a_directory_follows_when_that_is_given_up(stored):
    with closing(sqlite3.connect(stored.home / "atlas.sqlite3")) as database, database:
        database.executescript("""
            CREATE TEMP TABLE web AS SELECT id FROM ingest_dataset WHERE name = 'web';
            UPDATE ingest_dataset SET next_directory_id = (SELECT min(id) FROM ingest_directory) WHERE id IN web;
            UPDATE ingest_shard SET page_table = 'kept' WHERE dataset_id IN web;
            UPDATE studies_build SET state = 'cancelled', number = NULL, manifest = NULL WHERE dataset_id IN web;
        """)
    run_on(stored, check_giving_up_the_directory)


def check_giving_up_the_directory():
    (dataset := build_of("web").dataset).drop_directory()
    start_due_builds()
    assert dataset.builds.filter(state="queued").exists()


@format_1
def test_data_from_a_newer_version_is_refused(stored):
    with closing(sqlite3.connect(stored.home / "atlas.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('ingest', '9999_later', '2100-01-01')"
        )
    result = stored.run("export", "crawl", "pages")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr == b"This data was written by a newer version of Crawl Atlas. Upgrade to open it.\n"

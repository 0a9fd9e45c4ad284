import shutil
import signal

import pytest
import requests

from tests.support.archives import record, response
from tests.support.in_process import parse_csv, write_files
from tests.support.installation import Installation
from tests.support.stand_in import hold
from tests.support.waiting import wait_until


def test_start_serves_what_export_writes_and_leaves_nothing_behind(embedded, crawl_files):
    leftovers = [embedded.home / "exports" / "made-earlier", embedded.home / "spill-dead" / "sorted"]
    for file in leftovers:
        file.parent.mkdir(parents=True)
        file.touch()
    server = embedded.start()
    assert [file for file in leftovers if file.exists()] == []
    assert b"version 1: 80 pages in 4 files" in embedded.ok("ingest", "mine", crawl_files[0].parent, "--public")
    served = requests.get(f"{embedded.site}/d/mine/language-pairs.csv?same=0&min_share=10").content
    assert served == embedded.ok("export", "mine", "language-pairs", "same=0", "min_share=10")
    assert len(parse_csv(served)) > 0

    assert requests.get(embedded.sign_in_link, allow_redirects=False).status_code == 302
    assert requests.get(embedded.sign_in_link, allow_redirects=False).status_code == 403
    assert "Cannot listen" in embedded.run("start", "--port", embedded.site.rpartition(":")[2]).stderr.decode()

    server.process.send_signal(signal.SIGINT)
    assert server.succeeds()
    assert embedded.processes() == []
    log = (embedded.home / "workers.log").read_text()
    assert "dataset mine, shard part-00.warc.gz: finished" in log
    assert "Traceback" not in log


def test_a_waiting_command_takes_over_when_the_holder_of_the_workers_is_killed(embedded, stand_in, crawl_files):
    stand_in.files["a.warc.gz"], stand_in.faults["a.warc.gz"] = crawl_files[0].read_bytes(), [hold]
    embedded.environment["ATLAS_LEASE_SECONDS"] = "600"
    holder = embedded.spawn("worker")
    wait_until((embedded.home / "workers.log").exists)
    command = embedded.spawn("ingest", "a", f"{stand_in.url}/a.warc.gz")
    assert stand_in.holding.wait(90)
    holder.process.kill()
    assert command.succeeds()
    assert embedded.processes() == []


def test_a_command_starts_only_the_workers_that_its_jobs_need(embedded, stand_in, crawl_files):
    stand_in.files["a.warc.gz"], stand_in.faults["a.warc.gz"] = crawl_files[0].read_bytes(), [hold]
    embedded.environment["ATLAS_LEASE_SECONDS"] = "600"
    embedded.spawn("ingest", "a", f"{stand_in.url}/a.warc.gz")
    assert stand_in.holding.wait(90)
    assert embedded.sql("SELECT role FROM explorer_worker") == [("reader",)]


def test_each_bad_file_gets_one_sentence_and_the_good_one_is_kept(embedded, crawl_files, tmp_path):
    bad = write_files(tmp_path, {"notes.warc": b"hello", "text.wet": record("conversion", b"x")})
    result = embedded.run("ingest", "mixed", crawl_files[0], "missing.warc.gz", *bad)
    assert result.returncode == 1
    assert result.stderr.decode().splitlines()[-3:] == [
        "missing.warc.gz does not exist.",
        "notes.warc is not a WARC, WAT, ARC or WACZ archive.",
        "text.wet is a WET file, which has text but no links or scripts.",
    ]
    assert len(parse_csv(embedded.ok("export", "mixed", "pages"))) == 20


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        ("ingest a nowhere.warc", {}, "nowhere.warc does not exist."),
        ("ingest a --crawl CC-MAIN-2025-47 --files 1", {}, "Crawl not found"),
        ("export nothing pages", {}, "There is no dataset named nothing."),
        ("export nothing page", {}, "There is no table named page."),
        ("reindex a", {"ATLAS_READERS": "many"}, "ATLAS_READERS must be a whole number"),
        ("reindex a", {"ATLAS_DATABASE_URL": "foo"}, "starts with postgres://"),
    ],
)
def test_a_mistake_gets_one_line_and_no_traceback(embedded, arguments, variables, message):
    embedded.environment |= variables
    result = embedded.run(*arguments.split())
    (line,) = result.stderr.decode().splitlines()
    assert (result.returncode, result.stdout, message in line) == (1, b"", True)


def test_imports_and_a_backup_that_is_restored_elsewhere(embedded, crawl_files, tmp_path):
    pairs, hosts = write_files(tmp_path, {"pairs.csv": b"de;en;3\n", "hosts.csv": b"never-crawled1.com,sv\n"})
    shutil.rmtree(embedded.home)  # so that the first two commands both find it new
    embedded.spawn("worker")
    embedded.ok("import_pairs", "paper", pairs)
    embedded.ok("ingest", "mine", *crawl_files)
    assert b"version 2" in embedded.ok("import_languages", "mine", hosts)
    before = embedded.exports("mine", ["hosts", "links"]), embedded.ok("export", "paper", "language-pairs")
    assert b"never-crawled1.com,0,sv,directory" in before[0]

    rules = b'["Mine"]\ncategory = "Utility"\nfiles = ["mine"]'
    page, rules = write_files(tmp_path, {"one.warc": response('<script src="/mine.js"></script>'), "r.toml": rules})
    embedded.environment["ATLAS_LIBRARY_RULES"] = str(rules)  # which the running worker does not have
    embedded.ok("ingest", "ruled", page)
    assert b"Mine,1,1" in embedded.ok("export", "ruled", "libraries")
    assert embedded.ok("reread", "ruled") == b"ruled has no page table of an older version.\n"

    embedded.kill_everything()
    shutil.move(embedded.home, tmp_path / "it's a [restored] home")
    with Installation(tmp_path / "it's a [restored] home") as restored:
        assert b"version 3" in restored.ok("reindex", "mine")
        assert (
            restored.exports("mine", ["hosts", "links"]),
            restored.ok("export", "paper", "language-pairs"),
        ) == before

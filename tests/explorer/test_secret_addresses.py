"""No visitor gets a password in an address, or an address from which a dataset's file could be fetched."""

import io
import random
import zipfile
from pathlib import Path

import can_ada
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest import storage
from ingest.formats.hosts.urls import CREDENTIALS, without_credentials
from ingest.sources.source import Source
from studies.builds.sql_files import adapter_files
from studies.versions.changes import reindex
from tests.support.archives import response, revisit, sha1, wat_records
from tests.support.every_page import dataset_addresses
from tests.support.in_process import (
    add_sources,
    attach_file_directory,
    body_of,
    import_pairs,
    ingest,
    rows,
    work_on,
    write_files,
)
from tests.support.packs import all_text

PAGE = "https://alice:PASSWORD@site.org/a"
SCRIPTS = ["jquery.js", "//bob:PASSWORD@cdn.net/jquery-1.7.js", "https://cdn.net/npm/vue@3/vue.js"]
HTML = '<a href="https://linked.org/">x</a>' + "".join(f'<script src="{src}"></script>' for src in SCRIPTS)
HTML += '<script type="text/plain" data-src="https://eve:PASSWORD@cdn.net/late.js"></script>'
DATE = "2025-01-01T00:00:00Z"
NAMES = {
    "https://op:TOKEN@host.org/s/TOKEN/download": "download",
    "https://host.org/TOKEN/a.warc.gz;jsessionid=TOKEN": "a.warc.gz",
    "https://host.org/a.warc.gz%3Bkey=TOKEN.x1": "a.warc.gz",
    "https://host.org/o/TOKEN%2Fmy%20crawl.wacz?key=TOKEN": "my crawl.wacz",
    "https://host.org/TOKEN": "download",
    "https://TOKEN.host.org": "download",
    "https://host.org/get/key=TOKEN.warc": "download",
    "s3://TOKEN/a.warc": "a.warc",
    "https://data.commoncrawl.org.host.org/TOKEN/a.warc": "a.warc",
    "s3://commoncrawl/crawl-data/a.warc.gz": "s3://commoncrawl/crawl-data/a.warc.gz",
    "https://data.commoncrawl.org/crawl-data/a.warc.gz": "https://data.commoncrawl.org/crawl-data/a.warc.gz",
}


def all_served(client, name, version=None):
    """Every page and table as text. The zip holds the Parquet files."""
    parts = {"code": "de", "source": "de", "target": "en", "host": "site.org", "number": 1}
    for route, _, url in dataset_addresses(name, version, parts, {"library": "jQuery", "host": "cdn.net"}):
        if (
            route not in ("parquet", "csv", "embed", "chart", "table")
            and (answer := client.get(url)).status_code == 200
        ):
            if route == "package":
                package = zipfile.ZipFile(io.BytesIO(body_of(answer)))
                yield package.read("datapackage.json").decode()
                tables = (package.read(file) for file in package.namelist() if file.endswith(".parquet"))
                yield from (str(pq.read_table(io.BytesIO(table)).to_pylist()) for table in tables)
            elif route == "pack":
                yield all_text(body_of(answer))
            else:
                yield body_of(answer).decode()


def test_credentials_go_however_they_are_written_and_nothing_else_does():
    draw, connection, base = random.Random(1), duckdb.connect(), can_ada.parse("ftp://base.org/")
    for _ in range(300):
        start = draw.choice(["https://", "HTTP://", " http:", "https:/\\", "//", "\\\\"])
        user = draw.choice(["", "a@", "a:b@", ":b@", "a@b:c%40@", "@"])
        rest = "host.org" + draw.choice(["", ":81"]) + draw.choice(["", "/@me", "//a:b@c", "?to=a@b", "#@", "\\@"])
        assert without_credentials(url := start + user + rest) == start + rest
        assert connection.execute(r"SELECT regexp_replace(?, ?, '\1')", [url, CREDENTIALS]).fetchone() == (
            start + rest,
        )
        assert ((base + url).hostname, (base + without_credentials(url)).username) == ("host.org", "")
    assert without_credentials("vue@3/vue.js") == "vue@3/vue.js"


@pytest.mark.parametrize("kind", ["warc", "wat"])
def test_no_table_and_no_page_table_has_credentials(name, tmp_path, kind):
    warc = response(HTML, PAGE, date=DATE, digest=sha1(HTML)) + revisit(f"{PAGE}b", DATE, None, PAGE, DATE)
    archive = warc if kind == "warc" else b"".join(wat_records(PAGE, ["https://linked.org/"], SCRIPTS))
    dataset = ingest(name, write_files(tmp_path, {f"a.{kind}": archive}))
    assert [row["url"] for row in rows(name, "pages")] == ["https://site.org/a", "https://site.org/ab"][
        : 1 + (kind == "warc")
    ]
    assert "PASSWORD" not in str(pq.read_table(storage.address(dataset.shards.get().page_table)).to_pylist())
    assert {"https://site.org/jquery.js", SCRIPTS[2]} <= {row["script"] for row in rows(name, "site-scripts")}


@pytest.mark.slow
def test_a_build_that_stored_credentials_serves_none_and_no_search_finds_them(visitor, name, tmp_path):
    dataset = ingest(name, write_files(tmp_path, {"a.warc": response(HTML, "https://site.org/a")}))
    file = Path(storage.address(dataset.shards.get().page_table))
    (row,) = (table := pq.read_table(file)).to_pylist()
    for address in (row, *row["scripts"], *row["deferred"]):  # as earlier releases read them
        address["url"] = address["url"].replace("://", "://alice:PASSWORD@")
    pq.write_table(pa.Table.from_pylist([row], table.schema), file)
    dataset.shards.update(page_table_version=2)
    reindex(dataset)
    work_on(dataset)

    served = "".join(all_served(visitor, name, 2))
    assert ("https://site.org/a" in served, "https://cdn.net/late.js" in served, "PASSWORD" in served) == (
        True,
        True,
        False,
    )
    assert (len(rows(name, "pages", q="site.org/a")), rows(name, "pages", q="PASSWORD")) == (1, [])


@pytest.mark.parametrize(("address", "public_name"), NAMES.items())
def test_a_file_is_named_without_its_address_in_old_builds_too(address, public_name):
    assert Source(address).name == public_name
    (adapter,) = (file for file in adapter_files() if file.path.stem == "shards")
    old_name = address.replace("op:TOKEN@", "").partition("?")[0]
    reason = f"{old_name} is the same file as https://host.org/my TOKEN/b, and counts once."
    with duckdb.connect() as connection:
        connection.execute("CREATE SCHEMA stored")
        connection.execute(
            "CREATE TABLE stored.shards AS SELECT 0 position, 0 shard, ? source, '' state, 0 pages, ? reason",
            [old_name, reason],
        )
        (found,) = connection.sql(adapter.sql).select("source, reason").fetchall()
    assert found == (public_name, f"{public_name} is the same file as another file, and counts once.")


@pytest.mark.slow
def test_no_page_has_the_address_of_a_source_a_directory_or_imported_pairs(visitor, name, stand_in, configure):
    configure(ATLAS_CC_URL="http://127.0.0.1:9")
    archive = response(HTML, "https://site.org/a")
    published = {"a/download": archive, "a.warc;jsessionid=TOKEN": archive, "hosts": b"linked.org,de", "p": b"de,en,1"}
    stand_in.files |= {f"s/TOKEN/{path}": data for path, data in published.items()}
    *archives, hosts, pairs, missing = (Source.named(f"{stand_in.url}/s/TOKEN/{path}") for path in [*published, "gone"])
    dataset = add_sources(name, [*archives, missing], public=True)
    attach_file_directory(dataset, hosts, patience=1)
    work_on(dataset)
    work_on(import_pairs(f"{name}-pairs", pairs, public=True, patience=1))
    assert sorted(row["state"] for row in rows(name, "shards")) == ["done", "duplicate", "failed"]
    served = "".join([*all_served(visitor, name), *all_served(visitor, f"{name}-pairs", 1)])
    assert ("a.warc" in served, "TOKEN" in served, stand_in.url in served) == (True, False, False)

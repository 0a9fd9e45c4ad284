"""Packs a small ATLAS_HOME with its exports. Run `python -m tests.project.stored.write` once for each new format."""

import os
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import django


def write():
    from studies.index.manifest import FORMAT_VERSION
    from studies.registry import TABLES
    from tests.support.installation import Installation
    from tests.support.random_crawls import random_crawl, shard_files
    from tests.support.stand_in import CRAWL, StandIn

    server, home = StandIn(), Path(os.environ["ATLAS_HOME"])
    server.publish(shard_files(random_crawl(seed=1, shards=3, pages=15)))
    server.files |= {"pairs.csv": b"de,en,3\nzh-tw,ja,2\n", "hosts.csv": b"never-crawled1.com,sv\n"}
    (exports := home.with_name("exports")).mkdir()
    with Installation(home, ATLAS_CC_URL=server.url) as atlas:
        atlas.ok("ingest", "crawl", "--crawl", CRAWL, "--files", 3, "--kind", "warc", "--detector", "cld2")
        atlas.ok("import_languages", "crawl", f"{server.url}/hosts.csv")
        atlas.ok("study", "crawl")
        atlas.ok("import_pairs", "paper", f"{server.url}/pairs.csv")
        # Fits are worked out when they are asked for, so they are not stored data.
        stored = [
            name for name in TABLES if not name.startswith(("compare-", "trend-", "growth-", "forecasts", "hypotheses"))
        ]
        for dataset, version, tables in (
            ("crawl", 1, ["hosts"]),
            ("crawl", 2, stored),
            ("paper", 1, ["language-pairs"]),
        ):
            for table in tables:
                (exports / f"{dataset}.{version}.{table}").write_bytes(
                    atlas.ok("export", dataset, table, f"v={version}")
                )

    with closing(sqlite3.connect(home / "atlas.sqlite3")) as database:
        database.execute("VACUUM")
    for page in home.rglob("*.html"):
        page.write_text("The network page holds d3graph's code, which does not belong in this repository.")
    with tarfile.open(Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"), "x:xz") as archive:
        for path in (home / "atlas.sqlite3", home / "store", exports):
            archive.add(path, path.relative_to(home.parent))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ATLAS_HOME": f"{folder}/home", "DJANGO_SETTINGS_MODULE": "explorer.settings"}
        django.setup()
        write()

"""Stores a small ATLAS_HOME with its exports. Run `python -m tests.project.stored.write` once for each new format.

With `packs`, it stores a pack of each of its datasets instead.
"""

import os
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

from explorer.start_up import start_up

# Fits and comparisons are worked out when they are asked for, so they are not stored data.
_WORKED_OUT = ("compare-", "trend-", "growth-", "forecasts", "hypotheses")


def publish_sources(server):
    from tests.support import advisories, cdx, random_crawls, web_graphs

    pages = random_crawls.random_crawl(seed=1, shards=3, pages=15)
    server.publish(random_crawls.shard_files(pages, date="2025-11-09T08:07:06Z"))
    web_graphs.publish_graph(server, graph := web_graphs.random_graph(seed=1, domains=12, edges=200))
    web_graphs.publish_index(server, graph.votes, web_graphs.CRAWLS[0])
    cdx.publish_crawl(server, cdx.small_web(), digest=lambda _: "A" * 32)  # stored data has its blocks' offsets
    server.files |= advisories.FILES | {"pairs.csv": b"de,en,3\nzh-tw,ja,2\n", "hosts.csv": b"never-crawled1.com,sv\n"}


def fill(home):
    """With a dataset of each kind, by the commands that a user would run."""
    from ingest.imports.advisories import VERSIONS_FILE
    from tests.support import cdx, domain_graphs, stand_in, statistics, web_graphs
    from tests.support.installation import Installation

    server, graph_crawl = stand_in.StandIn(), web_graphs.CRAWLS[0]
    publish_sources(server)
    best = ["facebook.com", "site1.de", "site2.de", "site2.com", "site3.de"]
    domain_graphs.publish_domain_graph(server, best, [(one, best[0]) for one in best[1:]], release=web_graphs.RELEASE)
    server.files["languages.csv"] = statistics.random_statistics()[0].encode()
    (home.parent / "list.csv").write_text("site,country\nsite1.de,DE\nsite2.de,DE\nsite3.de,AT\nunread.de,AT\n")

    with closing(server), Installation(home, ATLAS_CC_URL=server.url, ATLAS_REQUEST_INTERVAL=0) as atlas:
        atlas.ok("import_advisories", f"{server.url}/{VERSIONS_FILE}")
        atlas.ok("ingest", "crawl", "--crawl", stand_in.CRAWL, "--files", 3, "--kind", "warc", "--detector", "cld2")
        atlas.ok("import_languages", "crawl", f"{server.url}/hosts.csv")
        atlas.ok("study", "crawl")
        atlas.ok("slice", "part", "crawl", "--suffix", "com")
        atlas.ok("ingest", "sites", "--crawl", cdx.CRAWL, "--language", "de", "--sites", 5, "--detector", "cld2")
        atlas.ok("ingest", "web", "--webgraph", "latest", "--crawl", graph_crawl)
        atlas.ok("import_pairs", "paper", f"{server.url}/pairs.csv", "--date", "2012")
        atlas.ok("describe", "paper", "--title", "Two pairs", "--licence", "CC0-1.0")
        atlas.ok("ingest", "listed", "--crawl", cdx.CRAWL, "--domains", "list.csv", "--detector", "cld2")
        atlas.ok("import_ranks", "listed")
        atlas.ok("ingest", "whole", "--domaingraph", "latest")
        atlas.ok("ingest", "sizes", "--census", "--crawl", graph_crawl)
        atlas.ok("import_statistics", "shares", f"{server.url}/languages.csv")
        atlas.ok("pack", "paper", "paper.atlas")
        atlas.ok("open", "paper.atlas", "--as", "opened")


def write_exports(folder):
    """Every table that a version has, in a file named DATASET.VERSION.TABLE."""
    from studies.builds.errors import NotFoundError
    from studies.models import Build
    from studies.registry import TABLES
    from studies.tables.parameters import ParameterError
    from tests.support.in_process import export

    folder.mkdir()
    for name, version in Build.objects.exclude(number=None).values_list("dataset__name", "number"):
        for table in (table for table in TABLES if not table.startswith(_WORKED_OUT)):
            with suppress(NotFoundError, ParameterError):  # a domain graph's links need one end
                data = export(name, table, v=version)
                (folder / f"{name}.{version}.{table}").write_bytes(data)
    connection.close()


def write_packs(folder, exports):
    """Of the latest versions, whose exports alone are kept."""
    from ingest.models import Dataset
    from tests.support.in_process import build_of
    from tests.support.packs import pack_of

    folder.mkdir()
    latest = [build_of(dataset) for dataset in Dataset.objects.all()]
    for build in latest:
        (folder / f"{build.name}.atlas").write_bytes(pack_of(build.name, pages=not build.manifest.provenance.pack))
    for file in exports.iterdir():
        if not file.name.startswith(tuple(f"{build.name}.{build.version}." for build in latest)):
            file.unlink()


def store(home, parts, target):
    with closing(sqlite3.connect(home / "atlas.sqlite3")) as database:
        database.execute("VACUUM")
    local_paths = [bytes(folder) for folder in (home.parent, Path(__file__).parents[3])]
    for file in (file for part in parts for file in (part, *part.rglob("*")) if file.is_file()):
        assert not any(path in file.read_bytes() for path in local_paths), f"{file} names a folder of this machine"
    with tarfile.open(target, "x:xz", preset=9) as archive:
        for part in parts:
            archive.add(part, part.relative_to(home.parent), filter=_without_owner)


def _without_owner(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    with tempfile.TemporaryDirectory() as folder:
        home, exports = Path(folder) / "home", Path(folder) / "exports"
        for variable in [name for name in os.environ if name.startswith("ATLAS_")]:
            del os.environ[variable]
        os.environ |= {"ATLAS_HOME": str(home), "DJANGO_SETTINGS_MODULE": "explorer.settings"}
        start_up()
        from ingest import __version__
        from studies.builds.manifest import FORMAT_VERSION

        fill(home)
        write_exports(exports)
        if sys.argv[1:] == ["packs"]:
            write_packs(packs := Path(folder) / "packs", exports)
            store(home, [packs, exports], Path(__file__).with_name("packs") / f"{__version__}.tar.xz")
        else:
            parts = [home / "atlas.sqlite3", home / "store", exports]
            store(home, parts, Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"))


if __name__ == "__main__":
    main()

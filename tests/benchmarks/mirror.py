"""The tutorial's first question, against stand-ins that are as slow and as strict as Common Crawl and its mirror."""

import io
import time
from contextlib import closing
from itertools import pairwise
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process
from tests.support.installation import Installation
from tests.support.mirror import Mirror
from tests.support.stand_in import CRAWL, StandIn

_SITES, _PAGES, _PARTS, _ROW_GROUPS = 1000, 3, 300, 5
_ROUND_TRIP_SECONDS = 0.1
_BYTES_A_SECOND = 100e6 / 8 / 2  # for each of two readers
_REAL_BYTES = {".parquet": 330_000, "cluster.idx": 125e6, ".warc.gz": 35_000, ".gz": 280_000}  # of one answer


def run(bench):
    in_fresh_process(_ingest, bench.folder, bench.full)


def _ingest(folder, is_full):
    share = 1 if is_full else 10
    hosts = [f"site{number}.de" for number in range(_SITES // share)]
    report.heading(f"The mirror: {len(hosts):,} sites of one language, with a directory of {_PARTS // share} files")
    with closing(StandIn()) as server:
        _publish(server, hosts, _PARTS // share)
        with closing(Mirror(server.files)) as mirror:
            server.outage = lambda handler: _send_slowly(handler, share)
            mirror.send = server.outage
            mirror.outage = lambda handler: _resolve_slowly(handler, mirror)
            addresses = {"ATLAS_CC_URL": server.url, "ATLAS_CC_MIRROR": mirror.address, "ATLAS_READERS": 2}
            with Installation(folder / "mirror", **addresses) as atlas:
                began = time.monotonic()
                command = atlas.spawn("ingest", "german", "--crawl", CRAWL, "--language", "de", "--sites", len(hosts))
                assert command.process.wait() == 0, command.output
                minutes = (time.monotonic() - began) / 60
                assert atlas.ok("export", "german", "pages").count(b"https://") == _PAGES * len(hosts)
    report.at_most("From start to exit", "", minutes, 20 / share, " minutes")
    gaps = [later.time - earlier.time for earlier, later in pairwise(server.requests)]
    report.note("Requests to Common Crawl", f"{len(server.requests):,}, at least {min(gaps):.2f} s apart")
    report.note(
        "Requests to the mirror", f"{len(mirror.requests):,}, of which {len(mirror.resolved()):,} resolve a file"
    )
    report.at_most("Refused by the mirror", "", mirror.refusals, 0, "")


def _publish(server, hosts, parts):
    """As in a real crawl, hardly any two of the pages share a file."""
    jobs.start_django()
    from tests.support.cdx import page, publish_crawl

    pages = [page(f"https://{host}/{number}", "de") for host in hosts for number in range(_PAGES)]
    publish_crawl(server, pages, block_lines=5 * _PAGES, crawl=CRAWL, archives=len(pages))
    others = _index_file([f"site{number}.com" for number in range(len(hosts))], "eng")
    files = {f"part-{number:05}.zstd.parquet": others for number in range(parts)}
    files["part-00000.zstd.parquet"] = _index_file(hosts, "deu")
    server.publish(files, "cc-index-table", CRAWL, f"cc-index/table/cc-main/warc/crawl={CRAWL}/subset=warc")


def _index_file(hosts, language):
    """Wide columns lie between and after the two that are read, so that each takes a request."""
    wide = [Random(number).randbytes(2**20 // len(hosts)) for number in range(len(hosts))]
    table = pa.table({"url_host_name": hosts, "url": wide, "content_languages": [language] * len(hosts), "key": wide})
    pq.write_table(table, file := io.BytesIO(), len(hosts) // _ROW_GROUPS, write_statistics=False)
    return file.getvalue()


def _send_slowly(handler, share):
    path = handler.path.partition("?")[0]
    size = next((size for ending, size in _REAL_BYTES.items() if path.endswith(ending)), 0)
    time.sleep(_ROUND_TRIP_SECONDS + size / _BYTES_A_SECOND / (share if path.endswith(".idx") else 1))
    handler.send_file()


def _resolve_slowly(handler, mirror):
    time.sleep(_ROUND_TRIP_SECONDS * handler.path.startswith("/resolve/"))
    mirror.answer(handler)

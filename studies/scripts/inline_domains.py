"""Which of the names in inline code are hosts. That needs the suffix list, which Spark's executors lack."""

from pathlib import Path

from ingest.formats.hosts.urls import site_of_host
from studies.builds.lists import Lists
from studies.builds.products import Batches, WorkerProduct, batch_of
from studies.scripts.products import text_columns


def _inline_domains(_: Lists, __: Path, hosts: Batches) -> Batches:
    for batch in hosts:
        names = batch["host"].to_pylist()
        rows = [(host, site.domain) for host in names if (site := site_of_host(host.removeprefix("*.")))]
        yield batch_of(rows, INLINE_DOMAINS.schema)


INLINE_DOMAINS = WorkerProduct(
    name="scripts.inline_domains",
    version=1,
    row="A row is one valid host of a script that inline code names, with its domain.",
    reads=("scripts.inline_hosts",),
    schema=text_columns("host", "script_domain"),
    make=_inline_domains,
)

"""Which of the names in inline code are hosts. That needs the suffix list, which Spark's executors lack."""

from pathlib import Path

from ingest.formats.hosts.urls import site_of_host
from studies.builds.lists import Lists
from studies.builds.products import Batches, PythonProducts, Rows, WorkerProduct, text_columns

PRODUCTS = PythonProducts()


@PRODUCTS.declare(WorkerProduct, text_columns("host", "script_domain"), "scripts.inline_hosts")
def inline_domains(_: Lists, __: Path, hosts: Batches) -> Rows:
    """A row is one valid host of a script that inline code names, with its domain."""
    for batch in hosts:
        names = batch["host"].to_pylist()
        yield [(host, site.domain) for host in names if (site := site_of_host(host.removeprefix("*.")))]

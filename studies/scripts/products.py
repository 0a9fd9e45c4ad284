"""The products that apply the library rules, the list of owners and the advisories. Spark's executors make most."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import Batches, MappedProduct, WorkerProduct, batch_of
from studies.scripts.owners import owners_of
from studies.scripts.recognition.advisories import Judge, compromises_of
from studies.scripts.recognition.recogniser import Recogniser, suffixes
from studies.scripts.recognition.rules import SERVICE_CATEGORIES, rules_of

_ADDRESS = ("deciding_host", "path", "query")
_MATCH = ("library", "category", "version")
_IS_WIDGET, _IS_SCRIPT = pa.field("is_widget", pa.bool_()), pa.field("is_script", pa.bool_())


def text_columns(*names: str) -> pa.Schema:
    return pa.schema(dict.fromkeys(names, pa.string()))


def _ruled_libraries(lists: Lists, _: Path) -> Iterator[pa.RecordBatch]:
    yield batch_of([(rule.name,) for rule in rules_of(lists).libraries], RULED_LIBRARIES.schema)


def _listed_hosts(lists: Lists, _: Path) -> Iterator[pa.RecordBatch]:
    hosts = {*Recogniser(rules_of(lists)).deciding_hosts, *owners_of(lists), *compromises_of(lists)}
    yield batch_of([(host,) for host in sorted(hosts)], LISTED_HOSTS.schema)


def _deciding_hosts(lists: Lists, hosts: Batches) -> Iterator[pa.RecordBatch]:
    decides = Recogniser(rules_of(lists)).deciding_suffixes
    for batch in hosts:
        yield batch_of([(host,) for host in batch["host"].to_pylist() if decides(host)], DECIDING_HOSTS.schema)


def _recognised_addresses(lists: Lists, addresses: Batches) -> Iterator[pa.RecordBatch]:
    recognise = Recogniser(rules_of(lists)).script
    for batch in addresses:
        rows = zip(*(batch[name].to_pylist() for name in _ADDRESS), strict=True)
        yield batch_of([(*row, *match) for row in rows for match in recognise(*row)], RECOGNISED_ADDRESSES.schema)


def _recognised_inline(lists: Lists, addresses: Batches) -> Iterator[pa.RecordBatch]:
    recogniser = Recogniser(rules_of(lists))
    for batch in addresses:
        rows = []
        for address in batch["address"].to_pylist():
            is_script = recogniser.inline_script(address)
            matches: Sequence[tuple[str | None, ...]] = recogniser.inline(address) or [(None, None, None)] * is_script
            host = address.partition("/")[0]
            rows += [(address, host, *match, match[1] in SERVICE_CATEGORIES, is_script) for match in matches]
        yield batch_of(rows, RECOGNISED_INLINE.schema)


def _noted_hosts(lists: Lists, hosts: Batches) -> Iterator[pa.RecordBatch]:
    owners, compromises = owners_of(lists), compromises_of(lists)
    for batch in hosts:
        rows = []
        for host in batch["host"].to_pylist():
            names = list(suffixes(host))
            owner = next((owners[name] for name in names if name in owners), None)
            compromise = next((compromises[name] for name in names if name in compromises), None)
            if owner or compromise:
                rows.append((host, owner, *(compromise or (None, None, None))))
        yield batch_of(rows, NOTED_HOSTS.schema)


def _judged_versions(lists: Lists, versions: Batches) -> Iterator[pa.RecordBatch]:
    judge = Judge(lists)
    for batch in versions:
        rows: list[tuple[str | None, ...]] = []
        for library, version in zip(batch["library"].to_pylist(), batch["version"].to_pylist(), strict=True):
            if version and (found := judge.advisories(library, version)) is not None:
                advisories: Sequence[tuple[str | None, ...]] = found or [(None, None, None, None)]
                rows += [(library, version, *advisory) for advisory in advisories]
        yield batch_of(rows, JUDGED_VERSIONS.schema)


RULED_LIBRARIES = WorkerProduct(
    name="scripts.ruled_libraries",
    version=1,
    row="A row is one library that has a rule, whether or not a page loads it.",
    schema=text_columns("library"),
    make=_ruled_libraries,
)
LISTED_HOSTS = WorkerProduct(
    name="scripts.listed_hosts",
    version=1,
    row="A row is one host that a rule, the list of owners or the list of compromised hosts names.",
    schema=text_columns("host"),
    make=_listed_hosts,
)
DECIDING_HOSTS = MappedProduct(
    name="scripts.deciding_hosts",
    version=1,
    row="A row is one script host that a rule names, or that serves packages.",
    reads=("scripts.tag_hosts",),
    split=True,
    schema=text_columns("deciding_host"),
    make=_deciding_hosts,
)
RECOGNISED_ADDRESSES = MappedProduct(
    name="scripts.recognised_addresses",
    version=1,
    row="A row is one script address with one library that it loads.",
    reads=("scripts.script_addresses",),
    split=True,
    schema=text_columns(*_ADDRESS, *_MATCH),
    make=_recognised_addresses,
)
RECOGNISED_INLINE = MappedProduct(
    name="scripts.recognised_inline",
    version=2,
    row="A row is one address from inline code with one library that it loads, or none if its script is unknown.",
    reads=("scripts.inline_addresses",),
    split=True,
    schema=text_columns("address", "host", *_MATCH).append(_IS_WIDGET).append(_IS_SCRIPT),
    make=_recognised_inline,
)
NOTED_HOSTS = MappedProduct(
    name="scripts.noted_hosts",
    version=1,
    row="A row is one external host that has a known owner, or is known to have been compromised.",
    reads=("scripts.external_hosts",),
    split=True,
    schema=text_columns("host", "owner", "compromise", "severity", "link"),
    make=_noted_hosts,
)
JUDGED_VERSIONS = MappedProduct(
    name="scripts.judged_versions",
    version=1,
    row="A row is one version of a library with one advisory whose range holds it, or with none if no range does.",
    reads=("scripts.library_versions",),
    schema=text_columns("library", "version", "advisory", "severity", "link", "summary"),
    make=_judged_versions,
)

PRODUCTS = [
    RULED_LIBRARIES,
    LISTED_HOSTS,
    DECIDING_HOSTS,
    RECOGNISED_ADDRESSES,
    RECOGNISED_INLINE,
    NOTED_HOSTS,
    JUDGED_VERSIONS,
]

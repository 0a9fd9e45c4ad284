"""The products that apply the library rules."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from studies.index.lists import Lists
from studies.index.products import Batches, MappedProduct, WorkerProduct, batch_of
from studies.scripts.recognition import Recogniser
from studies.scripts.rules import rules_of

_ADDRESS = ("deciding_host", "path", "query")
_MATCH = ("library", "category", "version")


def _text_columns(*names: str) -> pa.Schema:
    return pa.schema(dict.fromkeys(names, pa.string()))


def _ruled_libraries(lists: Lists, _: Path) -> Iterator[pa.RecordBatch]:
    yield batch_of([(rule.name,) for rule in rules_of(lists).libraries], RULED_LIBRARIES.schema)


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
    recognise = Recogniser(rules_of(lists)).inline
    for batch in addresses:
        rows = [(address, *match) for address in batch["address"].to_pylist() for match in recognise(address)]
        yield batch_of(rows, RECOGNISED_INLINE.schema)


RULED_LIBRARIES = WorkerProduct(
    name="scripts.ruled_libraries",
    version=1,
    row="A row is one library that has a rule, whether or not a page loads it.",
    schema=_text_columns("library"),
    make=_ruled_libraries,
)
DECIDING_HOSTS = MappedProduct(
    name="scripts.deciding_hosts",
    version=1,
    row="A row is one script host that a rule names, or that serves packages.",
    reads=("scripts.tag_hosts",),
    split=True,
    schema=_text_columns("deciding_host"),
    make=_deciding_hosts,
)
RECOGNISED_ADDRESSES = MappedProduct(
    name="scripts.recognised_addresses",
    version=1,
    row="A row is one script address with one library that it loads.",
    reads=("scripts.script_addresses",),
    split=True,
    schema=_text_columns(*_ADDRESS, *_MATCH),
    make=_recognised_addresses,
)
RECOGNISED_INLINE = MappedProduct(
    name="scripts.recognised_inline",
    version=1,
    row="A row is one string from inline code with one service that it loads.",
    reads=("scripts.inline_addresses",),
    split=True,
    schema=_text_columns("address", *_MATCH),
    make=_recognised_inline,
)

PRODUCTS = [RULED_LIBRARIES, DECIDING_HOSTS, RECOGNISED_ADDRESSES, RECOGNISED_INLINE]

"""The products that apply the library rules, the list of owners and the advisories. Spark's executors make most."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import Batches, MappedProduct, PythonProducts, Rows, WorkerProduct, text_columns
from studies.scripts.owners import owners_of
from studies.scripts.recognition.advisories import Judge, compromises_of
from studies.scripts.recognition.markup import Mark, MarkupRecogniser
from studies.scripts.recognition.recogniser import recogniser_of, suffixes
from studies.scripts.recognition.rules import SERVICE_CATEGORIES, rules_of

PRODUCTS = PythonProducts()

_ADDRESS = ("deciding_host", "path", "query")
_MATCH = [*text_columns("library", "category", "version"), ("is_part", "bool")]
_RECOGNISED = pa.schema([*text_columns(*_ADDRESS), *_MATCH, ("is_service", "bool")])
_INLINE = pa.schema([*text_columns("address", "host"), *_MATCH, ("is_widget", "bool"), ("is_script", "bool")])
_MARKED = pa.schema([("layout", "int64"), ("in_wat", "bool"), *text_columns(*Mark._fields)])
_NEEDED = pa.schema([*text_columns("library", "need", "category"), ("stand_ins", pa.list_(pa.string()))])
_NOTES = text_columns("host", "owner", "compromise", "severity", "link")
_VERDICTS = text_columns("library", "version", "advisory", "severity", "link", "summary")


@PRODUCTS.declare(WorkerProduct, text_columns("library"))
def ruled_libraries(lists: Lists, _: Path) -> Rows:
    """A row is one library that has a rule, whether or not a page loads it."""
    yield [(rule.name,) for rule in rules_of(lists).libraries]


@PRODUCTS.declare(WorkerProduct, _NEEDED)
def needed_libraries(lists: Lists, _: Path) -> Rows:
    """A row is one way in which a library needs another, with the libraries that can stand in along that way."""
    yield [(one.library, one.need.name, one.need.category, one.stand_ins) for one in rules_of(lists).implications]


@PRODUCTS.declare(WorkerProduct, text_columns("host"))
def listed_hosts(lists: Lists, _: Path) -> Rows:
    """A row is one host that a rule, the list of owners or the list of compromised hosts names."""
    hosts = {*recogniser_of(rules_of(lists)).deciding_hosts, *owners_of(lists), *compromises_of(lists)}
    yield [(host,) for host in sorted(hosts)]


@PRODUCTS.declare(MappedProduct, text_columns("deciding_host"), "scripts.tag_hosts", split=True)
def deciding_hosts(lists: Lists, hosts: Batches) -> Rows:
    """A row is one script host that a rule names, or that serves packages."""
    decides = recogniser_of(rules_of(lists)).deciding_suffixes
    for batch in hosts:
        yield [(host,) for host in batch["host"].to_pylist() if decides(host)]


@PRODUCTS.declare(MappedProduct, _RECOGNISED, "scripts.script_addresses", split=True)
def recognised_addresses(lists: Lists, addresses: Batches) -> Rows:
    """A row is one script address with one library that it loads."""
    recognise = recogniser_of(rules_of(lists)).script
    for batch in addresses:
        rows = zip(*(batch[name].to_pylist() for name in _ADDRESS), strict=True)
        yield [(*row, *match, match.category in SERVICE_CATEGORIES) for row in rows for match in recognise(*row)]


@PRODUCTS.declare(MappedProduct, _MARKED, "scripts.layout_markers", split=True)
def recognised_markers(lists: Lists, markers: Batches) -> Rows:
    """A row is one marker of a layout, with the library that it shows."""
    recognise = MarkupRecogniser(rules_of(lists)).marker
    for batch in markers:
        rows = zip(*(batch[name].to_pylist() for name in ("layout", "in_wat", "name", "value")), strict=True)
        yield [(layout, in_wat, *mark) for layout, in_wat, name, value in rows if (mark := recognise(name, value))]


@PRODUCTS.declare(MappedProduct, _INLINE, "scripts.inline_addresses", split=True)
def recognised_inline(lists: Lists, addresses: Batches) -> Rows:
    """A row is one address from inline code with one library that it loads, or none if its script is unknown."""
    recognise, unknown = recogniser_of(rules_of(lists)).inline, [(None,) * len(_MATCH)]
    for batch in addresses:
        yield [
            (address, address.partition("/")[0], *match, match[1] in SERVICE_CATEGORIES, mention.is_script)
            for address in batch["address"].to_pylist()
            if (mention := recognise(address)).matches or mention.is_script
            for match in mention.matches or unknown
        ]


@PRODUCTS.declare(MappedProduct, _NOTES, "scripts.external_hosts", split=True)
def noted_hosts(lists: Lists, hosts: Batches) -> Rows:
    """A row is one external host that has a known owner, or is known to have been compromised."""
    owners, compromises = owners_of(lists), compromises_of(lists)
    for batch in hosts:
        rows = []
        for host in batch["host"].to_pylist():
            names = list(suffixes(host))
            owner = next((owners[name] for name in names if name in owners), None)
            compromise = next((compromises[name] for name in names if name in compromises), None)
            if owner or compromise:
                rows.append((host, owner, *(compromise or (None, None, None))))
        yield rows


@PRODUCTS.declare(MappedProduct, _VERDICTS, "scripts.library_versions")
def judged_versions(lists: Lists, versions: Batches) -> Rows:
    """A row is one version of a library with one advisory whose range holds it, or with none if no range does."""
    judge = Judge(lists)
    for batch in versions:
        rows: list[tuple[str | None, ...]] = []
        for library, version in zip(batch["library"].to_pylist(), batch["version"].to_pylist(), strict=True):
            if version and (found := judge.advisories(library, version)) is not None:
                advisories: Sequence[tuple[str | None, ...]] = found or [(None, None, None, None)]
                rows += [(library, version, *advisory) for advisory in advisories]
        yield rows

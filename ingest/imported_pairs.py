"""A dataset from a published table of source language, target language and count."""

import re
import tempfile
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from django.db import transaction

from ingest import storage
from ingest.errors import InputError
from ingest.intake import open_dataset
from ingest.models import Dataset
from ingest.reading.language_codes import standard_code
from ingest.saved_tables import Field, line_error, read_rows
from ingest.sources import Source

MAX_FILE_BYTES = 10 * 2**20
MAX_COUNT = 10**13

_GROUPING = r"[,.' \u00a0\u202f’]"
_PLAIN_COUNT = re.compile(r"\+?(\d{1,20})(?:[.,]00?)?", re.ASCII)
_GROUPED_COUNT = re.compile(
    rf"[1-9]\d{{0,2}}({_GROUPING})\d{{3}}(?:\1\d{{3}}){{0,5}}(?=(?:(?!\1)[.,]00?)?\Z)", re.ASCII
)
_SCIENTIFIC_COUNT = re.compile(r"(\d)[.,]?(\d{0,20})[eE]\+?(\d\d?)", re.ASCII)
_THOUSANDS_OR_DECIMALS = re.compile(r"\d+[.,]000")


def _language_headings(*words: str) -> frozenset[str]:
    return frozenset(word + suffix for word in words for suffix in ("", "language", "lang"))


_FIELDS = [
    Field("source", _language_headings("source", "src", "from", "outgoing", "lang1", "language1"), standard_code),
    Field("target", _language_headings("target", "tgt", "dst", "to", "incoming", "lang2", "language2"), standard_code),
    Field("pairs", frozenset({"pairs", "count", "n", "links", "domains", "numberofdomains"}), str.isdecimal),
]


def import_pairs(name: str, source: Source, public: bool, patience: float) -> Dataset:
    counts = parse_pairs(source.name, source.read(MAX_FILE_BYTES, patience))
    rows = [{"source": pair[0], "target": pair[1], "pairs": count} for pair, count in counts.items()]
    with tempfile.TemporaryDirectory() as folder, transaction.atomic():
        dataset = open_dataset(name, Dataset.Kind.PAIRS, public)
        if dataset.shards.exists():
            raise InputError(f"{name} holds archives. Give the imported pairs a dataset of their own.")
        pq.write_table(pa.Table.from_pylist(rows), local := Path(folder) / "pairs.parquet")
        storage.move_in(local, stored := f"{dataset.folder}/pairs/{uuid4()}.parquet")
        dataset.revise(pairs_file=stored, pairs_source=source.name)
    return dataset


def parse_pairs(file_name: str, body: bytes) -> dict[tuple[str, str], int]:
    rows = list(read_rows(file_name, body, _FIELDS))
    if all(_THOUSANDS_OR_DECIMALS.fullmatch(row.cells[2]) for row in rows):
        problem = f"'{rows[0].cells[2]}' could be thousands or decimals; save the counts as plain digits"
        raise line_error(file_name, rows[0].line, problem)
    counts: dict[tuple[str, str], int] = {}
    lines: dict[tuple[str, str], int] = {}
    for line, (source, target, count) in rows:
        try:
            pair = (_language(source), _language(target))
            if lines.setdefault(pair, line) != line:
                raise ValueError(f"{pair[0]} to {pair[1]} is already on line {lines[pair]}")
            counts[pair] = _count(count)
        except ValueError as error:
            raise line_error(file_name, line, str(error)) from None
    return counts


def _language(text: str) -> str:
    if code := standard_code(text):
        return code
    raise ValueError(f"{text[:40]!r} is not a language code, such as de or zh-TW")


def _count(text: str) -> int:
    if plain := _PLAIN_COUNT.fullmatch(text):
        count = int(plain[1])
    elif grouped := _GROUPED_COUNT.match(text):
        count = int(re.sub(_GROUPING, "", grouped[0]))
    elif scientific := _SCIENTIFIC_COUNT.fullmatch(text):
        if len(scientific[2]) != int(scientific[3]):
            raise ValueError(f"the count {text!r} may have been rounded; save it as plain digits")
        count = int(scientific[1] + scientific[2])
    else:
        raise ValueError(f"the count {text[:40]!r} is not a whole number of zero or more")
    if count > MAX_COUNT:
        raise ValueError(f"the count {text} is over the limit of {MAX_COUNT:,}")
    return count

"""Writing packs, opening them, and changing them as a stranger might."""

import io
import json
import os
import zipfile
import zlib
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
from django.core.management import call_command

from explorer.exports.pack import write_pack
from ingest import storage
from ingest.kinds.pack.request import PackRequest
from ingest.models import Dataset
from studies.models import BuildCounter
from studies.packs import shapes
from studies.packs.format import CHECKSUMS_FILE, checksums_text
from studies.packs.reader import Pack
from tests.support.in_process import ask, build_of


def pack_of(name, version=None, pages=False):
    write_pack(build_of(name, version), file := io.BytesIO(), with_pages=pages)
    return file.getvalue()


def open_as(name, data, folder, public=True):
    (file := folder / "given.atlas").write_bytes(data)
    return ask(name, PackRequest(location=str(file)), public)


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def sealed(files, compression=zipfile.ZIP_STORED):
    """With checksums that fit, as a forger would write them."""
    checksums = {name: zlib.crc32(content) for name, content in files.items() if name != CHECKSUMS_FILE}
    return zipped(files | {CHECKSUMS_FILE: checksums_text(checksums)}, compression)


def with_json(files, member, change):
    change(document := json.loads(files[member]))
    return files | {member: json.dumps(document).encode()}


def with_table(files, member, change):
    pq.write_table(change(pq.read_table(pa.py_buffer(files[member]))), changed := io.BytesIO())
    return files | {member: changed.getvalue()}


def all_text(data):
    """Of every file, and of every table's rows."""
    files = unzipped(data)
    tables = (pq.read_table(pa.py_buffer(files[name])).to_pylist() for name in files if name.endswith(".parquet"))
    return "\n".join([*files, *(content.decode("latin-1") for content in files.values()), *map(str, tables)])


def command(*arguments):
    call_command(*map(str, arguments), stdout=(said := io.StringIO()), stderr=said)
    return said.getvalue()


def installation_state():
    folders = set(storage.names_in("datasets"))
    return set(Dataset.objects.values_list("name", flat=True)), set(BuildCounter.objects.values_list()), folders


def check_shapes_are_listed(data):
    """With ATLAS_TEST_REDRAW set, those that are not are added."""
    with patch.object(shapes, "misfit", return_value=""):
        pack, files = Pack(io.BytesIO(data), "a pack"), unzipped(data)
    found = {(shapes.FACTS, 0, shapes.shape_of_facts(pack.manifest.facts))}
    for member, relation in pack.relations.items():
        found.add((*relation, shapes.shape_of(pq.read_schema(pa.py_buffer(files[member])))))
    unlisted = (one for one in found if not shapes.is_listed(*one))
    lines = {" ".join([relation, str(version), *sorted(shape)]) for relation, version, shape in unlisted}
    if lines and os.environ.get("ATLAS_TEST_REDRAW"):
        listing = Path(shapes.__file__).with_suffix(".txt")
        listing.write_text("".join(f"{line}\n" for line in sorted({*lines, *listing.read_text().splitlines()})))
        shapes._listed.cache_clear()
    else:
        assert not lines, "\n".join(["studies/packs/shapes.txt lacks these lines:", *sorted(lines)])

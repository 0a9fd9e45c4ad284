"""`export`, which writes what a URL gives."""

import json
import re
import sys

import pytest
from django.core.management import call_command

from explorer.exports import files
from ingest.errors import InputError
from tests.support.in_process import body_of


@pytest.fixture
def export(capsysbinary):
    def run(*arguments):
        capsysbinary.readouterr()
        call_command("export", *arguments)
        return capsysbinary.readouterr().out

    return run


@pytest.mark.parametrize(
    "url",
    [
        "language-pairs.csv?same=0&sort=-pairs",
        "language-pairs.parquet?same=0",
        "language-pairs.json?per_page=2&page=2",
        "chord.html?exclude=en&v=1",
        pytest.param("report.html", marks=pytest.mark.slow),
        *(pytest.param(f"chord.{one}?exclude=en", marks=pytest.mark.slow) for one in ("svg", "png")),
        *(pytest.param(name, marks=pytest.mark.slow) for name in files.downloads()),
    ],
)
def test_it_writes_the_bytes_of_the_url(export, visitor, demo, configure, url):
    configure(ATLAS_PUBLIC_URL="http://atlas.example")
    name, _, query = url.partition("?")
    answer = visitor.get(f"/d/{demo}/{url}")
    assert answer.status_code == 200
    assert export(demo, name, *filter(None, query.split("&"))) == body_of(answer)


@pytest.mark.slow
def test_a_pdf_has_the_parts_of_the_urls(export, visitor, demo):
    """vl-convert writes them in another order each time."""
    written, sent = (
        sorted(re.findall(rb"\nstream\n(.*?)\nendstream", pdf, re.DOTALL))
        for pdf in (export(demo, "chord.pdf", "exclude=en"), visitor.get(f"/d/{demo}/chord.pdf?exclude=en").content)
    )
    assert written == sent != []


def test_a_version_may_follow_the_name(export, imported):
    assert export(f"{imported}@1", "language-pairs.json") == export(imported, "language-pairs.json", "v=1")
    for mention, cause in (("@9", "has no version 9"), ("@", "neither NAME nor NAME@VERSION")):
        with pytest.raises(InputError, match=cause):
            export(imported + mention, "language-pairs")


def test_a_table_alone_is_csv_and_json_leads_on_to_this_machine(export, imported):
    assert export(imported, "language-pairs") == export(imported, "language-pairs.csv")
    assert json.loads(export(imported, "language-pairs.json", "per_page=1"))["next"].startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chord", "no file named chord. There are chord.svg, chord.png, chord.pdf and chord.html.$"),
        ("chord.jpg", "no file named chord.jpg. There are chord.svg, "),
        ("hosts.", "no file named hosts.. There are hosts.csv, hosts.parquet and hosts.json.$"),
        ("libraries.png", "and libraries.json. That table is drawn as top-libraries.png.$"),
        ("graph.gexf", "no file named graph.gexf. There is graph.graphml.$"),
        ("cord.svg", "no chart named cord. The charts are chord, .* A whole version is written as .*dataset.zip"),
        ("host.csv", "no table named host. The tables are shards, "),
        ("chord.svg colour=red", "no parameter 'colour'"),
        ("dataset.zip same=0", "no parameter 'same'"),
        ("graph.graphml", "not in this data"),
        ("top-libraries.png", "not in this data"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(export, capsysbinary, imported, arguments, message):
    with pytest.raises(InputError, match=message):
        export(imported, *arguments.split())
    assert capsysbinary.readouterr().out == b""


def test_a_file_that_fails_half_way_writes_nothing(export, capsysbinary, imported, monkeypatch):
    def write(build, file):
        file.write(bytes(100_000))
        raise InputError("Storage went away.")

    downloads = files.downloads()
    monkeypatch.setitem(downloads, "dataset.zip", downloads["dataset.zip"]._replace(write=write))
    with pytest.raises(InputError, match="went away"):
        export(imported, "dataset.zip")
    assert capsysbinary.readouterr().out == b""


def test_a_terminal_gets_only_text(export, imported, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name in ("chord.png", "chord.pdf", "language-pairs.parquet", "dataset.zip"):
        with pytest.raises(InputError, match=f"{name} is not text. .* `> {imported}-{name}`"):
            export(imported, name)
    assert export(imported, "language-pairs").startswith(b"source,target,")

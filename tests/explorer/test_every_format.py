"""Every declared table and chart, through every format, on an empty dataset, the demo, an import and a web graph."""

import io
import json
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pyarrow.parquet as pq
import pytest

from explorer.exports.rendering import render
from explorer.web import downloads
from studies.builds.needs import HAS_LINKS
from studies.census.needs import HAS_CENSUS, HAS_PUBLISHING
from studies.crawl.needs import HAS_LANGUAGES, HAS_SITES, HAS_WEB_RANKS
from studies.domain_graph.basis import HAS_WHOLE_GRAPH
from studies.history.tables import HAS_STATISTICS
from studies.registry import CHARTS, TABLES
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES
from tests.support.in_process import body_of, parse_csv, rows

OF_OTHER_DATA = {HAS_SITES, HAS_ADVISORIES, HAS_COMPROMISES, HAS_STATISTICS, HAS_WHOLE_GRAPH, HAS_CENSUS}


@pytest.fixture(params=["empty", "demo", "imported", "web_graph"])
def dataset(request):
    return request.getfixturevalue(request.param)


def is_answerable(dataset, table):
    answered = {"imported": [HAS_LANGUAGES], "web-graph": [HAS_LANGUAGES, HAS_LINKS, HAS_PUBLISHING, HAS_CENSUS]}
    if table.further_need == HAS_WEB_RANKS:
        return dataset == "demo"
    return table.need in (None, *answered.get(dataset, {table.need} - OF_OTHER_DATA))


def asked(dataset, table, request):
    """The dataset and the query. Beside itself a dataset has no switch, so two others stand in for the demo."""
    if (dataset, table.name) == ("demo", "library-switches"):
        request.getfixturevalue("moved")
        return "now", {"other": "then"}
    return dataset, {"other": dataset} if "other" in table.parameters.form_fields() else {}


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_says_the_same_in_every_format(visitor, dataset, table, request):
    dataset, values = asked(dataset, table, request)
    as_csv, page = (
        visitor.get(f"/d/{dataset}/{path}", values) for path in (f"{table.name}.csv", f"tables/{table.name}/")
    )
    as_json = visitor.get(f"/d/{dataset}/{table.name}.json", values | {"per_page": 200})
    as_parquet = visitor.get(f"/d/{dataset}/{table.name}.parquet", values)
    assert page.status_code == 200
    if not is_answerable(dataset, table):
        assert (as_csv.status_code, as_json.status_code, as_parquet.status_code) == (404, 404, 404)
        assert all(b"not in this data" in response.content for response in (as_csv, as_json, as_parquet, page))
        return

    data, names, document = body_of(as_csv), [column.name for column in table.columns], as_json.json()
    frame = pd.read_csv(io.BytesIO(data))
    assert list(frame.columns) == [column["name"] for column in document["columns"]] == names
    assert len(frame) == document["total"]
    assert document["total"] > 0 or dataset not in ("demo", "now")
    as_text = [
        {
            name: "" if cell is None else json.dumps(cell) if isinstance(cell, bool) else str(cell)
            for name, cell in row.items()
        }
        for row in document["rows"]
    ]
    assert parse_csv(data)[:200] == as_text
    typed = pq.read_table(io.BytesIO(body_of(as_parquet)))
    assert (typed.column_names, len(typed), typed[:200].to_pylist()) == (names, len(frame), document["rows"])
    assert (document["version"], document["provenance"]["synthetic"]) == (1, dataset == "demo")
    assert (f"of {document['total']:,}<" if document["total"] else "No rows") in page.text


@pytest.mark.slow
@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_a_chart_stands_alone_in_every_format(visitor, dataset, chart, capfd, monkeypatch, request):
    # Vega reports its errors only on standard error, which can be read only if it runs in this process.
    monkeypatch.setattr(downloads, "render_image", lambda spec, extension, *_: render(spec, extension))
    dataset, values = asked(dataset, chart.table, request)
    endings = [".svg", ".png", ".pdf", "/embed", "/"]
    svg, png, pdf, embed, page = (visitor.get(f"/d/{dataset}/{chart.name}{end}", values) for end in endings)
    assert page.status_code == 200
    if not is_answerable(dataset, chart.table):
        assert all(r.status_code == 404 and b"not in this data" in r.content for r in (svg, png, pdf, embed))
        return

    assert (png.content[:4], pdf.content[:4]) == (b"\x89PNG", b"%PDF")
    picture = ElementTree.fromstring(svg.content)
    assert 700 < float(picture.get("width")) < 1100
    for text in (" ".join(picture.itertext()), embed.text):
        assert f"Crawl Atlas dataset {dataset} (version 1)" in text
        assert ("synthetic crawl" in text) == (dataset == "demo")
    if dataset in ("demo", "now"):
        assert any("focusable" in group.get("class", "") and len(group) for group in picture.iter())
    assert f'property="og:image" content="http://localhost/d/{dataset}/{chart.name}.png' in page.text
    assert "ERROR" not in "".join(capfd.readouterr())


def test_a_dataset_downloads_whole(visitor, dataset):
    package = zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{dataset}/dataset.zip"))))
    resources = {resource["name"]: resource for resource in json.loads(package.read("datapackage.json"))["resources"]}
    assert set(resources) == {
        n
        for n, table in TABLES.items()
        if is_answerable(dataset, table) and {"other", "with"}.isdisjoint(table.parameters.form_fields())
    } - {"sample-links", "groups"}
    for table, resource in resources.items():
        stored = pq.read_table(io.BytesIO(package.read(resource["path"])))
        assert stored.column_names == [field["name"] for field in resource["schema"]["fields"]]
        assert stored.to_pylist() == rows(dataset, table)

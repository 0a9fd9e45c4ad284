"""A script gets what the URLs give."""

import asyncio
import io
import traceback

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import crawl_atlas
from studies.registry import CHARTS, TABLES
from tests.support.in_process import body_of


def exported(client, dataset, table, **values):
    answer = client.get(f"/d/{dataset}/{table}.parquet", values)
    return pq.read_table(io.BytesIO(body_of(answer))) if answer.status_code == 200 else None


@pytest.mark.slow
@pytest.mark.parametrize("fixture", ["demo", "imported", "web_graph"])
def test_every_table_is_its_parquet_export_in_python_and_in_sql(request, visitor, fixture):
    opened = crawl_atlas.open(name := request.getfixturevalue(fixture))
    answered = set()
    for table in TABLES:
        query = f"FROM {table.replace('-', '_')}"
        if (expected := exported(visitor, name, table, v=opened.version)) is None:
            for ask, text in ((opened.table, table), (opened.sql, query)):
                with pytest.raises(crawl_atlas.Error, match=r"not in this data|second dataset|no scaling study"):
                    ask(text)
        else:
            assert opened.table(table).equals(expected), table
            assert opened.sql(query).equals(expected), table
            answered.add(table)
    assert "language-pairs" in answered
    assert {table for table in opened.tables if "other" not in TABLES[table].parameters.form_fields()} == answered
    shown = set(opened.sql("SHOW TABLES")["name"].to_pylist()) - {"page_tables", "directory"}
    assert shown == {table.replace("-", "_") for table in answered}


@pytest.mark.parametrize(
    ("table", "parameters", "in_url"),
    [
        ("language-pairs", {"source": "German", "same": False}, {"source": "de", "same": "0"}),
        ("language-pairs", {"exclude": ("en", "French"), "source": None}, {"exclude": "en,fr"}),
        ("language-pairs", {"exclude": pa.array(["en"]), "same": np.False_}, {"exclude": "en", "same": "0"}),
        ("hosts", {"only": {"language": ["de", "fr"]}}, {"only": "language:de,language:fr"}),
        ("hosts", {"only": "language:de", "sort": "-pages", "v": 1}, {"only": "language:de", "sort": "-pages"}),
        ("library_versions", {"only": {"version": None}}, {"only": "version:"}),
        ("sample-links", {"files": np.int64(2), "repeat": pa.scalar(2)}, {"files": 2, "repeat": 2}),
    ],
)
def test_parameters_are_python_values(visitor, web, table, parameters, in_url):
    rows = web.table(table, **parameters)
    assert len(rows)
    assert not rows.equals(web.table(table))
    assert rows.equals(exported(visitor, web.name, table.replace("_", "-"), **in_url))


@pytest.mark.parametrize(
    ("ask", "sentence"),
    [
        (lambda web: web.table("host"), "There is no table named host. Did you mean hosts?"),
        (lambda web: web.chart("cord"), "There is no chart named cord. Did you mean chord?"),
        (lambda web: web.table("hosts", name="x"), "There is no parameter 'name' here."),
        (lambda web: web.table("hosts", language="de"), "write only='language:de'"),
        (lambda web: web.chart("chord", colour=None), "There is no parameter 'colour' here."),
        (lambda web: web.table("language-pairs", source="Elvish"), "“Elvish” is not a language."),
        (lambda web: web.table("hosts", only={"language": []}), "has no value for the column language."),
        (lambda web: web.table("hosts", q={"a": 1}), "The parameter q takes no dict."),
        (lambda web: web.table("hosts", v=9), "demo has no version 9."),
        (lambda web: web.chart("chord").save("chord.gif"), "A chart cannot be written as “gif”."),
        (lambda _: crawl_atlas.open("nothing"), "There is no dataset named nothing."),
        (lambda _: crawl_atlas.open("demo@9"), "demo has no version 9."),
        (lambda _: crawl_atlas.open("demo@new"), "is neither NAME nor NAME@VERSION"),
        (lambda _: crawl_atlas.open("nothing.atlas"), "nothing.atlas cannot be opened: No such file or directory."),
        (lambda _: crawl_atlas.open(__file__), "is not a pack"),
        (lambda _: crawl_atlas.open("~no one/a"), "cannot be opened"),
        (lambda _: crawl_atlas.open(None), "Give a dataset's name"),
    ],
)
def test_a_mistake_gets_one_sentence_and_a_short_traceback(web, ask, sentence):
    with pytest.raises(crawl_atlas.Error) as caught:
        ask(web)
    assert sentence in str(caught.value)
    assert (caught.value.__cause__, caught.value.__context__) == (None, None)
    assert len(traceback.extract_tb(caught.tb)) <= 4


def test_a_dataset_says_what_it_is_and_has(web, imported):
    assert repr(web).startswith(f"<crawl_atlas.Dataset demo@1: {len(web.table('pages')):,} pages in ")
    assert web.charts["chord"] == CHARTS["chord"].description
    pairs = crawl_atlas.open(imported)
    assert {"language-pairs", "compare-language-pairs"} <= pairs.tables.keys()
    assert not {"hosts", "scaling", "growth", "top-libraries"} & {*pairs.tables, *pairs.charts}


def test_it_works_while_an_event_loop_runs(demo):
    async def cell():
        return crawl_atlas.open(demo).table("scaling")

    assert len(asyncio.run(cell()))


def test_a_pages_limits_are_not_a_scripts(web, configure):
    configure(ATLAS_QUERY_SECONDS=1e-6)
    assert len(web.table("site-scripts"))
    memory = web.sql("SELECT current_setting('memory_limit')")[0][0].as_py()
    configure(ATLAS_MEMORY_MB=1)
    assert web.sql("SELECT current_setting('memory_limit')")[0][0].as_py() == memory


def test_a_pack_and_a_dataset_are_compared_side_by_side(visitor, web, imported, demo_pack):
    packed, pairs = crawl_atlas.open(demo_pack), crawl_atlas.open(imported)
    compared = exported(visitor, web.name, "compare-language-pairs", other=imported)
    assert packed.table("compare-language-pairs", other=pairs).equals(compared)
    assert packed.table("compare-language-pairs", other=imported).equals(compared)
    trend = exported(visitor, imported, "trend-language-pairs", **{"with": web.name})
    assert pairs.table("trend-language-pairs", with_=[packed]).equals(trend)
    namesakes = web.table("trend-libraries", with_=[packed, web])
    assert set(namesakes["dataset"].to_pylist()) == {"demo", "demo-2"}
    assert packed.table("library-moves", other=web).equals(exported(visitor, web.name, "library-moves", other=web.name))


@pytest.mark.slow
def test_a_chart_is_saved_and_shown_as_its_url_gives_it(visitor, web, tmp_path):
    chart = web.chart("chord", exclude=["en"], title="Without English")
    for extension in ("svg", "html"):
        chart.save(file := tmp_path / f"chord.{extension.upper()}")
        served = visitor.get(f"/d/demo/chord.{extension}", {"exclude": "en", "title": "Without English"})
        assert file.read_bytes() == body_of(served)
    assert chart._repr_svg_() == (tmp_path / "chord.SVG").read_text()
    for extension, start in (("png", b"\x89PNG"), ("pdf", b"%PDF")):
        chart.save(str(file := tmp_path / f"chord.{extension}"))
        assert file.read_bytes().startswith(start)
    with pytest.raises(crawl_atlas.Error, match="cannot be written: No such file or directory"):
        chart.save(tmp_path / "nowhere" / "chord.svg")

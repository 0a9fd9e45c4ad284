import codecs
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from django.core.management import call_command

import crawl_atlas
from ingest import storage
from ingest.sources.source import Source
from studies.builds.stored import StoredProducts
from tests.support.archives import response
from tests.support.in_process import attach_file_directory, export, parse_csv, read_files, work_on, write_files


@pytest.fixture
def command(capsysbinary):
    def run(*arguments):
        call_command("sql", *arguments)
        return capsysbinary.readouterr().out

    return run


def test_a_query_joins_tables_and_files_of_its_own(web, tmp_path):
    hosts = web.table("hosts").to_pylist()
    (mine := tmp_path / "mine.csv").write_text(f"host,note\n{hosts[3]['host']},mine\n")
    found = web.sql(
        f"SELECT note, d.domain FROM Hosts JOIN '{mine}' USING (host) JOIN domains d USING (domain); -- end"
    )
    assert found.to_pylist() == [{"note": "mine", "domain": hosts[3]["domain"]}]
    assert web.sql("FROM hosts WHERE language = 'de'").to_pylist() == [one for one in hosts if one["language"] == "de"]
    turned = web.sql("PIVOT (SELECT language FROM hosts) ON language").to_pylist()[0]
    assert turned["de"] == sum(one["language"] == "de" for one in hosts)


def test_a_table_has_its_documented_columns_beside_one_that_reads_its_namesake(web):
    described = web.sql("DESCRIBE FROM libraries, (SELECT 1 AS n FROM library_hosts)")
    assert described["column_name"].to_pylist() == [*web.table("libraries").column_names, "n"]
    columns = web.sql("SELECT column_name FROM information_schema.columns WHERE table_name = 'links'")
    assert columns[0].to_pylist() == ["source", "target", "pages"]
    assert web.sql("SELECT count(*) FROM links, (SHOW TABLES) WHERE name = 'hosts'")[0][0].as_py() == len(
        web.table("links")
    )


def test_only_what_a_query_reads_is_opened_and_its_filters_reach_the_files(web, monkeypatch):
    opened, define = set(), StoredProducts.define
    monkeypatch.setattr(StoredProducts, "define", lambda *arguments: opened.update(arguments[2]) or define(*arguments))
    web.sql("SHOW ALL TABLES")
    assert not opened & {"hosts", "pages", "links"}
    opened.clear()
    plan = web.sql("EXPLAIN (FORMAT json) WITH links AS (FROM hosts) SELECT pages FROM links WHERE language = 'de'")
    assert opened == {"hosts"}
    assert "Filters" in plan[1][0].as_py()
    assert '"FILTER"' not in plan[1][0].as_py()


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("FROM librarys", "There is no table named librarys. Did you mean libraries? SHOW TABLES lists them."),
        ("FROM loads", "There is no table named loads."),
        ("FROM language-pairs", "In SQL, a table's name has _ for -."),
        ("FROM advisories", "The answer is not in this data"),
        ("FROM directory", "The answer is not in this data: version 1 of demo has no directory."),
        ("FROM stored.hosts", "The query cannot be run."),
        ("SELECT nothing FROM hosts", 'Referenced column "nothing" not found'),
        ("SELECT host::INTEGER FROM hosts", "The query cannot be run. Conversion Error"),
        ("DROP VIEW hosts", "Give one query"),
        ("FROM hosts; FROM links", "Give one query"),
        ("/* é */ CREATE TABLE t AS PIVOT languages ON language", "Give one query"),
        ("-- nothing", "Give one query"),
        ("SELECT '\udcff'", "The query must be text."),
    ],
)
def test_a_query_that_cannot_be_answered_gets_a_sentence_and_writes_nothing(
    web, command, capsysbinary, query, sentence
):
    for ask in (web.sql, lambda query: command("demo", "--", query)):
        with pytest.raises(crawl_atlas.Error) as caught:
            ask(query)
        assert sentence in str(caught.value)
    assert capsysbinary.readouterr().out == b""


def test_the_command_writes_what_export_writes(demo, command):
    for table in ("language-pairs", "library-versions"):
        assert command(f"{demo}@1", f"FROM {table.replace('-', '_')}") == export(demo, table)


def test_csv_guards_text_of_any_type_and_leaves_numbers_alone(demo, command):
    cells = {
        "'=1+1'": "'=1+1",
        "'@a'::BLOB": "'@a",
        "'+a'::ENUM('+a')": "'+a",
        "INTERVAL '-1 day'": "'-1 day",
        "['a', chr(27)]": "[a, %1B]",
        "{'a': -1}": "{'a': -1}",
        "-1": "-1",
        "-1.50": "-1.50",
        "-0.1::FLOAT": "-0.1",
        "-(2::HUGEINT << 125)": str(-(2**126)),
        "TIMESTAMPTZ '2024-01-01 01:00+01'": "2024-01-01 00:00:00+00",
        "true": "true",
        "NULL": "",
    }
    columns = ", ".join(f'{cell} AS "={number}"' for number, cell in enumerate(cells))
    (row,) = parse_csv(command(demo, f"SELECT {columns}"))
    assert row == {f"'={number}": text for number, text in enumerate(cells.values())}
    late_accent = command(demo, "SELECT if(n = 30000, 'é', 'e') AS a, 1 AS a FROM range(30001) AS r(n)")
    assert late_accent.startswith(codecs.BOM_UTF8 + b"a,a\r\ne,1\r\n")


def test_page_tables_and_the_directory_are_tables_without_passwords(name, tmp_path, light_builds):
    html = '<script src="//cdn.net/a.js"></script><script type="text/plain" data-src="//cdn.net/b.js"></script>'
    files = write_files(
        tmp_path, {"a.warc": response(html, url="http://a.com/"), "d.csv": b"host,language\na.com,cy\n"}
    )
    attach_file_directory(dataset := read_files(name, files[:1]), Source.named(str(files[1])), 1)
    work_on(dataset)
    opened = crawl_atlas.open(name)
    assert opened.sql("SELECT host, language FROM directory").to_pylist() == [{"host": "a.com", "language": "cy"}]

    file = Path(storage.address(dataset.shards.get().page_table))
    (page,) = (stored := pq.read_table(file)).to_pylist()
    assert opened.sql("FROM page_tables").to_pylist() == [page]
    (older,) = stored.to_pylist()
    older["url"] = "http://me:PASSWORD@a.com/"
    for script in (*older["scripts"], *older["deferred"]):
        script |= {key: script[key].replace("//", "//me:PASSWORD@") for key in ("src", "url")}
    pq.write_table(pa.Table.from_pylist([older], stored.schema).drop_columns("digest"), file)
    assert opened.sql("FROM page_tables").to_pylist() == [page | {"digest": None}]
    assert not len(opened.sql("FROM page_tables WHERE url LIKE '%PASSWORD%'"))

    file.unlink()
    with pytest.raises(crawl_atlas.Error, match="no longer stored"):
        opened.sql("FROM page_tables")


def test_a_pack_without_pages_says_so(demo_pack):
    with pytest.raises(crawl_atlas.Error, match="packed without its page tables"):
        crawl_atlas.open(demo_pack).sql("FROM page_tables")

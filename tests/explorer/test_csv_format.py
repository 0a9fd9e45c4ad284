import codecs

from tests.support.archives import response
from tests.support.in_process import export, ingest, parse_csv, write_files


def test_control_characters_from_the_crawl_are_percent_encoded_in_csv_and_unchanged_in_json(visitor, name, tmp_path):
    url = "http://a.com/\x1b[2J\x00\x7f\tz"
    ingest(name, write_files(tmp_path, {"a.warc": response("<p>a", url=url) + response("<p>b", url="http://b.com/")}))
    assert [row["url"] for row in parse_csv(export(name, "pages"))] == [
        "http://a.com/%1B[2J%00%7F%09z",
        "http://b.com/",
    ]
    assert visitor.get(f"/d/{name}/pages.json").json()["rows"][0]["url"] == url


def test_the_byte_order_mark_does_not_depend_on_where_the_accent_is(name, tmp_path, monkeypatch):
    monkeypatch.setattr("studies.tables.reading._BATCH_ROWS", 1)
    files = {f"{stem}.warc": response("<p>a", url=f"http://a.com/{n}") for n, stem in enumerate(["a", "b", "é"])}
    ingest(name, write_files(tmp_path, files))
    for sort in ("source", "-source"):
        assert export(name, "shards", sort=sort).startswith(codecs.BOM_UTF8 + b"source,")
    assert export(name, "pages").startswith(b"url,")

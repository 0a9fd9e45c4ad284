import codecs
import re
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.pages.citation import cite
from studies.tables.basis import Basis
from tests.support.archives import response
from tests.support.in_process import body_of, build_of, export, ingest, parse_csv, rows, run_study, write_files


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("language-pairs.csv?min_share=lots", "min_share"),
        ("language-pairs.csv?min_share=101", "from 0 to 100"),
        ("language-pairs.csv?min_share=nan", "min_share"),
        ("language-pairs.json?measure=lift", "pair_share, domain_share"),
        ("language-pairs.csv?exclude=elvish", "exclude"),
        ("language-pairs.csv?exclude=en&exclude=fr", "given twice"),
        ("language-pairs.csv?minshare=2", "min_share"),
        ("language-pairs.csv?sort=pairs;--", "sort"),
        ("language-pairs.csv?page=2", "'page'"),
        ("links.json?per_page=10001", "from 1 to 10,000"),
        ("links.csv?v=latest", "parameter v"),
        ("script-files.csv?q=%00", "parameter q"),
        ("top-libraries.png?q=%01a", "control characters"),
        ("chord.svg?colour=red", "'colour'"),
        ("chord/embed?size=big", "count, share"),
        ("languages/?min_count=-1", "Minimum count"),
    ],
)
def test_a_bad_parameter_gets_a_400_that_names_it(visitor, demo, url, named):
    answer = visitor.get(f"/d/{demo}/{url}")
    assert (answer.status_code, named in answer.text) == (400, True)


def test_a_filter_on_what_the_data_lacks_is_refused_rather_than_matching_nothing(visitor, imported):
    for query in ("min_domains=5", "measure=domain_share"):
        answer = visitor.get(f"/d/{imported}/language-pairs.csv?{query}")
        assert (answer.status_code, "not in this data" in answer.text) == (400, True)


def test_a_page_drops_tracking_parameters_and_refuses_a_bad_value_of_its_own(visitor, demo):
    assert visitor.get(f"/d/{demo}/languages/?utm_source=mail", follow=True).status_code == 200
    assert visitor.get(f"/d/{demo}/languages/?source=twitter", follow=True).status_code == 400
    assert "utm_source" not in visitor.get(f"/d/{demo}/chord/?utm_source=mail").text


def test_json_pages_cover_the_table_and_stay_on_one_version(visitor, demo):
    url, found = f"/d/{demo}/language-pairs.json?per_page=25&sort=-lift", []
    while url:
        document = visitor.get(url).json()
        found += document["rows"]
        url = document["next"]
        assert url is None or "v=1" in url
    assert found == rows(demo, "language-pairs", sort="-lift")
    assert {"crawl", "files", "seed", "detector", "library_rules", "suffix_list"} <= set(document["provenance"])


def test_pinned_public_responses_last_a_day_and_others_are_checked_by_etag(visitor, name, crawl_files):
    ingest(name, crawl_files[:1])
    urls = [f"/d/{name}/{path}" for path in ("links.csv", "shards.json", "chord.svg", "chord/embed")]
    etags = {url: visitor.get(url)["ETag"] for url in urls}
    for url, etag in etags.items():
        assert visitor.get(f"{url}?v=1")["Cache-Control"] == "public, max-age=86400"
        unchanged = visitor.get(url, headers={"If-None-Match": etag})
        assert (unchanged.status_code, unchanged["Cache-Control"]) == (304, "public, no-cache")
        assert unchanged["Access-Control-Allow-Origin"] == "*"
    ingest(name, crawl_files[1:])
    assert [visitor.get(url, headers={"If-None-Match": etag}).status_code for url, etag in etags.items()] == [200] * 4


@pytest.mark.slow
def test_sharing_pins_the_build_and_the_study(visitor, name, crawl_files):
    ingest(name, crawl_files[:2])
    study = run_study(name, sizes="1,2").pk
    pinned = f"/d/{name}/growth/embed?measure=vertices&v=1&study={study}"
    assert pinned.replace("&", "&amp;") in visitor.get(f"/d/{name}/growth/?measure=vertices").text
    before = visitor.get(pinned)
    run_study(ingest(name, crawl_files[2:]), sizes="1,2,4")
    assert (visitor.get(pinned).content, before["Cache-Control"]) == (before.content, "public, max-age=86400")
    assert "no-cache" in visitor.get(f"/d/{name}/growth.svg?v=1")["Cache-Control"]  # its default study may change


def test_bibtex_escapes_what_tex_would_run(imported):
    bibtex = cite(Basis(build_of(imported)), "chord", r"100% of \input{x} & co_", "https://a.org/").bibtex
    assert r"title = {{100\% of \textbackslash{}input\{x\} \& co\_}}" in bibtex


@pytest.fixture
def hostile(name, tmp_path):
    files = ["=cmd()", "+1.js", "-1.js", "@sum(a).js", "a'&amp;lt;b.js"]
    scripts = "".join(f'<script src="/{file}"></script>' for file in files)
    page = response(scripts, url='http://a.com/"><script>alert(1)</script>é')
    plain = response(scripts, url='http://b.com/"><script>alert(1)</script>')
    return ingest(name, write_files(tmp_path, {"=é<b>.warc": page + plain})).name


def test_text_from_the_crawl_never_becomes_a_formula(hostile):
    assert {row["file"] for row in parse_csv(export(hostile, "script-files"))} == {
        "'=cmd()",
        "'+1.js",
        "'-1.js",
        "'@sum(a).js",
        "a'&lt;b.js",
    }
    assert export(hostile, "shards").startswith(codecs.BOM_UTF8 + b"source")
    assert parse_csv(export(hostile, "shards"))[0]["source"] == "'=é<b>.warc"
    assert export(hostile, "pages").isascii()


def test_text_from_the_crawl_or_the_reader_never_becomes_markup(visitor, hostile):
    attack = {"q": "<script>alert(1)</script>", "having": "</script><script>alert(1)</script>"}
    for path, values in [
        ("", {}),
        ("tables/pages/", {}),
        ("scripts/files/", {"having": "+1.js"}),
        ("scripts/", attack),
        ("scripts/files/", attack),
    ]:
        page = visitor.get(f"/d/{hostile}/{path}", values)
        assert page.status_code == 200
        assert "<script>alert" not in page.text
        assert "é<b>" not in page.text
    for values, expected in (({}, "a'&lt;b.js"), ({"q": attack["q"]}, attack["q"])):
        picture = ElementTree.fromstring(body_of(visitor.get(f"/d/{hostile}/top-script-files.svg", values)))
        assert expected in "".join(picture.itertext())
        assert not [element for element in picture.iter() if element.tag.endswith("script")]


def test_download_shows_lines_that_load_the_same_rows(visitor, staff, demo, name, crawl_files):
    def lines(answer):
        return [box.text() for box in LexborHTMLParser(answer.text).css_first(".listing").css(".copyable textarea")]

    url = f"http://localhost/d/{demo}/hosts.parquet?q=%27%22&v=1"
    assert lines(visitor.get(f"/d/{demo}/tables/hosts/", {"q": "'\""})) == [
        f'pandas.read_parquet("{url}")',
        f'arrow::read_parquet("{url}")',
        f"FROM read_parquet('{url}');",
    ]
    assert visitor.get(url).status_code == 200
    ingest(name, crawl_files[:1], public=False)
    assert lines(staff.get(f"/d/{name}/tables/hosts/"))[0] == f'pandas.read_parquet("{name}-hosts.parquet")'
    assert f"{name}-hosts.parquet" in staff.get(f"/d/{name}/hosts.parquet")["Content-Disposition"]
    (line, *_), saved = lines(staff.get(f"/d/{name}/tables/hosts/?q=a'b")), staff.get(f"/d/{name}/hosts.parquet?q=a'b")
    assert line.split('"')[1] == saved["Content-Disposition"].split('"')[1] != f"{name}-hosts.parquet"


def test_downloads_with_different_filters_have_different_names(visitor, demo):
    def saved_as(path, **values):
        return visitor.get(f"/d/{demo}/{path}", values)["Content-Disposition"].split('"')[1]

    texts = ["a.b", "ab", "日本", "中国", '"/..', "x" * 90, "x" * 91]
    names = {saved_as("hosts.csv", q=text) for text in texts}
    assert len(names) == len(texts)
    assert all(re.fullmatch(r"demo-hosts-q[a-z-]{0,60}-[0-9a-f]{6}\.csv", name) for name in names)
    assert saved_as("chord.svg", focus="de").startswith("demo-chord-focus-de-")
    assert saved_as("links.csv", source="a.de", target="b.de") == saved_as("links.csv", target="b.de", source="a.de")

"""`only` keeps the rows of the whole table that have some values, and changes nothing else."""

import io
import random
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pyarrow.parquet as pq
import pytest
from django.core.management import call_command
from selectolax.lexbor import LexborHTMLParser

from ingest.formats.language.names import covers
from studies.builds.errors import NotInVersionError
from studies.registry import CHARTS, TABLES
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Table, Unit, computed_rows
from studies.tables.only import MOST_CHARACTERS, MOST_VALUES, write_only
from studies.tables.parameters import ParameterError, Parameters
from studies.tables.selection import Selection
from tests.support.in_process import body_of, build_of, parse_csv, rows, select
from tests.support.pages import link_named, table_lines, text_of

COLUMNS = [
    Column("text", Unit.TEXT, "Text.", words={"und": "unknown"}),
    Column("language", Unit.LANGUAGE, "A language."),
    Column("count", Unit.COUNT, "A count."),
    Column("share", Unit.PERCENT, "A share."),
    Column("flag", Unit.FLAG, "A flag."),
]
CELLS = [
    ("https://a.org/?b=1,2", "zh", 1, 0.1, True),
    ("A", "zh-TW", 10, 1e-7, False),
    ("a", "zh-CN", 0, 100 / 3, None),
    ("", "de", None, None, True),
    (None, None, 1, 50.0, False),
    ("und", "und", 2, 0.0, False),
    ("'); DROP TABLE x; --", "sr-Latn-RS", 2, 0.0, False),
]


def kept_of(dataset, cells, only):
    """The positions of the rows that are kept."""
    made = [dict(zip((column.name for column in COLUMNS), row, strict=True)) for row in cells]
    table = Table("made", "", "", COLUMNS, "position", lambda *_: computed_rows(COLUMNS, made), Parameters, need=None)
    selection = Selection(table, build_of(dataset), {"only": only})
    assert "DROP" not in selection.ordered_query.sql
    return [made.index(row) for row in selection.rows()]


def sifted(table, whole, terms):
    def has(row, name, value):
        if table.column(name).unit == Unit.LANGUAGE and value and row[name]:
            return covers(value, row[name])
        return row[name] == value or {row[name], value} == {"", None}

    wanted = {name: [value for other, value in terms if other == name] for name, _ in terms}
    return [row for row in whole if all(any(has(row, name, one) for one in wanted[name]) for name in wanted)]


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_every_column_of_every_table_keeps_the_rows_that_a_sieve_would(visitor, demo, table, request):
    values = {"other": demo} if "other" in table.takes else {}
    if table.name == "library-switches":  # of which a dataset beside itself has none
        request.getfixturevalue("moved")
        demo, values = "now", {"other": "then"}
    if not table.is_in(build_of(demo)):
        assert visitor.get(f"/d/{demo}/{table.name}.csv?only={table.columns[0].name}:1").status_code == 404
        return
    everything, chance = select(demo, table.name, **values), random.Random(table.name)
    whole, names = everything.rows(), [column.name for column in table.columns if everything.has(column)]
    some = chance.choices(whole, k=2)
    # One names every column. In the other, few enough are named that many rows stay, and show their order.
    for chosen in (chance.sample(names, min(2, len(names))), names):
        terms = [(name, row[name]) for name in chosen for row in some]
        expected, selection = sifted(table, whole, terms), select(demo, table.name, **values, only=write_only(terms))
        assert selection.rows() == expected != []
    assert (selection.count(), selection.rows(2, 1)) == (len(expected), expected[1:3])
    assert selection.fingerprint() != everything.fingerprint()
    assert " OVER " not in table.order

    odd = [(name, "xn--, <é>") for name in names if table.column(name).unit == Unit.TEXT]
    page = visitor.get(f"/d/{demo}/tables/{table.name}/", values | {"only": write_only(terms + odd)})
    assert f"of {len(expected):,}<" in page.text
    assert len(LexborHTMLParser(page.text).css("a.kept")) == len({*terms, *odd})


@pytest.mark.parametrize(
    ("only", "kept"),
    [
        (r"text:https://a.org/?b=1\,2", [0]), ("text:a", [2]), (" text : a , text:A,", [1, 2]), ("text:", [3, 4]),
        ("text:unknown", [5]), ("text:und", [5]), ("text:'); DROP TABLE x; --", [6]), ("text:b", []),
        ("language:chinese", [0, 1, 2]), ("language:zh_tw", [1]), ("language:zh-Hans", [2]), ("language:", [4]),
        (r"language:Serbian (Latin\, Serbia)", [6]), ("language:de,language:zh-TW,flag:true", [3]),
        ("count:1", [0, 4]), ("count:1.0", [0, 4]), ("count:0", [2]), ("count:,count:10", [1, 3]),
        ("share:50", [4]), ("share:1e-07", [1]), ("share:33.333333333333336", [2]), ("share:33.3", []),
        ("flag:Yes", [0, 3]), ("flag:0,count:1", [4]), ("flag:", [2]), (",", [0, 1, 2, 3, 4, 5, 6]),
    ],
)  # fmt: skip
def test_a_value_is_read_as_its_column_holds_it(imported, only, kept):
    assert kept_of(imported, CELLS, only) == kept


@pytest.mark.parametrize(
    ("table", "column", "heading"),
    [("pages", "host", "host"), ("hosts", "host", "host"), ("links", "target", "to"), ("host-links", "source", "from")],
)
def test_a_host_may_be_written_as_a_browser_shows_it_and_a_column_as_a_page_does(demo, table, column, heading):
    whole = rows(demo, table)
    host = whole[-1][column]
    for typed in (f"{column}:WWW.{host.upper()}", f"{heading}:https://{host}/a"):
        assert rows(demo, table, only=typed) == [row for row in whole if row[column] == host]


@pytest.mark.parametrize(("table", "column"), [("suffix-pairs", "source"), ("library-tlds", "tld")])
def test_a_top_level_domain_may_have_its_dot(demo, table, column):
    assert rows(demo, table, only=f"{column}:.DE") == [row for row in rows(demo, table) if row[column] == "de"] != []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "column"),
    [("pages", "host"), ("hosts", "host"), ("domains", "domain"), ("host-links", "target"), ("script-hosts", "host")],
)
def test_a_name_with_a_dot_before_it_stands_for_all_under_it(web_sample, table, column):
    whole = rows(web_sample, table)
    for ending in ("de", "co.uk", "wordpress.com"):
        expected = [row for row in whole if row[column] == ending or row[column].endswith(f".{ending}")]
        assert rows(web_sample, table, only=f"{column}:.{ending.upper()}") == expected != []
    assert rows(web_sample, table, only=f"{column}:.ordpress.com") == []


def test_an_ending_is_read_as_a_browser_reads_it(demo):
    assert select(demo, "hosts", only="host:.РФ").only == [("host", ".xn--p1ai")]
    for typed in (".", ".a/b", ".a b"):
        with pytest.raises(ParameterError, match="host holds names"):
            select(demo, "hosts", only=f"host:{typed}")


@pytest.mark.parametrize(
    ("table", "column", "name"),
    [
        ("libraries", "library", "jQuery"),
        ("compare-libraries", "library", "jQuery"),
        ("site-scripts", "owner", "Google"),
        ("script-owners", "owner", "Google"),
    ],
)
def test_a_library_or_an_owner_may_be_in_any_letter_case(demo, table, column, name):
    values = {"other": demo} if table.startswith("compare") else {}
    expected = [row for row in rows(demo, table, **values) if row[column] == name]
    assert rows(demo, table, **values, only=f"{column}:{name.swapcase()}") == expected != []


@pytest.mark.slow
def test_a_page_is_looked_for_among_the_rows_of_its_domain(web_sample):
    whole = rows(web_sample, "site-scripts")
    row = next(row for row in whole if row["domain"] == "blogspot.com")
    selection = select(web_sample, "site-scripts", only=write_only([("page", row["page"])]))
    assert selection.rows() == [one for one in whole if one["page"] == row["page"]]
    assert row["domain"] in selection.query.arguments.values()
    assert rows(web_sample, "site-scripts", only="page:no address") == []


def test_any_text_can_be_written(imported):
    chance = random.Random(1)
    texts = sorted({"".join(chance.choices("a,:\\'$%é", k=chance.randint(1, 4))) for _ in range(300)})
    for _ in range(10):
        chosen = chance.sample(range(len(texts)), 20)
        only = write_only(("text", texts[position]) for position in chosen)
        assert kept_of(imported, [(text, None, None, None, None) for text in texts], only) == sorted(chosen)


@pytest.mark.parametrize(
    ("only", "cause"),
    [
        ("lang:de", "There is no column “lang”. The columns are text, language, count, share, flag."),
        ('text" OR true --:a', "There is no column"),
        ("language:de,fr", "“fr” is not a column, a colon and a value."),
        ("language:elvish", "“elvish” is not a language."),
        ("count:1.5", "count holds whole numbers"),
        (f"count:{10**30}", "count holds whole numbers"),
        ("share:nan", "share holds numbers"),
        ("share:1e999", "share holds numbers"),
        ("flag:maybe", "flag holds true or false"),
        ("text:a\x1bb", "control characters"),
        ("text:\udc80", "control characters"),
        pytest.param(write_only(("count", n) for n in range(MOST_VALUES + 1)), "at most 50 values", id="many"),
        pytest.param("text:" + "a" * MOST_CHARACTERS, "at most 10000 characters", id="long"),
    ],
)
def test_a_bad_one_is_refused_with_its_cause(imported, only, cause):
    with pytest.raises(ParameterError, match="The parameter only is not valid") as refusal:
        kept_of(imported, CELLS, only)
    assert cause in str(refusal.value)


def test_a_column_that_was_not_measured_chooses_no_rows(visitor, imported, demo, monkeypatch):
    answer = visitor.get(f"/d/{imported}/language-pairs.csv?only=domains:0")
    assert (answer.status_code, "domains is not in this data" in answer.text) == (404, True)
    page = visitor.get(f"/d/{imported}/tables/language-pairs/?only=domains:0")
    assert "domains is not in this data" in text_of(page, "#results")
    assert LexborHTMLParser(page.text).css_first(".field [name=only]").attributes["value"] == "domains:0"
    monkeypatch.setattr(Basis, "recorded_columns", lambda *_: {"host": "A host."})
    with pytest.raises(NotInVersionError, match="type is not in this version"):
        select(demo, "hosts", only="type:news")


def test_a_shortcut_and_a_cached_head_are_filtered_too(demo):
    def first_hosts(basis, filters, _):
        query = TABLES["hosts"].query(basis, filters)
        return replace(query, sql=f"FROM ({query.sql}) ORDER BY host LIMIT 90%")

    table, build = replace(TABLES["hosts"], costly=True, shortcut=first_hosts), build_of(demo)
    whole = Selection(table, build, {}).rows()
    for code in ("de", "fr"):
        expected = [row for row in whole if row["language"] == code]
        selection = Selection(table, build, {"only": f"language:{code}"})
        assert (selection.count_if_needed(1), selection.count()) == (None, len(expected))
        assert (selection.rows(2), selection.rows(200)) == (expected[:2], expected[:200])


def test_every_format_gives_the_same_rows(visitor, demo, capfdbinary):
    expected = [row for row in rows(demo, "hosts", sort="-pages") if row["language"] == "de"]
    url, query = f"/d/{demo}/hosts", "only=language:German&sort=-pages"
    data = body_of(as_csv := visitor.get(f"{url}.csv?{query}"))
    assert [row["host"] for row in parse_csv(data)] == [row["host"] for row in expected]
    assert "hosts-only-languagegerman-" in as_csv["Content-Disposition"]
    assert as_csv["ETag"] != visitor.get(f"{url}.csv?sort=-pages")["ETag"]
    assert pq.read_table(io.BytesIO(body_of(visitor.get(f"{url}.parquet?{query}")))).to_pylist() == expected
    first = visitor.get(f"{url}.json?{query}&per_page={len(expected) - 1}").json()
    last = visitor.get(first["next"]).json()
    assert (first["rows"] + last["rows"], last["next"], first["total"]) == (expected, None, len(expected))
    assert first["parameters"]["only"] == "language:German"
    call_command("export", demo, "hosts", *query.split("&"))
    assert capfdbinary.readouterr().out == data


def test_a_column_that_is_taken_for_a_parameter_points_to_only(visitor, demo):
    answer = visitor.get(f"/d/{demo}/hosts.csv?language=de")
    assert (answer.status_code, answer.text.endswith("write only=language:de\n")) == (400, True)
    assert visitor.get(f"/d/{demo}/hosts.csv?language=de,fr").text.endswith("only=language:de,language:fr\n")
    assert visitor.get(f"/d/{demo}/pages.csv?domain=a.org&suffix=.de").text.endswith("only=host:.a.org,host:.de\n")
    assert "only=" not in visitor.get(f"/d/{demo}/hosts.csv?colour=red").text
    assert "only=target:HOST" in visitor.get(f"/d/{demo}/host-links.csv?target=facebook.com").text
    with pytest.raises(ParameterError, match=r"only=host:a\.org"):
        call_command("export", demo, "pages", "host=a.org")
    page = visitor.get(link_named(visitor.get(f"/d/{demo}/tables/hosts/?language=de&q=e"), "only=language:de"))
    assert {line[3] for line in table_lines(page, "Hosts")} == {"German"}


def test_no_chart_or_finding_follows_it_in_silence(visitor, demo):
    for path in ("chord/", "chord/embed", "languages/?same=0&", "scripts/sites/"):
        page = visitor.get(f"/d/{demo}/{path}{'?' * ('?' not in path)}only=source:de")
        assert "only=source:de" in text_of(page, "#ignored")
        assert "only=" not in page.text.replace("<code>only=", "")
    assert {visitor.get(f"/d/{demo}/chord.{end}?only=source:de").status_code for end in ("svg", "html")} == {400}
    with pytest.raises(ParameterError, match="Its table, language-pairs, does"):
        CHARTS["chord"].select(build_of(demo), {"only": "source:de"})
    assert "They are not narrowed" in text_of(visitor.get(f"/d/{demo}/tables/language-pairs/?only=source:de"))


def test_a_value_offers_it_and_the_page_keeps_it_until_it_is_removed(visitor, demo):
    def press(page, words):
        tree = LexborHTMLParser(page.text)
        values = {one.attributes["name"]: one.attributes["value"] for one in tree.css("#kept-rows [name]")}
        only = tree.css_first(f'button[aria-label="Only rows with {words}"]').attributes["value"]
        return visitor.get(url, values | {"only": only})

    url = f"/d/{demo}/tables/hosts/"
    start = visitor.get(url, {"q": ".com", "sort": "-pages", "page": 2, "v": 1})
    assert not LexborHTMLParser(start.text).css('a[href*="only="]'), "a crawler would have no end"
    page = press(start, "language: English")
    kind = table_lines(page, "Hosts")[0][5]
    page = press(page, f"estimated type: {kind}")
    assert {(line[3], line[5]) for line in table_lines(page, "Hosts")} == {("English", kind)}

    tree = LexborHTMLParser(page.text)
    asked = dict(parse_qsl(urlsplit(link_named(page, "CSV")).query))
    assert asked.pop("only") == tree.css_first(".field [name=only]").attributes["value"]
    assert asked == {"q": ".com", "sort": "-pages", "v": "1"}
    assert all("only=language%3Aen,type" in line.text() for line in tree.css(".listing textarea"))
    assert not tree.css('td a[href*="only="]')
    wider = visitor.get(link_named(page, f"estimated type: {kind}"))
    assert [one.text() for one in LexborHTMLParser(wider.text).css("a.kept")] == ["language: English"]
    assert "No rows pass these filters." in text_of(visitor.get(url, {"only": "host:nowhere"}))


def test_the_loading_lines_of_a_private_table_name_the_file_that_is_downloaded(visitor, imported, monkeypatch):
    monkeypatch.setattr(Basis, "is_public", lambda _: False)
    page = visitor.get(f"/d/{imported}/tables/language-pairs/?only=source:de&sort=pairs")
    name = visitor.get(link_named(page, "Parquet"))["Content-Disposition"].split('"')[1]
    assert "only" in name
    assert f'pandas.read_parquet("{name}")' in text_of(page, ".listing .menu")

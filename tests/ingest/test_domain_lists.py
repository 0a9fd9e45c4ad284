import csv
import io
import random
import re
import zipfile

import pytest

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_typed
from ingest.imports.domain_lists import read_list
from tests.support.packs import zipped

DOMAINS = ["aber.ac.uk", "example.org", "xn--bcher-kva.de"]
TABLE = "Name{0}Website{0}Mail\nAber{0}aber.ac.uk{0}a@mail.com\nEx{0}example.org{0}\nBooks{0}bücher.de{0}b@mail.com\n"


def read(text, encoding="utf-8", **options):
    said = []
    return read_list("list.csv", text.encode(encoding), said.append, **options).sites, " ".join(said)


def table(text):
    """The headings, each site's cells, and what was said."""
    said = []
    _, columns = read_list("list.csv", text.encode(), said.append)
    return columns.headings, columns.cells, " ".join(said)


def limit_to(monkeypatch, sites):
    for module in ("domain_lists", "list_layout"):
        monkeypatch.setattr(f"ingest.imports.{module}.MAX_SITES", sites)


@pytest.mark.parametrize(
    "text",
    [
        "aber.ac.uk\nexample.org\nbücher.de",
        "\ufeffDomain\r\nWWW.Aber.AC.UK\r\n\r\nhttps://example.org/a?b=c,d\r\nexample.org.\r\nBÜCHER.de/\r\n",
        'Our sites, in 2025\n\nurl\n"http://www.aber.ac.uk/en/"\n example.org:8080 \nxn--bcher-kva.de\nbücher.de',
        "# from example.com\naber.ac.uk\n*.example.org\n.bücher.de\n",
        '"","x"\n"1","aber.ac.uk"\n"2","example.org"\n"3","bücher.de"\n',
        "site\naber.ac.uk\nsite\nexample.org\nbücher.de",
        "rank,domain\n#DIV/0!,aber.ac.uk\n#NAME?,example.org\n#N/A,bücher.de\n#4,left-out.org",
        "aber.ac.uk, example.org, bücher.de",
        "domain,source\naber.ac.uk,wikipedia.org\nexample.org,\nbücher.de,",
        *(TABLE.format(separator) for separator in ",;\t|"),
    ],
)
def test_a_list_is_read_as_people_save_it(text):
    assert read(text)[0] == DOMAINS


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_spreadsheets_encoding_changes_nothing(encoding):
    assert read(TABLE.format("\t"), encoding) == (DOMAINS, "")


def test_a_public_suffix_stands_for_its_own_site():
    assert read("gov.uk\nhttps://nhs.uk/\nwww.gov.uk")[0] == ["www.gov.uk", "www.nhs.uk"]


def test_an_entry_below_a_domain_is_a_site_of_its_own_and_www_makes_none():
    text = "bsi.bund.de\nhttps://www.bfdi.bund.de/DE/\nwww.bund.de\nme.github.io\nwww.www.me.github.io\n*.you.github.io"
    assert read(text) == (["bfdi.bund.de", "bsi.bund.de", "bund.de", "me.github.io", "you.github.io"], "")


def test_what_is_passed_over_is_said():
    domains, said = read("intranet,Name\naber.ac.uk,A\nn/a,B\nexample.org,C")
    assert domains == DOMAINS[:2]
    for words in ("line 1: 'intranet,Name' is not a domain, and was taken for a heading", "1 row with a missing value"):
        assert words in said
    assert "line 2: it starts with #, so b.org was passed over" in read("A,a.org\n#1 Bank,b.org\nC,c.org")[1]


@pytest.mark.parametrize("header", ["Domain name,Domain type,Organization name\n", "Adresse,Art,Name\n", ""])
def test_a_name_among_the_data_is_no_heading(header):
    rows = [f"town{number}.gov,City,Town {number}" for number in range(200)]
    rows += ["hurley.gov,City,Town of Hurley", "water1.gov,District,WATER1.GOV"]
    assert len(read(header + "\n".join(rows))[0]) == len(read(header + "\n".join(rows[::-1]))[0]) == 202


def test_a_zip_of_one_table_is_read(monkeypatch):
    def unzip(files):
        return read_list("top.csv.zip", files, print).sites

    ranking = zipped({"top.csv": "1,b.org\r\n2,a.org\r\n", "__MACOSX/._top.csv": "\0"}, zipfile.ZIP_DEFLATED)
    assert unzip(ranking) == ["a.org", "b.org"]
    with pytest.raises(InputError, match=r"is a workbook, or a zip of 2 files. Save the list as CSV"):
        unzip(zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}))
    with pytest.raises(InputError, match="is a zip that is damaged"):
        unzip(zipped({"top.csv": "a.org"}).replace(b"a.org", b"b.org"))
    monkeypatch.setattr("ingest.imports.domain_lists.MAX_LIST_BYTES", 10)
    with pytest.raises(InputError, match="once it is unzipped"):
        unzip(ranking)


@pytest.mark.parametrize(
    "text",
    [
        "Site,Country\na.org,France\nb.org,",
        "Country\tURL\nFrance\thttps://a.org/\n\tb.org\n",
        "Our sites, by country, in 2025\n\nAdresse;Country\nhttps://a.org/x,y;France\nb.org",
        "Websites,\nAdresse,Country\n,Spain\nn/a,Italy\na.org,France\nb.org,",
        "# domain,Country\na.org,France\nb.org,",
        "site,Country,\n# site,comment\na.org,France,\nsite,Country,\nb.org,,",
        '"Domain.name","Country"\n"a.org","France"\n"b.org",""',
        'site Country\na.org France\nb.org ""',
    ],
)
def test_the_other_columns_are_kept(text):
    assert table(text)[:2] == (["Country"], {"a.org": ["France"], "b.org": [None]})


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("url,Type,language,Suffix,list_type,A,a,,Empty\na.org,1,2,3,4,5,6,7,", None),
        ("1,a.org\n2,b.org", ["column 1"]),
        ("#,Site,Land\n1,a.org,DE\n2,b.org,FR", ["#", "Land"]),
        ('"site" "Land"\n"1" "a.org" "DE"\n"2" "b.org" "FR"', ["column 1", "Land"]),
        ('Domain,"Loads\ngoogle",data.gov\na.org,1,2\nb.org,3,4', ["Loads google", "data.gov"]),
    ],
)
def test_every_column_gets_a_name_of_its_own(text, headings):
    prefixed = ["list_Type", "list_language", "list_Suffix", "list_type 2", "A", "a 2", "column 8"]
    assert table(text)[0] == (headings or prefixed)


@pytest.mark.parametrize("text", ["a.org the first\nb.org", "a.org\nhttps://b.org/?q=1,2"])
def test_words_after_some_sites_are_no_columns(text):
    headings, _, said = table(text)
    assert (read(text)[0], headings, "only the sites were kept" in said) == (["a.org", "b.org"], [], True)


def test_spellings_that_differ_in_case_or_spaces_are_one_value():
    spellings = ["new  zealand", "New Zealand", "NEWZEALAND", " New\xa0Zealand ", "NA", "Côte", "CO\u0302TE", "Cote"]
    _, cells, said = table("site,Land\n" + "\n".join(f"s{number}.org,{one}" for number, one in enumerate(spellings)))
    assert [one for (one,) in cells.values()] == [*["New Zealand"] * 4, "NA", "Côte", "Côte", "Cote"]
    assert "Land: values that differ only in case or spaces are one, as 'new  zealand' is 'New Zealand'" in said


def test_a_site_that_is_listed_twice_has_its_values_joined():
    _, cells, said = table("site,Land,Kind\na.org,Spain,court\nwww.a.org/fr,France,Court\na.org,,\nb.org,Spain,")
    assert cells == {"a.org": ["France; Spain", "court"], "b.org": ["Spain", None]}
    assert "Land: 1 site has several values, which are joined into one, as a.org has 'France; Spain'" in said


def test_bad_lines_are_passed_over_only_if_that_is_asked_and_are_all_named():
    text = "site,Name\na.org,A\nb.org,B, and C\n" + "intranet,D\n" * 22 + "c.org,E"
    with pytest.raises(InputError, match=r"Nothing has started. To pass over such lines, add --skip-bad-lines"):
        read(text)
    sites, said = read(text, skip_bad_lines=True)
    assert (sites, re.findall(r"line (\d+):", said)) == (["a.org", "c.org"], [str(line) for line in range(3, 23)])
    assert said.startswith("Passed over 23 bad lines:")
    assert "And 3 more, in lines 23, 24, 25." in said
    with pytest.raises(InputError, match=r"Nothing has started.\Z"):
        read("site,Name\nb.org,B, and C", skip_bad_lines=True)


HEADINGS = ["Country", "Name, in full", "=1+1", 'The "kind"', "Größe; ca.", "Hosted by", "a|b", "<b>"]
VALUES = [
    *("France", "Town of Hurley", "Webster", "a, b, c", "x; y", "1,5", "3.14", "NA", '5" disk', "'; DROP TABLE t"),
    *("=SUM(A1)", "Österreich", "this | that", "two\nlines", "see example.com", "me@mail.com", "St. Mary's", ""),
]


def saved(chance, rows):
    """As some spreadsheet would save them."""
    width, margin = len(rows[0]), [""] * chance.choice([0, 0, 1])
    titles = chance.choice([[], [], [["Public bodies, by country; 2025"], []], [["Our websites"]]])
    rows = [[*margin, *row, *[""] * (width - len(row))] for row in [*titles, *rows, *[[]] * chance.randrange(3)]]
    writer = csv.writer(
        text := io.StringIO(),
        delimiter=chance.choice(",;\t"),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=chance.choice(["\n", "\r\n"]),
    )
    writer.writerows(rows)
    return text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def test_a_random_list_is_read_the_same_however_it_is_saved():
    for seed in range(600):
        chance = random.Random(seed)
        headings = chance.sample(HEADINGS, chance.randint(1, 4))
        sites = [f"{chance.choice(['', 'sub.'])}site{number}.de" for number in range(chance.randint(1, 8))]
        cells = {
            site: chance.choices(VALUES[: None if number else -1], k=len(headings)) for number, site in enumerate(sites)
        }
        forms = chance.choice([["{}"], ["https://www.{}/"], ["{}", "http://{}/a,b;c?d", " WWW.{} "]])
        rows = [[*headings], *map(list, cells.values())]
        place = chance.randint(0, len(headings))
        rows[0].insert(place, chance.choice(["Domain", "Website", "URL", "Adresse"]))
        for row, site in zip(rows[1:], sites, strict=True):
            row.insert(place, chance.choice(forms).format(site))
        listed = read_list("list.csv", body := saved(chance, rows), lambda _: None)
        expected = {site: [cell.replace("\n", " ") or None for cell in own] for site, own in cells.items()}
        assert (listed.sites, listed.columns.headings, listed.columns.cells) == (sorted(sites), headings, expected), (
            body
        )
        assert read_list("again", listed.columns.as_text(listed.sites).encode(), lambda _: None) == listed, body


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.org\n\nnot a domain\nb.org\n10.0.0.1", r"line 3: 'not a domain' is not.*\n.*line 5: '10.0.0.1' is not"),
        ("example.orgg\na.org", "line 1: 'example.orgg' is not a domain"),
        ("name,site\nA,a.org\nB,b@b.org", "line 3: 'b@b.org' is not a domain"),
        ("a.org\ncom", "line 2: 'com' is not a domain"),
        ("a.org,b.org\nc.org,d.org", "column 1 .* and column 2 .* the heading domain"),
        ("site,Name,Land\na.org,Foo, Inc,DE", "line 2: it has 4 cells under 3 headings.* in quotation marks"),
        ('site,Name\na.org,"A\nb.org,B\nc.org,C', "line 2: a quotation mark is not closed, so the line of b.org"),
        ("Europa,2025\nAdresse,Land\na.org,DE", "headings in line 1 or in line 2. Give the column of sites"),
        (f"site,Note\na.org,{'x' * 10_001}", "line 2: column 2 is over the limit of 10,000 characters"),
        (f"site,{'x' * 101}\na.org,1", "the heading 'x+'… is over the limit of 100 characters"),
        (f"site{',h' * 51}\na.org{',1' * 51}", "more than the limit of 50 columns"),
        ("", "lists no domain"),
        ("PK\3\4\0\0", "is not a text table. Save it as CSV"),
    ],
)
def test_a_line_that_is_no_domain_is_reported_with_its_number(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("entry", "separator"), [("s{0}.org", "\n"), ("{0},s{0}.org", "\n"), ("s{0}.org,t{0}.org", "\n"), ("s{0}.org", ",")]
)
def test_a_list_past_the_limit_is_refused_without_a_look_at_the_rest(monkeypatch, entry, separator):
    looked_at = []
    limit_to(monkeypatch, 5)
    monkeypatch.setattr(
        "ingest.imports.list_layout.site_of_typed", lambda cell: looked_at.append(cell) or site_of_typed(cell)
    )
    with pytest.raises(InputError, match="lists more than the limit of 5 sites"):
        read(separator.join(map(entry.format, range(1000))))
    assert len(looked_at) <= 12


def test_the_limit_is_on_the_distinct_domains_of_the_column_that_counts(monkeypatch):
    limit_to(monkeypatch, 2)
    rows = [f"r{n}.org,http://{'ab'[n % 2]}.org/{n}" for n in range(10)]
    assert read("\n".join(["referrer,domain", *rows]))[0] == ["a.org", "b.org"]


@pytest.mark.parametrize(("limit", "line"), [("MAX_CELLS", "a.org,1\n"), ("MAX_BAD_LINES", "intranet,1\n")])
def test_cells_and_bad_lines_have_limits_too(monkeypatch, limit, line):
    monkeypatch.setattr(f"ingest.imports.domain_lists.{limit}", 3)
    assert read("site,n\na.org,\n" + line * 3, skip_bad_lines=True)[0] == ["a.org"]
    with pytest.raises(InputError, match="has more than the limit of 3 "):
        read("site,n\na.org,\n" + line * 4, skip_bad_lines=True)

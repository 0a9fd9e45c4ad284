import pytest

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_typed
from ingest.imports.domain_lists import read_domains

DOMAINS = ["aber.ac.uk", "example.org", "xn--bcher-kva.de"]
TABLE = "Name{0}Website{0}Mail\nAber{0}aber.ac.uk{0}a@mail.com\nEx{0}example.org{0}\nBooks{0}bücher.de{0}b@mail.com\n"


def read(text, encoding="utf-8"):
    said = []
    return read_domains("list.csv", text.encode(encoding), said.append), " ".join(said)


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


def test_what_is_passed_over_or_widened_is_said():
    domains, said = read("intranet\ncs.aber.ac.uk\nn/a\nexample.org")
    assert domains == DOMAINS[:2]
    for words in ("line 1: 'intranet' is not a domain", "1 row with a missing value", "cs.aber.ac.uk for aber.ac.uk"):
        assert words in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.org\n\nnot a domain\nb.org\n10.0.0.1", r"line 3: 'not a domain' is not.*\n.*line 5: '10.0.0.1' is not"),
        ("example.orgg\na.org", "line 1: 'example.orgg' is not a domain"),
        ("name,site\nA,a.org\nB,b@b.org", "line 3: 'b@b.org' is not a domain"),
        ("a.org\ncom", "line 2: 'com' is not a domain"),
        ("a.org,b.org\nc.org,d.org", "column 1 .* and column 2 .* the heading domain"),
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
    monkeypatch.setattr("ingest.imports.domain_lists.MAX_SITES", 5)
    monkeypatch.setattr(
        "ingest.imports.domain_lists.site_of_typed", lambda cell: looked_at.append(cell) or site_of_typed(cell)
    )
    with pytest.raises(InputError, match="lists more than the limit of 5 domains"):
        read(separator.join(map(entry.format, range(1000))))
    assert len(looked_at) <= 12


def test_the_limit_is_on_the_distinct_domains_of_the_column_that_counts(monkeypatch):
    monkeypatch.setattr("ingest.imports.domain_lists.MAX_SITES", 2)
    rows = [f"r{n}.org,http://{'ab'[n % 2]}.org/{n}" for n in range(10)]
    assert read("\n".join(["referrer,domain", *rows]))[0] == ["a.org", "b.org"]

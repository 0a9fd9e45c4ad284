import pytest

from ingest.formats.archives.record import Record
from ingest.formats.cdx import captures_in
from ingest.formats.readers import sandbox_child
from tests.support.archives import URL, read, response
from tests.support.fuzzing import FORMATS, fuzz


@pytest.mark.parametrize("kind", FORMATS)
def test_no_damage_makes_a_reader_fail_and_many_files_still_give_something(kind):
    assert sum(fuzz(kind, seed) > 0 for seed in range(300)) > 100


def test_a_page_may_be_cut_at_any_byte():
    html = '<a href="//b.com"></a><META charset="utf-8"><meta http-equiv=content-type content="a; charset=b"><!-- -->'
    _, pages = read(b"".join(response(html[:end]) for end in range(18, len(html))), "cld2")
    assert [len(page.links) for page in pages] == [1] * (len(html) - 18)


def test_a_panic_in_a_library_costs_only_its_page(monkeypatch):
    def panic(_):
        raise BaseException

    monkeypatch.setattr(sandbox_child, "read_capture", panic)
    record = Record("response", URL, "", None, b"", too_large=False)
    assert sandbox_child._answer_within_limits(record, [512]) == b'"unreadable"\n'


def test_a_line_of_an_index_that_is_nested_too_deeply_is_passed_over():
    good = b'com,p)/ 2024 {"url": "http://p.com/", "filename": "a", "offset": "0", "length": "9"}'
    deep = b'com,p)/ 2024 {"other": ' + b"[" * 100_000
    assert [capture.url for capture in captures_in(deep + b"\n" + good, "p.com")] == ["http://p.com/"]

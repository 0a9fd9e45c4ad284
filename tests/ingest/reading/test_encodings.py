from random import Random

import pytest
from w3lib.encoding import html_to_unicode

from ingest.reading.records import read_records
from ingest.reading.responses import read_response
from tests.support.archives import response


def parsed(body, charset):
    (record,) = read_records([response(body, headers={"Content-Type": f"text/html; charset={charset}"})])
    return read_response(record)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1251", "gbk", "unheard-of"])
def test_any_bytes_give_the_page_that_their_decoded_text_gives(charset, mark):
    random = Random(3)
    markup = [b"<p>", b"<script src='/", b"<a href='//b", b".com'>", b"'></script>", b"&amp;", b" ", b"x"]
    pieces = [*markup, "é€😀".encode(), b"\xc3", b"\xe2\x82", b"\xa0", b"\xed\xa0\x80", b"\xff"]
    for _ in range(100):
        body = mark + b"".join(random.choices(pieces, k=12))
        _, text = html_to_unicode(f"text/html; charset={charset}", body, url="http://p.com/")
        assert parsed(body, charset) == parsed(text.encode(), "utf-8"), body

from io import BytesIO
from random import Random

from warcio.statusandheaders import StatusAndHeadersParser

from ingest.formats.archives.headers import read_fields


def test_fields_and_their_end_are_as_warcio_finds_them():
    random, parser = Random(7), StatusAndHeadersParser([], verify=False)
    pieces = [b"A", b"a", b"B", b":", b": ", b" ", b"\t", b"\r\n", b"\n", b"\r\na:", b"\xe9", "é".encode()]
    for _ in range(5000):
        data = b"".join(random.choices(pieces, k=random.randint(0, 16)))
        ours, theirs = BytesIO(data), BytesIO(data)
        expected = parser.parse(theirs, b"HTTP/1.1 200 OK").headers
        assert read_fields(ours, 100) == {name.lower(): value.lstrip() for name, value in reversed(expected)}, data
        assert ours.tell() == theirs.tell(), data


def test_no_more_than_the_limit_is_read():
    stream = BytesIO(b"a: 1\r\n" + b"b: 2\r\n" * 100)
    assert (read_fields(stream, 8), stream.tell()) == ({"a": "1", "b": ""}, 8)

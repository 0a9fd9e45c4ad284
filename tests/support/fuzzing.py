"""Feeds the readers damaged files, from a seed. For a long run: `python -m tests.support.fuzzing FORMAT SECONDS`."""

import gzip
import json
import re
import resource
import sys
import time
import traceback
from contextlib import suppress
from itertools import count
from random import Random

import msgspec
import pyarrow as pa
from backports import zstd

from ingest.formats.archives.record import UnusableFileError
from ingest.formats.cdx import BlockList, captures_in, parse_cluster_index
from ingest.formats.page import Skip
from ingest.formats.page_table import SCHEMA
from ingest.formats.readers.archive import Archive
from ingest.formats.readers.responses import read_capture
from tests.support.archives import URL, arc_record, gzipped, http, record, response, revisit, sha1, wat_record
from tests.support.packages import ZIP_STYLES, skippable, wacz, zipped, zstd_frames

_DATE = "2024-05-01T10:00:00Z"
_HTML = (
    '<head><base href="/b/"><meta name=generator content=x><noscript>No</noscript></head><a href="//b.com/ü">a</a>'
    '<div hidden><script src="//c.com/a.js" type=module></script></div><script>"//d.com/e.js"</script><svg><a href=x>'
)
_PIECES = [
    *(b"", b"\0", b"\r\n", b"\n\n", b" ", b"\t", b"-1", b"0", b"9" * 19, b"9" * 5000, b"\xff" * 4, b"\xff\xfe", b"%"),
    *(b"<", b">", b":", b"@", b"[", b"]", b'"', b"\\", b"//", b"..", b"=", b"xn--", b"&#xD800;", b"&#99999999;"),
    *(b"\\ud800", b"\\u0000", b"[" * 2000, b"a" * 9000, b"\xed\xa0\x80", b"null", b"1e999", b"WARC/1.0\r\n"),
    *(b"PK\3\4", b"PK\7\x08", b"PK\1\2", b"\x1f\x8b", *(text.encode() for text in "²٣ßİ。\u2028\ufeff\U0001f600")),
]
_VALUES = [None, True, -1, 2**70, 1.5, "", [], [[]], {}, ["a", "b"], [None], {"": None}]


def _mutated(random, data, chance=1.0):
    while random.random() < chance:
        chance = 0.5
        start = random.randrange(len(data) + 1)
        end = start + random.choice([0, 0, 1, 1, 2, 4, 30, len(data)])
        if random.random() < 0.4 and (words := list(re.finditer(rb"\w+", data))):
            start, end = random.choice(words).span()
        other = random.randrange(len(data) + 1)
        new = random.choice([random.choice(_PIECES)] * 3 + [random.randbytes(1), data[other : other + 60]])
        data = data[:start] + new + data[end:]
    return data


def _mutated_json(random, value):
    if random.random() < 0.01:
        return random.choice(_VALUES)
    if isinstance(value, dict):
        return {key: _mutated_json(random, item) for key, item in value.items() if random.random() > 0.02}
    if isinstance(value, list):
        return [_mutated_json(random, item) for item in value]
    return _mutated(random, value.encode(), 0.1).decode(errors="replace")


def _warc_records(random):
    """Blocks are damaged before their lengths are stated, so that the damage gets past the framing."""
    body = _mutated(random, _HTML.encode(), 0.5)
    packed = gzip.compress(body, mtime=0)
    answers = [
        http(body, headers={"Content-Type": "text/html; charset=utf-8"}),
        http(body, "206 Partial", {"Content-Range": "bytes 0-9/10", "Content-Type": "application/xhtml+xml"}),
        http(
            b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed),
            headers={"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"},
        ),
        http(zstd.compress(body), headers={"Content-Encoding": "zstd"}),
    ]
    fields = {"WARC-Target-URI": URL, "WARC-Date": _DATE, "WARC-Payload-Digest": "sha1:" + "a/" * 13 + "b="}
    records = [
        record("warcinfo", b"software: test"),
        record("request", _mutated(random, b"GET / HTTP/1.1\r\nSec-Fetch-Dest: document\r\n\r\n", 0.5), fields),
        *(record("response", _mutated(random, answer, 0.5), fields) for answer in answers),
        record("resource", body, {"WARC-Target-URI": "www.p.com/ü", "Content-Type": "text/html", "WARC-Date": "2024"}),
        revisit(URL, _DATE, sha1(""), "http://u:p@p.com/ü", _DATE),
    ]
    return [_mutated(random, one, 0.3) for one in random.sample(records, 4)]


def _arc_records(random):
    header = b"filedesc://a.arc 0.0.0.0 20120101000000 text/plain 9\n1 0 Test\n\n"
    records = [header, *(arc_record(_HTML, length_error=random.choice([0, 0, -2, 3, 70])) for _ in range(3))]
    return [_mutated(random, one, 0.3) for one in records[random.randrange(2) :]]


def _wat_records(random):
    head = {
        "Base": "/b/",
        "Metas": [{"name": "generator", "content": "x"}],
        "Scripts": [{"url": "//c.com/a.js?a&amp;b", "type": "module"}],
    }
    language = json.dumps({"languages": [{"code": "de", "text-covered": 0.9}]})
    payload = {
        "HTTP-Request-Metadata": {"Request-Message": {"Method": "GET"}, "Headers": {"Sec-Fetch-Dest": "document"}},
        "HTTP-Response-Metadata": {
            "Response-Message": {"Status": "200"},
            "Headers": {"Content-Type": "text/html"},
            "Entity-Length": "9",
            "HTML-Metadata": {"Head": head, "Links": [{"path": "A@/href", "url": "//b.com/ü?&#228;"}]},
        },
        "WARC-Metadata-Metadata": {"Metadata-Records": [{"Name": "languages-cld2", "Value": language}]},
    }
    header = {"WARC-Target-URI": URL, "WARC-Date": _DATE, "WARC-Payload-Digest": sha1(""), "WARC-Record-ID": "<a>"}
    header |= {"WARC-Concurrent-To": "<a>", "WARC-Refers-To-Target-URI": f"{URL}ü", "WARC-Refers-To-Date": _DATE}
    envelopes = [[header | {"WARC-Type": kind}, payload] for kind in ("request", "response", "metadata", "revisit")]
    return [_mutated(random, wat_record(*(_mutated_json(random, part) for part in one)), 0.1) for one in envelopes]


def _packed(random, records):
    dictionary = zstd.ZstdDict(_HTML.encode(), is_raw=True)
    packings = [
        *[b"".join] * 4,
        gzipped,
        lambda records: gzip.compress(b"".join(records), mtime=0),
        lambda records: b"".join(zstd_frames(records)),
        lambda records: skippable(dictionary.dict_content) + b"".join(zstd_frames(records, dictionary)),
    ]
    return _mutated(random, random.choice(packings)(records), 0.3)


def _package(random):
    members = [random.choice([b"".join, gzipped])([response("<p>")]) for _ in range(2)]
    package = wacz(*members, style=random.choice(ZIP_STYLES))
    if random.random() < 0.3:
        package = zipped({"inner.wacz": _mutated(random, package, 0.7)}, *random.choice(ZIP_STYLES))
    return _mutated(random, package, 0.9)


class _InProcess:
    """With no sandbox, which would turn an error into a skipped page."""

    def read(self, records):
        return (found if isinstance(found, Skip) else found[0] for found in map(read_capture, records))


def _read_archive(random, data):
    size = random.choice([7, 100, 2**16])
    with suppress(UnusableFileError):
        archive = Archive(data[start : start + size] for start in range(0, len(data), size))
        pages = list(archive.pages(_InProcess()))
        assert len(pages) == sum(section.rows for section in archive.sections)
        # All of it must be fit to store.
        msgspec.json.encode([archive.damage, archive.sections])
        pa.array(pages, pa.struct(SCHEMA))
        return len(pages)
    return 0


def _read_index(random):
    blocks = b"".join(b"com,%s)/ 2024\tcdx-00000.gz\t%d\t50\t1\n" % (b"p" * n, 50 * n) for n in range(1, 4))
    with suppress(UnusableFileError):
        listed = BlockList(parse_cluster_index(_mutated(random, blocks, 0.7).splitlines()))
        listed.spans(found := listed.holding("pp.com"), 100)
        list(map(listed.first_domain, found))
    line = {"url": URL, "filename": "crawl-data/a/warc/b.gz", "offset": "0", "length": "9", "status": "200"}
    line |= {"mime": "text/html", "mime-detected": "text/html", "languages": "deu,eng"}
    lines = (b"com,p)/ 2024 " + json.dumps(_mutated_json(random, line)).encode() for _ in range(4))
    return len(list(captures_in(b"\n".join(_mutated(random, one, 0.5) for one in lines), "p.com")))


FORMATS = {
    "warc": lambda random: _read_archive(random, _packed(random, _warc_records(random))),
    "arc": lambda random: _read_archive(random, _packed(random, _arc_records(random))),
    "wat": lambda random: _read_archive(random, _packed(random, _wat_records(random))),
    "zip": lambda random: _read_archive(random, _package(random)),
    "cdx": _read_index,
}


def fuzz(kind, seed):
    """How many pages or captures the reader still found."""
    return FORMATS[kind](Random(seed))


def _run(kind, seconds):
    faults, slowest = {}, 0.0
    for seed in count():
        if (started := time.process_time()) > seconds:
            break
        try:
            fuzz(kind, seed)
        except KeyboardInterrupt:
            break
        except BaseException as error:  # as a panic in Rust is
            if faults.setdefault((type(error), *traceback.extract_tb(error.__traceback__)[-1][:2]), seed) == seed:
                print(f"Seed {seed}: {traceback.format_exc(-4)[-1500:]}", flush=True)
        slowest = max(slowest, time.process_time() - started)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{kind}: {seed:,} seeds, {len(faults)} faults, at most {slowest:.2f} s each and {memory} MiB")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(_run(sys.argv[1], float(sys.argv[2])))

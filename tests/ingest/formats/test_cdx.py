import gzip
import json
from random import Random

import pytest

from ingest.commoncrawl.catalogue import draw_sample
from ingest.formats.cdx import BlockList, Span, captures_in, key_of, parse_cluster_index
from ingest.kinds.sites.candidates import draw_domains
from tests.support.cdx import surt


def test_real_lines_give_their_pages(reference_data):
    text = gzip.decompress((reference_data / "indexes" / "CC-MAIN-2024-30.cdx-00187.filtered.gz").read_bytes())
    lines = [
        json.loads(line.split(b" ", 2)[2]) for line in text.splitlines() if line.startswith(b"fr,missiondefrance,")
    ]
    pages = [one for one in lines if "/warc/" in one["filename"] and "html" in one["mime-detected"]]
    captures = list(captures_in(text, "missiondefrance.fr"))
    assert len(captures) == len(lines) > len(pages) > 500
    assert [one.record for one in captures if one.record] == [
        Span(one["filename"], int(one["offset"]), int(one["length"])) for one in pages
    ]
    assert sum(one.language == "fr" for one in captures) == sum(one.get("languages", "")[:3] == "fra" for one in lines)


def test_a_real_line_with_no_status_or_type_leaves_them_to_its_record(reference_data):
    text = (reference_data / "indexes" / "CC-MAIN-2015-11.cdx-line.txt").read_bytes()
    (capture,) = captures_in(text, "commoncrawl.org")
    assert capture.record[1:] == (53235662, 2526)


@pytest.mark.parametrize(
    ("host", "key"), [("www.www2.example.org", b"org,example"), ("a.www.example.org", b"org,example,www,a")]
)
def test_a_key_has_no_leading_www(host, key):
    assert key_of(host) == key


def test_real_blocks_are_joined_where_they_touch(reference_data):
    lines = (reference_data / "indexes" / "CC-MAIN-2024-30.cluster.idx.head").read_bytes().splitlines()
    assert BlockList(parse_cluster_index(lines)).spans([0, 1, 3], longest=10**6) == [
        Span("cdx-00000.gz", 0, 188224 + 178351),
        Span("cdx-00000.gz", 544630, 181599),
    ]


@pytest.mark.parametrize(
    "fields",
    [{"filename": "crawl-data/../../warc/x"}, {"filename": "crawl-data/a/warc/x?y"}, {"offset": "-1"}, {"length": "0"}],
    ids=str,
)
def test_a_line_cannot_lead_outside_the_crawls_files(fields):
    line = {"url": "http://a.org/", "status": "200", "mime": "text/html", "offset": "0", "length": "9"}
    line["filename"] = "crawl-data/a/warc/x"
    good, bad = captures_in(
        f"org,a)/ 1 {json.dumps(line)}\nbroken\norg,a)/ 1 {json.dumps(line | fields)}".encode(), "a.org"
    )
    assert (good.record, bad.record) == (Span("crawl-data/a/warc/x", 0, 9), None)


@pytest.mark.parametrize("seed", range(10))
def test_a_domains_blocks_hold_all_its_lines_and_at_most_one_holds_none(seed):
    random, size = Random(seed), 1 + seed % 4
    domains = ["a.org", "a-b.org", "a0.org", "ab.org", "a.org.uk", "b.org", "a.com"]
    found = [
        (random.choice(domains), random.choice(["", "www.", "www2.", "www.www2.", "x.", "z.y."])) for _ in range(40)
    ]
    lines = sorted((surt(f"http://{prefix}{domain}/{n}"), domain) for n, (domain, prefix) in enumerate(found))
    blocks = BlockList(parse_cluster_index(f"{key} 1\tcdx-0.gz\t0\t1\t1".encode() for key, _ in lines[::size]))
    for domain in domains:
        needed = {number // size for number, line in enumerate(lines) if line[1] == domain}
        assert needed <= set(blocks.holding(domain))
        assert len(blocks.holding(domain)) <= len(needed) + 1


def test_a_draw_in_parts_is_the_draw_of_the_whole():
    random = Random(0)
    parts = [[f"{random.randrange(300)}.org" for _ in range(50)] for _ in range(6)]
    domains = sorted({domain for part in parts for domain in part})
    assert draw_domains(parts, 20, seed=3) == (draw_sample(domains, 20, 3), len(domains))

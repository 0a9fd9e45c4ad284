"""A crawl with its CDX files, cluster.idx and columnar index, in Common Crawl's formats and layout."""

import base64
import gzip
import hashlib
import json
import re
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlsplit

from ingest.kinds.sites.request import SitesRequest
from tests.support.archives import response
from tests.support.in_process import ask, work_on
from tests.support.random_crawls import TEXTS
from tests.support.web_graphs import CRAWL, publish_index

INDEXES = f"cc-index/collections/{CRAWL}/indexes"
CLUSTER = f"{INDEXES}/cluster.idx"
CODES = {"en": "eng", "de": "deu", "fr": "fra", "ru": "rus"}


class Fetch(NamedTuple):
    """One thing that the crawler fetched."""

    url: str
    record: bytes
    languages: str = ""
    status: str = "200"
    mime: str = "text/html"
    subset: str = "warc"


def page(url, language="en", links=(), second_language=""):
    body = f"<p>{TEXTS[language]}</p>" + "".join(f'<a href="https://{host}/"></a>' for host in links)
    return Fetch(url, response(body, url), ",".join(CODES[code] for code in (language, second_language) if code))


def redirect(url):
    return Fetch(url, response("", url, "301 Moved"), status="301", subset="crawldiagnostics")


def robots(host):
    """Many sites answer it with a page, so only its folder tells it apart."""
    return Fetch(url := f"https://{host}/robots.txt", response("<p>Not found", url), subset="robotstxt")


def surt(url):
    parts = urlsplit(url.lower())
    host = ",".join(re.sub(r"^(www\d*\.)*", "", parts.hostname).split(".")[::-1])
    port = f":{parts.port}" if parts.port not in (None, 80, 443) else ""
    return f"{host}{port}){parts.path or '/'}{'?' * bool(parts.query)}{parts.query}"


def digest_of(record):
    """Of the body, which follows the record's header and the response's, and comes before the record's ending."""
    return base64.b32encode(hashlib.sha1(record.split(b"\r\n\r\n", 2)[-1][:-4]).digest()).decode()


def publish_crawl(stand_in, fetches, block_lines=8, file_blocks=5, crawl=CRAWL, archives=3, digest=digest_of):
    """Returns where each URL's record is."""
    files, lines, places = defaultdict(bytearray), [], {}
    indexes, cluster = INDEXES.replace(CRAWL, crawl), CLUSTER.replace(CRAWL, crawl)
    for number, fetch in enumerate(fetches):
        path = f"crawl-data/{crawl}/segments/1759.{number % 3}/{fetch.subset}/CC-MAIN-{number % archives:05}.warc.gz"
        member = gzip.compress(fetch.record, 1, mtime=0)
        fields = {"url": fetch.url, "mime": fetch.mime, "mime-detected": fetch.mime, "status": fetch.status}
        fields = fields if fetch.status else {"url": fetch.url}  # as in two crawls of 2015
        fields |= {
            "digest": digest(fetch.record),
            "length": str(len(member)),
            "offset": str(len(files[path])),
            "filename": path,
        }
        fields |= {"languages": fetch.languages} if fetch.languages else {}
        lines.append(f"{surt(fetch.url)} {20251001000000 + number} {json.dumps(fields)}\n".encode())
        places[fetch.url] = path, len(files[path]), len(member)
        files[path] += member
    lines.sort()
    for number, first in enumerate(range(0, len(lines), block_lines)):
        name = f"cdx-{number // file_blocks:05}.gz"
        block, cdx = gzip.compress(b"".join(lines[first : first + block_lines]), mtime=0), files[f"{indexes}/{name}"]
        files[cluster] += (
            lines[first].partition(b" {")[0] + f"\t{name}\t{len(cdx)}\t{len(block)}\t{number + 1}\n".encode()
        )
        cdx += block
    listed = [*(path for path in files if path.startswith(indexes)), f"cc-index/collections/{crawl}/metadata.yaml"]
    stand_in.files |= {path: bytes(data) for path, data in files.items()}
    stand_in.files[f"crawl-data/{crawl}/cc-index.paths.gz"] = gzip.compress("\n".join(listed).encode())
    warcs = "\n".join(path for path in files if "/warc/" in path)
    stand_in.files[f"crawl-data/{crawl}/warc.paths.gz"] = gzip.compress(warcs.encode())
    stand_in.files["collinfo.json"] = json.dumps([{"id": CRAWL, "name": "October 2025 Index"}]).encode()
    votes = [(urlsplit(fetch.url).hostname, fetch.languages or None) for fetch in fetches if fetch.subset == "warc"]
    publish_index(stand_in, votes, crawl)
    return places


def small_web():
    """Sites that are easy to mistake for each other, among ordinary ones."""
    fetches = [
        *(page(f"https://example.org/{n}") for n in range(2)),
        page("https://www.example.org/w", "de", ["site1.de"]),
        page("https://blog.example.org/", "en", ["site0.de"], second_language="de"),
        page("https://example.org:8080/"),
        redirect("http://example.org/"),
        robots("example.org"),
        *(page(f"https://example-shop.org/{n}", "fr") for n in range(2)),
        *(page(f"https://long.org/{n:02}") for n in range(9)),
        *(page(f"https://en.huge.org/{n:03}") for n in range(90)),
        *(page(f"https://ru.huge.org/{n}", "ru") for n in range(3)),
        redirect("https://moved.org/"),
        robots("moved.org"),
        Fetch("https://papers.org/a.pdf", b"", mime="application/pdf"),
        page("https://www.gov.uk/"),
        page("https://hmrc.gov.uk/tax"),
        page("https://notgov.uk/"),
        *(page(f"https://{host}.ox.ac.uk/") for host in ("cs", "www.cs", "law")),
    ]
    for site in range(30):
        links = [f"site{(site + 1) % 30}.de", *["long.org"] * (site % 3 == 0)]
        fetches += [page(f"https://site{site}.de/{n}", "de", links) for n in range(1 + site % 5)]
    return fetches


def add_sites(name, language=None, suffix=None, domains=None, **sizes):
    request = SitesRequest("latest", language=language, suffix=suffix, domains=domains and sorted(domains), **sizes)
    return ask(name, request, public=True)


def ingest_sites(name, **choice):
    return work_on(add_sites(name, **choice))


def requests_for_sites(stand_in):
    """Those that the sites cost, unlike lists, cluster.idx and the directory."""
    return [request for request in stand_in.requests if re.search(r"/cdx-|\.warc\.gz", request.path)]

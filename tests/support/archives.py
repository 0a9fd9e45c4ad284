"""Small archives, written byte by byte so that they owe nothing to the code that reads them."""

import base64
import gzip
import hashlib
import json
import os
from functools import cache

from ingest.formats.readers.archive import Archive
from ingest.formats.readers.full_pages import PageReader

URL = "http://p.com/d/i.html"


def record(kind, block, headers=None):
    fields = {"WARC-Type": kind, **(headers or {}), "Content-Length": len(block)}
    head = "WARC/1.0\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return head.encode() + b"\r\n" + block + b"\r\n\r\n"


def http(body, status="200 OK", headers=None):
    fields = {"Content-Type": "text/html", **(headers or {})}
    head = f"HTTP/1.1 {status}\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return head.encode() + b"\r\n" + (body.encode() if isinstance(body, str) else body)


def response(body, url=URL, status="200 OK", headers=None, identified=None, date=None, digest=None):
    fields = {"WARC-Identified-Payload-Type": identified, "WARC-Date": date, "WARC-Payload-Digest": digest}
    stated = {name: value for name, value in fields.items() if value}
    return record("response", http(body, status, headers), {"WARC-Target-URI": url, **stated})


def sha1(body):
    return "sha1:" + base64.b32encode(hashlib.sha1(body.encode()).digest()).decode()


def revisit(url, date, digest=None, of_url=None, of_date=None, head=None, profile="identical-payload-digest"):
    fields = {
        "WARC-Target-URI": url,
        "WARC-Date": date,
        "WARC-Profile": f"http://netpreserve.org/warc/1.0/revisit/{profile}",
        "WARC-Payload-Digest": digest,
        "WARC-Refers-To-Target-URI": of_url,
        "WARC-Refers-To-Date": of_date,
    }
    return record("revisit", http("") if head is None else head, {name: one for name, one in fields.items() if one})


def arc_record(body, url=URL, length_error=0):
    block = http(body)
    return f"{url} 127.0.0.1 20120101000000 text/html {len(block) + length_error}\n".encode() + block + b"\n"


def wat_records(
    url=URL, links=(), scripts=(), base=None, language=None, date=None, generators=(), resources=(), **verdict
):
    """A response, and the metadata record after it if there is a language."""
    head = {"Scripts": [{"path": "SCRIPT@/src", "url": src} for src in scripts]} | ({"Base": base} if base else {})
    if generators:
        head["Metas"] = [{"name": "generator", "content": content} for content in generators]
    rels = {"style": "stylesheet", "font": "preload"}
    if linked := [{"path": "LINK@/href", "url": href, "rel": rels[what]} for what, href in resources if what in rels]:
        head["Link"] = linked
    anchors = [{"path": "A@/href", "url": href} for href in links]
    anchors += [{"path": "IFRAME@/src", "url": src} for what, src in resources if what == "frame"]
    others = [{"path": "IMG@/src", "url": "//images.example.org/a.png"}, {"path": "STYLE/#text", "href": "//c.org/"}]
    response_metadata = {
        "Response-Message": {"Status": "200"},
        "Headers": {"content-TYPE": "text/html", "Set-Cookie": ["a", "b"]},
        "HTML-Metadata": {"Head": head, "Links": anchors + others},
    }
    envelopes = [
        (
            {"WARC-Type": "response", "WARC-Target-URI": url, "WARC-Record-ID": f"<{url}>", "WARC-Date": date or ""},
            {"HTTP-Response-Metadata": response_metadata},
        )
    ]
    if language:
        field = {"Name": "languages-cld2", "Value": json.dumps({"languages": [{"code": language}], **verdict})}
        header = {"WARC-Type": "metadata", "WARC-Concurrent-To": f"<{url}>"}
        envelopes.append((header, {"WARC-Metadata-Metadata": {"Metadata-Records": [field]}}))
    return [wat_record(header, payload) for header, payload in envelopes]


def wat_record(header, payload):
    envelope = {"WARC-Header-Metadata": header, "Payload-Metadata": payload}
    return record("metadata", json.dumps({"Envelope": envelope}).encode(), {"Content-Type": "application/json"})


def gzipped(records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)


@cache
def page_reader(detector):
    return PageReader(detector, os.environ["ATLAS_LANGUAGE_MODEL"])


def read(data, detector="fasttext", chunk=2**16):
    """The archive, after it was read, and its pages."""
    archive = Archive(data[start : start + chunk] for start in range(0, len(data), chunk))
    return archive, list(archive.pages(page_reader(detector)))


def read_page(body, detector="fasttext", **details):
    _, (page,) = read(response(body, **details), detector)
    return page

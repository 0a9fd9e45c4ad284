"""WAT files made from WARC files in Common Crawl's layout: three JSON records for each capture."""

import io
import json

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode
from warcio import ArchiveIterator, WARCWriter

_REFERENCES = {"a": "href", "area": "href", "img": "src", "iframe": "src", "form": "action"}
_REQUEST = {
    "Request-Message": {"Method": "GET", "Path": "/", "Version": "HTTP/1.1"},
    "Headers": {"User-Agent": "CCBot/2.0", "Accept": "text/html,application/xhtml+xml", "Accept-Encoding": "br,gzip"},
}
_LANGUAGES = {"Name": "languages-cld2", "Value": json.dumps({"reliable": True, "languages": [{"code": "en"}]})}


def write_wat(warc, wat):
    with warc.open("rb") as source, wat.open("wb") as target:
        writer = WARCWriter(target)
        for record in ArchiveIterator(source):
            if record.rec_type == "response":
                for envelope in _envelopes(record):
                    body = json.dumps({"Container": {"Filename": warc.name}, "Envelope": envelope}).encode()
                    url, payload = record.rec_headers["WARC-Target-URI"], io.BytesIO(body)
                    writer.write_record(
                        writer.create_warc_record(url, "metadata", payload, len(body), "application/json")
                    )


def _envelopes(record):
    header = dict(record.rec_headers.headers)
    companion = header | {"WARC-Concurrent-To": header["WARC-Record-ID"]}
    _, html = html_to_unicode(record.http_headers["Content-Type"], record.content_stream().read())
    response = {
        "Response-Message": {"Status": record.http_headers.get_statuscode()},
        "Headers": dict(record.http_headers.headers),
        "HTML-Metadata": _extract(LexborHTMLParser(html)),
    }
    for fields, payload in (
        (companion | {"WARC-Type": "request"}, {"HTTP-Request-Metadata": _REQUEST}),
        (header, {"HTTP-Response-Metadata": response}),
        (companion | {"WARC-Type": "metadata"}, {"WARC-Metadata-Metadata": {"Metadata-Records": [_LANGUAGES]}}),
    ):
        yield {"Format": "WARC", "WARC-Header-Metadata": fields, "Payload-Metadata": payload}


def _extract(tree):
    def references(tag, attribute):
        return [
            {
                "path": f"{tag.upper()}@/{attribute}",
                "url": node.attrs.sget(attribute),
                "text": node.text().strip()[:100],
            }
            for node in tree.css(f"{tag}[{attribute}]")
        ]

    head = {
        "Metas": [meta.attributes for meta in tree.css("meta")],
        "Link": references("link", "href"),
        "Scripts": references("script", "src"),
    }
    return {"Head": head, "Links": [link for kind in _REFERENCES.items() for link in references(*kind)]}

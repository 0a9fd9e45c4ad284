"""A web graph and a columnar index of any size, as files in Common Crawl's layout.

Hosts are numbered alphabetically. A quarter of them were crawled: they have a language, and only they link out. Each
one's edges are spread over all the parts, which is the worst case for counting them. One domain has 3% of all hosts.
"""

import gzip
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from isal import igzip
from pyarrow import csv

RELEASE, CRAWL = "cc-main-2025-sep-oct-nov", "CC-MAIN-2025-47"
PAGES_PER_HOST = 10  # in the index. A real one has about 40.

_CHUNK = 250_000  # hosts, or edges, made at a time
_EDGE_PARTS, _VERTEX_PARTS, _INDEX_PARTS = 32, 16, 30
# Each suffix with its share of the hosts, in percent, and its usual language.
_SUFFIXES = [
    ("au.com", 2, "eng"), ("br.com", 3, "por"), ("cn", 5, "zho"), ("com", 44, "eng"), ("cz", 1, "ces"),
    ("de", 7, "deu"), ("es", 1, "spa"), ("fr", 3, "fra"), ("info", 3, "eng"), ("it", 2, "ita"), ("jp", 2, "jpn"),
    ("net", 7, "eng"), ("nl", 2, "nld"), ("org", 5, "eng"), ("pl", 2, "pol"), ("ru", 6, "rus"), ("uk.co", 4, "eng"),
    ("xyz", 1, "eng"),
]  # fmt: skip
_GIANT = (0.2, 0.23)  # the share of the hosts at which it starts and ends
_TABS = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")


@dataclass(frozen=True)
class SyntheticGraph:
    folder: Path
    hosts: int  # a multiple of 400
    edges: int

    def write(self):
        graph = f"projects/hyperlinkgraph/{RELEASE}/host"
        lists = {
            f"{graph}/{RELEASE}-host-vertices": (self._write_vertices, f"{graph}/vertices", _VERTEX_PARTS, "txt.gz"),
            f"{graph}/{RELEASE}-host-edges": (self._write_edges, f"{graph}/edges", _EDGE_PARTS, "txt.gz"),
            f"crawl-data/{CRAWL}/cc-index-table": (self._write_index, "cc-index/subset=warc", _INDEX_PARTS, "parquet"),
        }
        with ProcessPoolExecutor(2, get_context("spawn")) as writers:
            for listing, (write, folder, parts, ending) in lists.items():
                paths = [f"{folder}/part-{number:05}-c000.{ending}" for number in range(parts)]
                list(writers.map(write, range(parts), map(self._file, paths)))
                self._file(f"{listing}.paths.gz").write_bytes(gzip.compress("\n".join(paths).encode()))
        release = {"id": RELEASE, "crawls": [CRAWL], "stats": {"host": {"nodes": self.hosts, "arcs": self.edges}}}
        self._file("graphinfo.json").write_text(json.dumps([release]))

    def _file(self, path):
        (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        return file

    def _ids(self, part, parts):
        start, end = (self.hosts * number // parts // 4 * 4 for number in (part, part + 1))
        return (np.arange(first, min(first + _CHUNK, end)) for first in range(start, end, _CHUNK))

    def _write_vertices(self, part, file):
        with igzip.open(file, "wb", compresslevel=1) as text:
            for ids in self._ids(part, _VERTEX_PARTS):
                suffixes, domains, subdomains, _ = self._labels(ids)
                csv.write_csv(pa.table({"id": ids, "name": _dotted(suffixes, domains, subdomains)}), text, _TABS)

    def _write_index(self, part, file):
        schema = pa.schema({"url_host_name": "string", "content_languages": "string"})
        with pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for ids in self._ids(part, _INDEX_PARTS):
                suffixes, domains, subdomains, languages = self._labels(ids[::4])
                forwards = pc.replace_substring_regex(suffixes, r"(.+)\.(.+)", r"\2.\1")
                pages = np.repeat(np.arange(len(domains)), PAGES_PER_HOST)
                languages = pc.if_else(
                    _chance(pages * 7 + np.arange(len(pages)), 1) < 0.1, "eng", languages.take(pages)
                )
                writer.write_table(pa.table([_dotted(subdomains, domains, forwards).take(pages), languages], schema))

    def _write_edges(self, part, file):
        random, count = np.random.default_rng(part), self.edges // _EDGE_PARTS
        chunks = -(-count // _CHUNK)
        with igzip.open(file, "wb", compresslevel=1) as text:
            for chunk in range(chunks):
                size = min(_CHUNK, count - chunk * _CHUNK)
                first, end = (self.hosts // 4 * number // chunks for number in (chunk, chunk + 1))
                sources = 4 * (first + ((end - first) * random.random(size) ** 3).astype(np.int64))
                popular = (self.hosts // 4) ** random.random(size)
                kind, anywhere = random.random(size), random.integers(self.hosts, size=size)
                targets = np.select(
                    [kind < 0.15, kind < 0.7],
                    [sources + anywhere % 4, popular.astype(np.int64) * 2_654_435_761 % (self.hosts // 4) * 4],
                    anywhere,
                )
                keys = np.sort(sources << 32 | targets)
                csv.write_csv(pa.table({"from": keys >> 32, "to": keys & 0xFFFFFFFF}), text, _TABS)

    def _labels(self, ids):
        """A host's suffix, domain label, subdomain and language. Of each four ids, one to four share a domain."""
        ends = np.cumsum([share for _, share, _ in _SUFFIXES]) * (self.hosts // 100)
        suffix = np.searchsorted(ends, ids, "right")
        sharing = 1 + (4 * _chance(ids // 4, 2) ** 2).astype(np.int64)
        place = np.where(ids % 4 < sharing, ids % 4, 0)
        is_giant = (_GIANT[0] * self.hosts <= ids) & (ids < _GIANT[1] * self.hosts)
        domains = _words(np.where(is_giant, int(_GIANT[0] * self.hosts), ids - place))
        usual = pa.array([None, "blog", "shop", "www"]).take(np.where((place > 0) & (place == sharing - 1), 3, place))
        subdomains = pc.if_else(is_giant, _words(ids), usual)

        codes = pa.array([code for *_, code in _SUFFIXES] + _other_languages())
        other = (len(codes) ** _chance(ids, 3)).astype(np.int64)
        languages = codes.take(np.where(_chance(ids, 4) < 0.3, other, suffix))
        return pa.array([name for name, *_ in _SUFFIXES]).take(suffix), domains, subdomains, languages


def _other_languages():
    from langcodes.data_dicts import LANGUAGE_ALPHA3

    return sorted(set(LANGUAGE_ALPHA3.values()) - {code for *_, code in _SUFFIXES})[:150]


def _words(numbers):
    """Twelve letters, in the order of the numbers."""
    tails = (_chance(numbers, 5) * 26**5).astype(np.int64)
    letters = (numbers * 26**5 + tails)[:, None] // 26 ** np.arange(11, -1, -1) % 26 + ord("a")
    return pa.array(letters.astype(np.uint8).view("S12").ravel()).cast(pa.string())


def _dotted(*labels):
    return pc.binary_join_element_wise(*labels, ".", null_handling="skip")


def _chance(numbers, purpose):
    """From 0 to 1, and the same for the same number and purpose."""
    bits = numbers.astype(np.uint64) + np.uint64(purpose << 40)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
        bits = (bits ^ bits >> np.uint64(31)) * np.uint64(multiplier)
    return (bits >> np.uint64(11)) / 2**53

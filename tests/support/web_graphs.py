"""Web graphs and columnar indexes in Common Crawl's layout, and their figures by brute force."""

import gzip
import io
import json
from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.commoncrawl.catalogue import Catalogue
from ingest.formats.hosts.urls import site_of_name
from ingest.kinds.web_graph.request import GraphRequest
from tests.support.in_process import ask, work_on

RELEASE = "cc-main-2025-aug-sep-oct"
CRAWLS = ["CC-MAIN-2025-33", "CC-MAIN-2025-38", "CC-MAIN-2025-43"]  # no other test reads their directories
CRAWL = CRAWLS[-1]
FOLDER = f"projects/hyperlinkgraph/{RELEASE}/host"
CATALOGUE = Catalogue(patience=1)

PLATFORMS = ["facebook.com", "de-de.facebook.com", "youtu.be"]
ASSETS = ["fonts.googleapis.com", "gmpg.org"]
_CODES = {"en": "eng", "de": "deu", "fr": "fra", "cy": "cym", "ja": "jpn"}


class Graph(NamedTuple):
    names: list[str]
    edges: list[tuple[str, str]]
    votes: list[tuple[str, str | None]]  # each page's host and languages


def part_path(kind, number):
    return f"{FOLDER}/{kind}/part-{number:05}-0b7c-c000.txt.gz"


def publish_graph(stand_in, graph, seed=0, alphabetical=True, parts=(2, 3)):
    random = Random(seed)
    names = sorted({".".join(name.split(".")[::-1]): name for name in graph.names}.items())
    if not alphabetical:
        random.shuffle(names)
    ids = {name: number for number, (_, name) in enumerate(names)}
    vertices = [f"{ids[name]}\t{reversed_name}\n" for reversed_name, name in names]
    edges = [f"{ids[source]}\t{ids[target]}\n" for source, target in graph.edges]
    random.shuffle(edges)
    for kind, lines, count in zip(("vertices", "edges"), (vertices, edges), parts, strict=True):
        files = {part_path(kind, n): gzip.compress("".join(lines[n::count]).encode()) for n in range(count)}
        stand_in.files |= files
        list_parts(stand_in, kind, files)
    list_release(stand_in, stats={"host": {"nodes": len(vertices), "arcs": len(edges)}})
    publish_index(stand_in, graph.votes)


def list_parts(stand_in, kind, paths):
    stand_in.files[f"{FOLDER}/{RELEASE}-host-{kind}.paths.gz"] = gzip.compress("\n".join(paths).encode())


def list_release(stand_in, **entry):
    older = {"id": "cc-main-2018-may-jun-jul", "crawls": ["CC-MAIN-2018-22", "CC-MAIN-2018-26", "CC-MAIN-2018-30"]}
    stand_in.files["graphinfo.json"] = json.dumps([{"id": RELEASE, "crawls": CRAWLS, **entry}, older]).encode()


def publish_index(stand_in, votes, crawl=CRAWL):
    def part(rows):
        columns = {"url_host_name": [host for host, _ in rows], "content_languages": [codes for _, codes in rows]}
        pq.write_table(
            pa.table(columns, pa.schema(dict.fromkeys(columns, "string"))),
            file := io.BytesIO(),
            write_page_checksum=True,
        )
        return file.getvalue()

    files = {f"part-{number:05}.zstd.parquet": part(votes[number::2]) for number in range(2)}
    stand_in.publish(files, "cc-index-table", crawl, f"cc-index/table/cc-main/warc/crawl={crawl}/subset=warc")


def add_graph(name, release="latest", crawl=None):
    return ask(name, GraphRequest(release, crawl or ""), public=True)


def ingest_graph(name):
    return work_on(add_graph(name))


def random_graph(seed, domains=60, edges=2500):
    random = Random(seed)
    suffixes = ["com", "com", "de", "co.uk", "org.uk", "fr", "xn--p1ai", "a.ck"]
    stems = [f"s{number // 2}{'-shop' * (number % 2)}" for number in range(domains)]  # "-" sorts before "."
    names = {*PLATFORMS, *ASSETS, "www.facebook.com", "www.gov.uk", "co.uk", "localhost", "1.2.3.4", "bad host.com"}
    for stem in stems:
        domain = f"{stem}.{random.choice(suffixes)}"
        names |= {prefix + domain for prefix in ("", "www.", "a.", "www.a.", "z.", "www.www.") if random.random() < 0.6}
    names |= {"bücher.de", "xn--bcher-kva.de", "UPPER.com", "upper.com"}
    names = sorted(names)
    weights = [random.paretovariate(1) + 5 * (name in PLATFORMS + ASSETS) for name in names]
    linking = random.sample(names, len(names) // 2)
    links = set(zip(random.choices(linking, k=edges), random.choices(names, weights, k=edges), strict=True))
    votes = []
    for name in random.sample(names, 4 * len(names) // 5):
        usual = random.choice(list(_CODES.values()))
        votes += [
            (name, random.choice([usual] * 5 + [f"{usual},eng", "eng", None])) for _ in range(random.randint(1, 5))
        ]
    return Graph(names, sorted(links), votes)


class BruteForce:
    def __init__(self, graph):
        sites = {name: site for name in graph.names if (site := site_of_name(name))}
        self.sites = set(sites.values())
        ends = ((sites.get(source), sites.get(target)) for source, target in graph.edges)
        self.links = {(one, other) for one, other in ends if one and other and one.domain != other.domain}
        votes, short = defaultdict(Counter), {long: code for code, long in _CODES.items()}
        for name, codes in graph.votes:
            if codes and name in sites:
                votes[sites[name]][short[codes[:3]]] += 1
        self.language = dict.fromkeys(self.sites, "und")
        for site, counts in votes.items():
            ((code, most),) = counts.most_common(1)
            self.language[site] = code if 5 * most >= 3 * counts.total() else "mul"
        self.language |= {sites[name]: "mul" for name in PLATFORMS + ASSETS}

    def by_language(self):
        return self._by(self.language.get, lambda site: self.language[site] not in ("und", "mul"))

    def by_suffix(self):
        return self._by(suffix_of, lambda site: site.host not in ASSETS)

    def source_domains(self, label):
        linking = {source.domain for source, _ in self.links}
        return Counter(
            code for code, _ in {(label(site), site.domain) for site in self.sites if site.domain in linking}
        )

    def _by(self, label, takes_part):
        groups = defaultdict(list)
        for link in self.links:
            if all(map(takes_part, link)):
                groups[tuple(map(label, link))].append(link)
        return groups


def suffix_of(site):
    return site.host.rpartition(".")[2]

"""Precision and recall of the rules on a seeded draw of real script URLs, model-labelled.

The URLs belong to the reference data, so the labels file holds only their hashes.
"""

import csv
import hashlib
import random
from pathlib import Path

import can_ada
import pytest
from selectolax.lexbor import LexborHTMLParser
from warcio.archiveiterator import ArchiveIterator

from studies.scripts.recognition import Recogniser
from tests.support.rules import load_rules

LABELS = Path(__file__).with_name("script_labels.csv")
SEED = 2012
DRAWN = 300


def resolve(base, reference):
    try:
        return can_ada.parse(base) + reference
    except ValueError:
        return None


def scripts_of_page(page_url, body):
    tree = LexborHTMLParser(body.decode("utf-8", "replace"))
    base = tree.css_first("base[href]")
    base_url = base and resolve(page_url, base.attributes["href"] or "")
    for script in tree.css("script[src]"):
        source = (script.attributes["src"] or "").strip()
        url = source and resolve(base_url.href if base_url else page_url, source)
        if url and url.protocol in ("http:", "https:"):
            yield url.href


def distinct_script_urls(folder):
    urls = set()
    for archive in folder.glob("*.warc.gz"):
        with archive.open("rb") as stream:
            for record in ArchiveIterator(stream):
                if record.rec_type == "response":
                    page_url = record.rec_headers["WARC-Target-URI"]
                    urls.update(scripts_of_page(page_url, record.content_stream().read()))
    return sorted(urls)


def url_hash(url):
    return hashlib.sha256(url.encode()).hexdigest()[:12]


@pytest.fixture(scope="module")
def drawn(reference_data):
    urls = distinct_script_urls(reference_data / "web-sample")
    return {url_hash(url): can_ada.parse(url) for url in random.Random(SEED).sample(urls, DRAWN)}


@pytest.fixture(scope="module")
def label_rows():
    with LABELS.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def labelled(label_rows):
    return {(row["url_hash"], row["library"]): row["version"] for row in label_rows if row["library"]}


@pytest.fixture(scope="module")
def recognised(drawn):
    recogniser = Recogniser(load_rules())
    return {
        (digest, match.library): match.version
        for digest, url in drawn.items()
        for match in recogniser.script(url.hostname, url.pathname, url.search.removeprefix("?"))
    }


def test_labels_cover_exactly_the_seeded_draw(drawn, label_rows):
    assert len(drawn) == DRAWN
    assert {row["url_hash"] for row in label_rows} == drawn.keys()


def test_precision_is_at_least_98_percent(recognised, labelled):
    wrong = recognised.keys() - labelled.keys()
    assert 1 - len(wrong) / len(recognised) >= 0.98, wrong


def test_recall_of_listed_libraries_is_at_least_95_percent(recognised, labelled):
    missed = labelled.keys() - recognised.keys()
    assert 1 - len(missed) / len(labelled) >= 0.95, missed


def test_no_reported_version_differs_from_its_label(recognised, labelled):
    versions = {key: version for key, version in recognised.items() if version}
    assert versions
    assert versions == {key: labelled.get(key) for key in versions}

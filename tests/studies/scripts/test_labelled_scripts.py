"""Precision and recall of the rules on two seeded draws of real script URLs, model-labelled.

The manual's figure is that of the held-out draw. The rules were fitted to the other, which guards against regressions.
The URLs belong to the reference data, so the labels file holds only their hashes.
"""

import csv
import hashlib
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import can_ada
import pytest
from selectolax.lexbor import LexborHTMLParser
from warcio.archiveiterator import ArchiveIterator

from ingest.formats.hosts.urls import site_of_url
from studies.scripts.recognition.recogniser import Recogniser
from tests.support.rules import load_rules

LABELS = Path(__file__).with_name("script_labels.csv")
MANUAL = Path(__file__).parents[3] / "docs" / "library-rules.md"
FITTED_SEED, FITTED_SIZE = 2012, 300
HELD_OUT_SEED, HELD_OUT_SIZE = 2027, 600


class Outcome(NamedTuple):
    """Versions by URL hash and library."""

    labelled: dict[tuple[str, str], str]
    recognised: dict[tuple[str, str], str | None]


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


def domains_by_script_url(folder):
    domains = defaultdict(set)
    for archive in folder.glob("*.warc.gz"):
        with archive.open("rb") as stream:
            for record in ArchiveIterator(stream):
                if record.rec_type == "response":
                    page_url = record.rec_headers["WARC-Target-URI"]
                    site = site_of_url(page_url)
                    for url in scripts_of_page(page_url, record.content_stream().read()):
                        domains[url].add(site.domain if site else "")
    return domains


def is_held_out(domain):
    return hashlib.sha256(f"{HELD_OUT_SEED}:{domain}".encode()).digest()[0] < 256 // 4


def draw_urls(web_sample, site_types):
    fitted = random.Random(FITTED_SEED).sample(sorted(web_sample), FITTED_SIZE)
    unseen = sorted(
        url
        for url in (web_sample.keys() | site_types.keys()) - set(fitted)
        if all(map(is_held_out, web_sample.get(url, set()) | site_types.get(url, set())))
    )
    return {"fitted": fitted, "held-out": random.Random(HELD_OUT_SEED).sample(unseen, HELD_OUT_SIZE)}


def url_hash(url):
    return hashlib.sha256(url.encode()).hexdigest()[:12]


@pytest.fixture(scope="module")
def site_types(reference_data):
    return domains_by_script_url(reference_data / "site-types")


@pytest.fixture(scope="module")
def draws(reference_data, site_types):
    drawn = draw_urls(domains_by_script_url(reference_data / "web-sample"), site_types)
    return {draw: {url_hash(url): can_ada.parse(url) for url in urls} for draw, urls in drawn.items()}


@pytest.fixture(scope="module")
def label_rows():
    by_draw = defaultdict(list)
    with LABELS.open(newline="") as file:
        for row in csv.DictReader(file):
            by_draw[row["draw"]].append(row)
    return by_draw


@pytest.fixture(scope="module")
def outcomes(draws, label_rows):
    recognise = Recogniser(load_rules()).script
    return {
        draw: Outcome(
            {(row["url_hash"], row["library"]): row["version"] for row in label_rows[draw] if row["library"]},
            {
                (digest, match.library): match.version
                for digest, url in urls.items()
                for match in recognise(url.hostname, url.pathname, url.search.removeprefix("?"))
            },
        )
        for draw, urls in draws.items()
    }


@pytest.mark.parametrize(("draw", "size"), [("fitted", FITTED_SIZE), ("held-out", HELD_OUT_SIZE)])
def test_labels_cover_exactly_the_seeded_draw(draws, label_rows, draw, size):
    assert len(draws[draw]) == size
    assert {row["url_hash"] for row in label_rows[draw]} == draws[draw].keys()


def test_fitted_precision_is_at_least_98_percent(outcomes):
    labelled, recognised = outcomes["fitted"]
    wrong = recognised.keys() - labelled.keys()
    assert 1 - len(wrong) / len(recognised) >= 0.98, wrong


def test_fitted_recall_of_listed_libraries_is_at_least_95_percent(outcomes):
    labelled, recognised = outcomes["fitted"]
    missed = labelled.keys() - recognised.keys()
    assert 1 - len(missed) / len(labelled) >= 0.95, missed


def test_no_fitted_version_differs_from_its_label(outcomes):
    labelled, recognised = outcomes["fitted"]
    versions = {key: version for key, version in recognised.items() if version}
    assert versions
    assert versions == {key: labelled.get(key) for key in versions}


def test_manual_gives_the_figure_of_the_held_out_draw(outcomes):
    labelled, recognised = outcomes["held-out"]
    right = labelled.keys() & recognised.keys()
    precision, recall = (
        f"{len(right) / len(whole):.1%} ({len(right)} of {len(whole)})" for whole in (recognised, labelled)
    )
    stated = sum(map(bool, labelled.values()))
    read = sum(recognised[key] == labelled[key] for key in right)
    wrong = sum(recognised[key] not in (None, labelled[key]) for key in right)
    assert f"| {precision} | {recall} | {read} of {stated} read, {wrong} wrong |" in MANUAL.read_text()


def test_manual_gives_the_share_of_all_nameable_products(outcomes, label_rows, site_types):
    recent = set(map(url_hash, site_types))
    labels = {(row["url_hash"], row["library"] or row["without_rule"]) for row in label_rows["held-out"]}
    nameable = {(digest, product) for digest, product in labels if product and digest in recent}
    named = nameable & outcomes["held-out"].recognised.keys()
    products = [{product for _, product in scripts} for scripts in (named, nameable)]
    shares = [
        f"{len(part) / len(whole):.0%} ({len(part)} of {len(whole)})" for part, whole in ((named, nameable), products)
    ]
    assert f"| {shares[0]} | {shares[1]} |" in MANUAL.read_text()

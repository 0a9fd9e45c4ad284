"""The accuracy of each way of loading on real pages of the held-out domains, model-labelled.

No rule and no marker may be fitted to these labels. They hold only hashes, since the pages are the reference data's.
"""

import csv
import random
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from ingest.formats.hosts.urls import site_of_url
from tests.studies.scripts.test_labelled_scripts import HELD_OUT_SEED, is_held_out, url_hash
from tests.support.in_process import ingest, keyed, rows

METHODS = Path(__file__).parents[3] / "docs" / "methods.md"
FRAMEWORKS = (
    *("React", "Next.js", "Gatsby", "Remix", "Docusaurus", "Vue", "Nuxt", "Angular"),
    *("Svelte", "SvelteKit", "Astro", "Qwik", "Solid", "Alpine.js", "htmx", "Turbo"),
)


def labels(file):
    with Path(__file__).with_name(file).open(newline="") as lines:
        return list(csv.DictReader(lines))


def share(part, whole):
    return f"{part / whole:.1%} ({part} of {whole})"


def pages_with(name, library, **search):
    return {row["url"] for row in rows(name, "library-pages", having=library, **search)}


@pytest.fixture(scope="module")
def recent(reference_data):
    return ingest("recent-pages", [reference_data / "site-types" / "pages.warc.gz"], detector="cld2").name


def test_no_page_has_a_framework_without_what_it_needs(recent):
    assert len(pages_with(recent, "Next.js")) >= 93
    for library, lacking in {"Next.js": "React,Preact", "Nuxt": "Vue", "WooCommerce": "WordPress"}.items():
        assert pages_with(recent, library)
        assert not pages_with(recent, library, lacking=lacking)


def test_markup_shows_vue_and_alpine(recent):
    by_markup = keyed(recent, "libraries", "library", "markup_pages")
    assert by_markup["Vue"] >= 19
    assert by_markup["Alpine.js"] == 11


def test_manual_gives_the_figure_for_frameworks(recent):
    by_domain, chance = defaultdict(list), random.Random(HELD_OUT_SEED)
    for page in rows(recent, "pages"):
        by_domain[site_of_url(page["url"]).domain].append(page["url"])
    drawn = {chance.choice(sorted(by_domain[domain])) for domain in sorted(filter(is_held_out, by_domain))}
    by_page = {row["url_hash"]: row["frameworks"].split(";") for row in labels("framework_labels.csv")}
    assert by_page.keys() == set(map(url_hash, drawn))

    labelled = {(page, name) for page, names in by_page.items() for name in names if name}
    found = {(url_hash(url), name) for name in FRAMEWORKS for url in pages_with(recent, name) & drawn}
    right = len(labelled & found)
    assert f"| {share(right, len(found))} | {share(right, len(labelled))} |" in METHODS.read_text()


def test_manual_gives_the_precision_of_each_way(recent, web_sample):
    uses = {
        (row["how"], url_hash(f"{row['domain']} {row['library']}"))
        for name in (recent, web_sample)
        for row in rows(name, "site-scripts")
        if row["library"] and is_held_out(row["domain"])
    }
    judged = [row for row in labels("load_labels.csv") if (row["how"], row["use_hash"]) in uses]
    counts = Counter(row["how"] for row in judged)
    assert counts.keys() == {how for how, _ in uses}
    for how, count in counts.items():
        right = sum(row["how"] == how and row["verdict"] == "right" for row in judged)
        assert f"| `{how}` | {share(right, count)} |" in METHODS.read_text()

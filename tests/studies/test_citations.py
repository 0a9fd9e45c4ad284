"""Citations, terms and CITATION.cff, from a bare build."""

import re
from dataclasses import replace
from random import Random

import pytest
import yaml

from ingest.recipes.about import About
from studies.pages.citation import COMMON_CRAWL_TERMS, citation_file, cite, cite_dataset, terms
from studies.tables.basis import Basis
from tests.support.in_process import build_of
from tests.support.manifests import made_otherwise

WORDS = About("The Welsh web", "Lovelace, Ada; Bangor University", "One.\n\nTwo.", "CC BY 4.0", "10.5281/zenodo.1_2")


def described(name, **words):
    return replace(build_of(name).for_another_process(), about=About(**words) if words else WORDS)


def cff_of(name, **words):
    return yaml.safe_load(citation_file(described(name, **words)))


def test_a_citation_names_the_authors_the_title_the_version_and_the_doi(imported):
    build = described(imported)
    year, (text, bibtex) = build.manifest.made_on[:4], cite_dataset(build, "https://atlas.example.org/d/imported/?v=1")
    assert text == (
        f"Lovelace, Ada; Bangor University ({year}). The Welsh web. Crawl Atlas dataset (version 1), 114 imported "
        "pairs. Data: pairs.csv. https://doi.org/10.5281/zenodo.1_2 https://atlas.example.org/d/imported/?v=1"
    )
    assert "author = {Lovelace, Ada and {Bangor University}},\n  title = {{The Welsh web}}," in bibtex
    assert "doi = {10.5281/zenodo.1_2},\n  url = {https://atlas.example.org/d/imported/?v=1}" in bibtex


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1:8000",
        "localhost",
        "a.localhost.",
        "[::1]:80",
        "0.0.0.0",
        "192.168.1.9",
        "laptop",
        "mac.local",
        "nas.lan",
        "nas.home.arpa",
    ],
)
def test_a_citation_has_no_address_that_its_reader_cannot_reach(imported, host):
    build, path = build_of(imported), "/d/imported/chord/?min_share=2&v=1"
    of_chart = cite(Basis(build), "chord", "Links", f"http://{host}{path}")
    assert "http" not in "".join([*cite_dataset(build, f"http://{host}/d/imported/"), *of_chart])
    assert of_chart.text.endswith(f"Chart: {path}")


def test_no_words_end_a_field_of_bibtex_or_run_in_tex(imported):
    random = Random(2)
    for _ in range(300):
        title, author, doi = ("x" + "".join(random.choices("{}\\%$#&_~^,;@z", k=6)) for _ in range(3))
        bibtex = cite_dataset(described(imported, title=title, author=author, doi=f"10.1234/{doi}")).bibtex
        for name, value in re.findall(r"^  (\w+) = (.*?),?$", bibtex, re.MULTILINE):
            depths = [value[:end].count("{") - value[:end].count("}") for end in range(1, len(value) + 1)]
            assert depths.index(0) == len(value) - 1, value
            escaped = re.sub(r"\\(text(backslash|asciitilde|asciicircum|braceleft|braceright)|[{}$&#_%])", "", value)
            assert name in ("doi", "url") or not re.search(r"[\\~^$&#_%]", escaped), value


def test_the_citation_file_has_the_words(imported):
    cff = cff_of(imported)
    assert cff.pop("abstract").startswith("One.\n\nTwo.\n\nCrawl Atlas dataset “The Welsh web” (version 1)")
    assert cff == {
        "cff-version": "1.2.0",
        "message": "If you use this dataset, please cite it as this file says.",
        "type": "dataset",
        "title": "The Welsh web",
        "authors": [{"family-names": "Lovelace", "given-names": "Ada"}, {"name": "Bangor University"}],
        "version": "1",
        "date-released": build_of(imported).manifest.made_on,
        "doi": "10.5281/zenodo.1_2",
        "license": "CC-BY-4.0",
    }


def test_without_words_it_has_what_the_format_requires_and_no_licence(imported):
    cff = cff_of(imported, author=";")
    assert (cff["title"], cff["authors"]) == ("imported", [{"name": "Crawl Atlas"}])
    assert ("license" in cff, "doi" in cff, "No licence is stated" in cff["abstract"]) == (False, False, True)


def test_what_the_format_would_refuse_goes_where_it_may(imported):
    cff = cff_of(imported, licence="Ask me first", doi="10.1002/a<b>", author="Ng, Al; Ng,Al")
    assert ("license" in cff, "doi" in cff, len(cff["authors"])) == (False, False, 1)
    assert cff["url"] == "https://doi.org/10.1002/a%3Cb%3E"
    assert cff["abstract"].endswith("Licence of the counts: Ask me first.")


@pytest.mark.parametrize(
    "author", ["Ada Lovelace", "University of California, Berkeley", "Mozilla, Inc.", "Ada Lovelace, Al Ng", "A, B, C"]
)
def test_a_name_that_may_be_no_persons_stays_whole(imported, author):
    assert cff_of(imported, author=author)["authors"] == [{"name": author}]
    assert f"author = {{{{{author}}}}}," in cite_dataset(described(imported, author=author)).bibtex


@pytest.mark.parametrize(
    "text", ["no", "1.10", "!!python/name:os.system", '", x: "', "*a &b # c", "\\n\U0001f600\ufeff"]
)
def test_words_stay_text_in_yaml(imported, text):
    cff = cff_of(imported, title=text, description=f"{text}\n---\nlicense: MIT")
    assert (cff["title"], "license" in cff) == (text, False)
    assert cff["abstract"].startswith(f"{text}\n---\nlicense: MIT")


@pytest.mark.parametrize(
    ("manifest", "provenance", "applies"),
    [
        ({}, {}, False),
        ({}, {"source": "Common Crawl, CC-MAIN-2025-08 and other archive files"}, True),
        ({"is_sample": True}, {}, True),  # its files, from a disk
        ({}, {"crawl": "CC-MAIN-2012"}, True),  # whose files have other names
        ({"is_sample": True}, {"synthetic": True}, False),
        ({"directory_key": "CC-MAIN-2025-08"}, {"directory": "CC-MAIN-2025-08"}, True),
        ({"directory_key": "a key"}, {"directory": "hosts.csv"}, False),
    ],
)
def test_common_crawls_terms_stand_beside_the_licence_where_its_data_is(years, manifest, provenance, applies):
    with made_otherwise("spring", manifest, **provenance):
        stated = terms(described("spring"))
    assert (stated.startswith("Licence of the counts: CC BY 4.0."), COMMON_CRAWL_TERMS in stated) == (True, applies)


def test_imported_counts_have_no_terms_but_their_own(imported):
    with made_otherwise(imported, source="Common Crawl pairs.csv"):
        assert terms(build_of(imported)) == "No licence is stated for the counts."


@pytest.mark.slow
def test_published_counts_keep_their_credit_whoever_describes_them(babel):
    build = described(babel)
    assert all("by Hannes Mühleisen" in text for text in (terms(build), citation_file(build), *cite_dataset(build)))

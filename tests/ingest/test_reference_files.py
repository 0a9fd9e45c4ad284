import csv
import gzip
import json
import os
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from ingest.formats.archives.record import UnusableFileError
from ingest.formats.language.codes import detected_code
from ingest.formats.language.detectors import load_detector
from tests.support.archives import read
from tests.support.in_process import ingest, keyed, rows

PAGES = {
    "common-crawl/cc2014-35.warc": 3,
    "common-crawl/cc2014-35.warc.wat": 1,
    "common-crawl/cc2016-50.reframed.warc.gz": 6,
    "common-crawl/cc2016-50.reframed.warc.wat.gz": 5,
    "common-crawl/crawl-002_*": 0,
    "common-crawl/crawl-2012_*": 1,
    "common-crawl/jwarc-cc.warc.gz": 1,
    "common-crawl/packt-2019-35.reframed.warc.gz": 79,
    "common-crawl/resiliparse-warcfile.warc.gz": 16,
    "common-crawl/webindex-wat-18.warc": 4,
    "common-crawl/webindex-wat.warc": 1,
    "common-crawl/whirlwind.warc.gz": 1,
    "common-crawl/whirlwind.warc.wat.gz": 0,
    "formats/IAH-urls-wget.warc.gz": 2,
    "formats/clueweb-quirk.warc.gz": 29,
    "formats/daft-example.warc.gz": 1,
    "formats/example-bad*": 1,
    "formats/example-digest.warc": 0,
    "formats/example-iana.org-chunked.warc": 1,
    "formats/example-resource.warc.gz": 1,
    "formats/example-space-in-target-uri.warc.gz": 0,
    "formats/example-space-in-url.arc": 1,
    "formats/example-wget-bad-target-uri.warc.gz": 1,
    "formats/example-wrong-chunks.warc.gz": 1,
    "formats/example.*": 1,
    "formats/html-lang-attribute.warc": 5,
    "formats/link-extraction-test.warc": 9,
    "formats/valid_example_1.wacz": 1,
    "formats/transfer_compression_brotli.warc.gz": 1,
}


def reference_rows(file):
    with gzip.open(file, "rt", encoding="utf-8") if file.suffix == ".gz" else file.open(encoding="utf-8") as text:
        return list(csv.DictReader(text))


@pytest.mark.parametrize(("pattern", "expected"), PAGES.items())
def test_a_real_file_gives_its_pages(reference_data, pattern, expected):
    results = [read(file.read_bytes()) for file in reference_data.glob(pattern)]
    assert {(sum(not row.revisit for row in rows), archive.damage) for archive, rows in results} == {(expected, "")}
    # ClueWeb09 wrote the day of the year after the month, which is no date.
    assert all(bool(row.captured) != ("clueweb" in pattern) for _, rows in results for row in rows)


def test_a_real_revisit_is_a_page_with_its_own_time(reference_data, name):
    ingest(name, [reference_data / "formats" / "example.warc.gz"])
    assert keyed(name, "pages", "captured", "language") == {"2017-03-06T04:02:06Z": "en", "2017-03-06T04:03:48Z": "en"}
    assert keyed(name, "links", "target", "pages") == {"iana.org": 2}


@pytest.mark.parametrize(
    ("file", "cause"), [("clipped.warc.gz", "cut at byte 18184"), ("example-trunc.warc", "length is wrong")]
)
def test_a_real_damaged_file_names_its_cause(reference_data, file, cause):
    assert cause in read((reference_data / "formats" / file).read_bytes())[0].damage


def test_a_real_wet_file_is_refused(reference_data):
    with pytest.raises(UnusableFileError, match="WET"):
        read((reference_data / "common-crawl" / "whirlwind.warc.wet.gz").read_bytes())


def test_the_web_sample_has_all_its_pages(web_sample):
    assert len(rows(web_sample, "pages")) == sum(shard["pages"] for shard in rows(web_sample, "shards")) == 2789


def test_every_link_agrees_with_the_reference(web_sample, reference_data):
    expected = reference_rows(reference_data / "expected" / "links.csv.gz")
    assert keyed(web_sample, "links", "source target", "pages") == {
        (r["source"], r["target"]): int(r["pages"]) for r in expected
    }


def test_the_wat_files_of_the_web_sample_give_nearly_the_same_links(reference_data):
    """The rest differ because Common Crawl's extractor does not parse as a browser does."""
    pages = [page for file in reference_data.glob("web-sample-wat/*") for page in read(file.read_bytes())[1]]
    found = Counter((page.domain, target) for page in pages for target in {link.domain for link in page.links})
    of_warcs = reference_rows(reference_data / "expected" / "links.csv.gz")
    equal = sum(found[row["source"], row["target"]] == int(row["pages"]) for row in of_warcs)
    assert (len(pages), len(of_warcs)) == (2789, 22_133)
    assert equal >= 22_042


def test_every_script_file_agrees_with_the_reference(web_sample, reference_data):
    expected = reference_rows(reference_data / "expected" / "script-files.csv.gz")
    assert keyed(web_sample, "script-files", "file", "pages") == {row["file"]: int(row["pages"]) for row in expected}


@pytest.mark.parametrize("detector", ["fasttext", "cld2"])
def test_labelled_pages_get_their_language(reference_data, detector):
    labels = reference_rows(reference_data / "languages" / "web-sample-labels.csv")
    files = (reference_data / "web-sample").iterdir()
    found = {page.url: page.language for file in files for page in read(file.read_bytes(), detector)[1]}
    assert len(labels) == 567
    assert sum(found[row["url"]] == row["language"] for row in labels) >= 0.98 * 567
    assert found["http://motoride.sk/?P=register"] == "sk"  # whose first excerpt leans to Czech


def test_the_manual_gives_each_detectors_accuracy_on_the_hplt_texts(reference_data):
    """On a change, paste the table that this prints into the manual."""
    detectors = [load_detector(name, os.environ["ATLAS_LANGUAGE_MODEL"]) for name in ("fasttext", "cld2")]
    results = defaultdict(list)
    with gzip.open(reference_data / "languages" / "hplt.jsonl.gz") as lines:
        for entry in map(json.loads, lines):
            label = entry["language"].partition("_")[0]
            # Both detectors name these by their macrolanguage.
            code = {"nob": "no", "pes": "fa"}.get(label) or detected_code(label)
            verdicts = [detect(entry["text"]).language == code for detect in detectors]
            results[code].append(verdicts)
    results = dict(sorted(results.items())) | {"all": [verdict for found in results.values() for verdict in found]}
    table = "\n".join(
        f"| {code} | {len(found):,} | "
        + " | ".join(f"{sum(column) / len(found):.1%}" for column in zip(*found, strict=True))
        + " |"
        for code, found in results.items()
    )
    print(table)
    assert table in (Path(__file__).parents[2] / "docs" / "languages.md").read_text(encoding="utf-8")

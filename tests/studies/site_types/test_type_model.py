"""The shipped model, against its training script, the manual and a build of real pages."""

from pathlib import Path

import pyarrow as pa
import pytest
from threadpoolctl import threadpool_limits

from ingest.formats.hosts.urls import site_of_name
from ingest.formats.page_table import SCHEMA
from studies.site_types.features import features_of
from studies.site_types.lists import TYPE_MODEL, model_of, suffixes_of
from studies.site_types.training.examples import WCXB, batch_of_pages, read_examples
from studies.site_types.training.fitting import train
from studies.site_types.training.measuring import report, verdicts
from tests.support.in_process import ingest, keyed

LISTS = {TYPE_MODEL.name: TYPE_MODEL.read()}
MODEL = model_of(LISTS)


@pytest.fixture(scope="module")
def examples(reference_data):
    return read_examples(reference_data)


def test_the_weights_come_from_the_script_and_from_no_domain_that_they_are_measured_on(examples):
    training = [one for one in examples if one.is_for_training]
    assert {one.page.domain for one in training}.isdisjoint(o.page.domain for o in examples if not o.is_for_training)
    with threadpool_limits(1):  # on a matrix this small, more threads only wait for each other
        trained = train(training)
    # Another processor may round a weight the other way.
    assert trained.margins == pytest.approx(MODEL.margins, abs=3)
    assert trained.foreign_margins == pytest.approx(MODEL.foreign_margins, abs=3)
    for feature in trained.weights | MODEL.weights:
        ours, shipped = (model.weights.get(feature, [0] * 6) for model in (trained, MODEL))
        assert ours == pytest.approx(shipped, abs=1), feature


def test_the_manual_has_the_measured_tables(examples):
    manual = (Path(__file__).parents[3] / "docs" / "site-types.md").read_text(encoding="utf-8")
    for table in report(MODEL, examples):
        assert table in manual


def test_a_build_gives_real_hosts_the_types_that_were_measured(examples, reference_data, name):
    ingest(name, [reference_data / "site-types" / "pages.warc.gz"], detector="cld2")
    built = keyed(name, "hosts", "host", "type")
    measured = verdicts(MODEL, [one for one in examples if one.source == WCXB])
    by_model = [host for host in measured if built[host] not in ("government", "education")]
    assert len(by_model) > 0.9 * len(measured)
    assert {host: built[host] for host in by_model} == {host: measured[host].given for host in by_model}


def test_a_page_has_the_same_scores_in_any_batch(examples):
    pages = batch_of_pages(examples)
    whole = MODEL.leads(pages)
    for start, length in ((0, 0), (7, 1), (100, 300)):
        assert MODEL.leads(pages.slice(start, length)) == {k: v.slice(start, length) for k, v in whole.items()}


def test_hashes_and_escapes_are_no_words():
    page = {"url": "http://a.com/%d0%b2/4c4d0b/phpBB2/c/12", "host": "a.com", "domain": "a.com", "traits": {}}
    words = features_of(pa.RecordBatch.from_pylist([page], SCHEMA))["word"].values
    assert set(words.to_pylist()) == {"", "phpbb", "c"}


def test_every_suffix_is_a_public_one_and_lies_under_no_other():
    suffixes = suffixes_of(LISTS)
    for suffix in suffixes:
        assert site_of_name(f"a.b.{suffix}").domain.endswith(f".{suffix}")
        assert not [other for other in suffixes if suffix.endswith(f".{other}")]

"""Datasets that many tests read and none changes."""

import pytest
from django.test import override_settings

from ingest.kinds.files.request import FilesRequest
from ingest.models import Dataset, Directory, StoredBlockList, StoredRanks
from ingest.sources.source import Source
from tests.support.archives import record
from tests.support.domain_graphs import NEWEST, OLDER, RELEASES
from tests.support.in_process import ask, import_pairs, ingest, run_study, work_on, write_files
from tests.support.random_crawls import random_crawl, shard_files, with_frameworks, with_resources
from tests.support.ranks import rank_for_good
from tests.support.services import serving_common_crawl
from tests.support.web_graphs import CRAWL, CRAWLS, ingest_graph, publish_graph, random_graph
from tests.support.whole_graphs import ingest_whole_graph, random_whole_graph


@pytest.fixture(scope="session")
def web_sample(reference_data):
    return ingest("web-sample", sorted((reference_data / "web-sample").iterdir())).name


@pytest.fixture(scope="session")
def babel(reference_data):
    source = Source.named(str(reference_data / "published" / "langDomains.tsv"))
    return work_on(import_pairs("babel", source, public=True, patience=1)).name


@pytest.fixture(scope="session")
def demo():
    """Unlike the one that a new installation has, it has ranks."""
    dataset = ask("demo", FilesRequest(Source.of_demo(), detector="cld2", synthetic=True), public=True)
    endings = {"en": "com", "de": "de", "fr": "fr", "ja": "jp"}
    best = [f"synthetic-{code}-{number}.{ending}" for number in range(1, 300) for code, ending in endings.items()]
    rank_for_good(dataset, ["facebook.com", "youtube.com", *best])
    run_study(dataset, repeats=2)
    return dataset.name


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    (file,) = write_files(
        tmp_path_factory.mktemp("pairs"), {"pairs.csv": b"de,en,30\nde,de,60\nde,nl,10\nnl,de,5\nen,en,9\n"}
    )
    return work_on(import_pairs("imported", Source.named(str(file)), public=True, patience=1)).name


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    dataset = ingest("empty", write_files(tmp_path_factory.mktemp("empty"), {"empty.warc": record("warcinfo", b"x")}))
    run_study(dataset)
    return dataset.name


@pytest.fixture(scope="session", params=[1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3))])
def known(request, tmp_path_factory):
    """A random crawl as WARC and as WAT. It is indexed in several batches and groups, as a large one would be."""
    crawl, names = with_resources(with_frameworks(random_crawl(request.param), request.param), request.param), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("studies.builds.engines.duckdb_inputs.BATCH_PAGES", 60 * request.param)
        patch.setattr("studies.builds.engines.duckdb_engine.GROUP_PAGES", 100 * request.param)
        for kind in ("warc", "wat"):
            files = write_files(tmp_path_factory.mktemp(kind), shard_files(crawl, kind))
            names[kind] = ingest(f"known-{kind}-{request.param}", files).name
    return crawl, names["warc"], names["wat"]


@pytest.fixture(scope="session")
def web_graph():
    with serving_common_crawl() as (server, settings), override_settings(**settings):
        publish_graph(server, random_graph(seed=1))
        dataset = ingest_graph("web-graph")
    Directory.objects.filter(crawl=CRAWL).update(crawl="CC-MAIN-2025-99")  # other tests publish their own
    return dataset.name


@pytest.fixture(scope="session")
def two_releases():
    """Of a domain graph, the newer first. Their seeds are 1 and 2."""
    with serving_common_crawl() as (server, settings), override_settings(**settings):
        return [
            ingest_whole_graph(f"domain-graph-{seed}", server, random_whole_graph(seed), release).name
            for seed, release in ((1, NEWEST), (2, OLDER))
        ]


@pytest.fixture
def own_directory(name):
    """A crawl's directory and cluster.idx are read once and for all, and each test publishes others."""
    yield
    for dataset in Dataset.objects.filter(name__startswith=name):
        dataset.delete()
    for directory in Directory.objects.filter(crawl__in=CRAWLS):
        directory.delete()
    StoredBlockList.objects.all().delete()


@pytest.fixture
def own_ranks(name):
    """A release's ranks are fetched once and for all, and each test publishes others."""
    yield
    for dataset in Dataset.objects.filter(name__startswith=name):
        dataset.delete()
    StoredRanks.objects.filter(release__in=RELEASES).delete()


@pytest.fixture
def crawl_files(tmp_path):
    return write_files(tmp_path / "crawl", shard_files(random_crawl(seed=9, pages=20)))

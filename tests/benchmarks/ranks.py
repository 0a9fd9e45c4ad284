"""What a release's top million costs: fetching it, against only parsing it, and an index with it and without."""

import gzip
import os
from contextlib import closing
from functools import partial
from random import Random

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.reading import read_to_page_tables
from tests.support.domain_graphs import NEWEST, RANKS_HEADER, domain_path, list_releases
from tests.support.stand_in import StandIn

_NAME, _LINES = "ranked", 1_500_000
_PAGES = ("graph/", "domains/facebook.com/", "groups/?by=rank", "groups/sites/?sort=rank", "graph/{study}/")


def run(bench):
    plain, facts = in_fresh_process(jobs.build_index, _NAME, read_to_page_tables(bench, bench.warcs)[0])
    data = _ranks_file(in_fresh_process(_domains))
    report.heading(f"Ranks: the top million of a file of {len(data) / 1e6:.0f} MB, for {facts['pages']:,} pages")
    with closing(StandIn()) as server:
        list_releases(server, {NEWEST: (_LINES, 30 * _LINES)})
        server.files[domain_path(NEWEST, "ranks")] = data
        os.environ |= {"ATLAS_CC_URL": server.url, "ATLAS_CRAWL_LIST_URL": f"{server.url}/collinfo.json"}
        fetching, ranked = in_fresh_process(_import_ranks)
    parsing = in_fresh_process(_parse, data)
    report.note("Downloaded", f"{server.bytes_sent / 1e6:.0f} MB")
    for label, ours, against, theirs in (
        ("Fetching and storing", fetching, "only parsing", parsing),
        ("Indexing", ranked, "indexing without ranks", plain),
    ):
        report.note(label, f"{ours.cpu:.1f} CPU-s and {ours.megabytes:,.0f} MB, against {theirs.cpu:.1f} for {against}")
    in_fresh_process(jobs.run_study, _NAME, "domain")
    for page, cost in in_fresh_process(_visit).items():
        report.note(page, f"{1000 * cost.cpu:,.0f} CPU-ms, {1000 * cost.wall:,.0f} ms wall")


def _ranks_file(domains):
    """Its lines are as long as real ones, and its names as hard to compress."""
    random = Random(1)
    names = [".".join(domain.split(".")[::-1]) for domain in domains]
    names += [f"com.d{random.getrandbits(48):x}" for _ in range(_LINES - len(names))]
    random.shuffle(names)
    lines = (
        f"{place}\t{1 + place**-0.1:.7f}E7\t{other}\t{random.uniform(1, 9):.15f}E-7\t{name}\t{place % 29}\n"
        for place, (name, other) in enumerate(zip(names, random.sample(range(1, _LINES + 1), _LINES), strict=True), 1)
    )
    return gzip.compress((RANKS_HEADER + "".join(lines)).encode(), 4)


def _domains():
    import crawl_atlas

    return crawl_atlas.open(_NAME).table("domains")["domain"].to_pylist()


def _import_ranks():
    jobs.start_django()
    from ingest.commoncrawl.catalogue import Catalogue
    from ingest.commoncrawl.ranks import fetch_ranks
    from ingest.models import Dataset
    from studies.registry import definitions
    from studies.versions import job

    with measured() as fetching:
        ranks = fetch_ranks(Catalogue(patience=10), NEWEST, None, print)
    (dataset := Dataset.objects.get(name=_NAME)).update(ranks=ranks, revision=2)
    return fetching, jobs.perform(dataset.builds.create(revision=2), partial(job.build_index, definitions()))


def _parse(data):
    from ingest.formats.web_graph.lines import parse_ranks
    from ingest.formats.web_graph.ranks import TOP

    with measured() as cost:
        batches, lines = parse_ranks([data]), 0
        while lines < TOP:
            lines += len(next(batches))
    return cost


def _visit():
    """Each page's first visit, in a process that has served another."""
    jobs.start_django()
    from django.test import Client

    from studies.models import ScalingRun

    client, study, costs = Client(headers={"host": "localhost"}), ScalingRun.objects.latest("pk").pk, {}
    client.get(f"/d/{_NAME}/")
    for page in _PAGES:
        with measured() as costs[page]:
            assert client.get(f"/d/{_NAME}/{page.format(study=study)}").status_code == 200, page
    return costs

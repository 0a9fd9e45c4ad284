"""A worker's part in a scaling study: measure each sample, and store it at once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ingest.jobs.attempt import Attempt
from studies.builds.connections import Connection
from studies.graph.algorithms.digraph import Int32Array
from studies.graph.algorithms.measures import Measures, measure
from studies.graph.algorithms.ranking import Scores, site_scores, top_vertices
from studies.graph.limits import TOP_SITES
from studies.graph.networks.drawn_sites import draw_network
from studies.graph.networks.membership import Site, find_membership
from studies.graph.scaling.degree_fits import fit_degrees
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS, Sample, load_samples, look_up_sites
from studies.models import Study
from studies.versions.access import Index
from studies.versions.job_database import job_database


def run_study(columns: Mapping[str, dict[str, str]], attempt: Attempt[Study]) -> None:
    """`columns` are those of the studies' tables today. The study keeps them, so that its exports never change."""
    study = attempt.job
    sizes = study.size_list
    measured = set(study.measurements.values_list("files", "repeat"))
    traced: list[int] = []
    for repeat in range(1, study.repeats + 1):
        with _reading_index(attempt) as connection:
            samples = load_samples(connection, study, repeat)
        if repeat == 1:
            traced = _leading_sites(samples.sample(len(sizes) - 1))
        for band, files in enumerate(sizes):
            if (files, repeat) not in measured:
                attempt.report()
                _measure_and_store(attempt, samples.sample(band), files, repeat, traced)
        del samples  # before the next repeat's arrive
    with attempt.finishing(columns=columns):
        pass


def _measure_and_store(attempt: Attempt[Study], sample: Sample, files: int, repeat: int, traced: list[int]) -> None:
    study = attempt.job
    measures = measure(sample.graph, study.seed)
    degrees = {"in": measures.in_degree_distribution, "out": measures.out_degree_distribution}
    is_largest = files == study.size_list[-1]
    fits = {direction: fit_degrees(counts, study.seed) for direction, counts in degrees.items() if is_largest}
    top_sites = _top_sites(attempt, sample, measures, traced)
    network = _store_network(attempt, sample, measures) if is_largest and repeat == 1 else {}
    with attempt.committing(**network):
        study.measurements.create(
            files=files,
            repeat=repeat,
            figures=_figures(sample, measures),
            distributions={
                **{f"{direction}_degree": counts.pairs() for direction, counts in degrees.items()},
                "community_size": measures.community_size_distribution.pairs(),
                "distance": measures.distances.pairs.pairs(),
            },
            top_sites=top_sites,
            degree_fits=fits,
        )


def _top_sites(attempt: Attempt[Study], sample: Sample, measures: Measures, traced: list[int]) -> dict[str, object]:
    scores: Scores = {"in_degree": measures.in_degree, "out_degree": measures.out_degree, "pagerank": measures.pagerank}
    followed = np.flatnonzero(np.isin(sample.site_ids, traced))
    listed = {name: np.union1d(top_vertices(values, TOP_SITES), followed) for name, values in scores.items()}
    vertices = np.unique(np.concatenate(list(listed.values())))
    sites = dict(zip(vertices, _sites(attempt, sample, vertices), strict=True))
    return {
        name: [
            {"site": sites[vertex].name, "in_degree": int(measures.in_degree[vertex]), **_placing(values, vertex)}
            for vertex in listed[name]
        ]
        for name, values in scores.items()
    }


def _store_network(attempt: Attempt[Study], sample: Sample, measures: Measures) -> dict[str, object]:
    """The study's fields that hold its communities and their pictures."""
    study, folder = attempt.job, f"{attempt.job.build.dataset.folder}/studies"
    membership = find_membership(sample.graph, measures.pagerank, partial(_sites, attempt, sample), study.seed)
    network, page = draw_network(membership, study.seed)
    (page_file := attempt.scratch / "network.html").write_text(page, encoding="utf-8")
    pq.write_table(membership.table(), members_file := attempt.scratch / "members.parquet", compression="zstd")
    return {
        "network": network,
        "network_page": attempt.store(page_file, folder),
        "members_file": attempt.store(members_file, folder),
    }


def _sites(attempt: Attempt[Study], sample: Sample, vertices: Int32Array) -> list[Site]:
    with _reading_index(attempt) as connection:
        return look_up_sites(connection, attempt.job.level, sample.site_ids[vertices])


@contextmanager
def _reading_index(attempt: Attempt[Study]) -> Iterator[Connection]:
    """Closed between reads, so that DuckDB and the graph never hold their memory at once."""
    build = attempt.job.build
    index = Index(build.dataset, build, pinned=True, sees_private=True)
    with job_database(attempt) as connection:
        if not index.products.define(connection, SAMPLED_PRODUCTS):
            index.check_files()
        yield connection


def _leading_sites(largest: Sample) -> list[int]:
    """The sites to follow through every size: those that end up on top."""
    scores = site_scores(largest.graph).values()
    return [int(largest.site_ids[vertex]) for values in scores for vertex in top_vertices(values, TOP_SITES)]


def _placing(scores: NDArray[Any], vertex: int) -> dict[str, object]:
    return {"value": scores[vertex].item(), "rank": int(np.count_nonzero(scores > scores[vertex])) + 1}


def _figures(sample: Sample, measures: Measures) -> dict[str, object]:
    values = {field.name: getattr(measures, field.name) for field in fields(measures)}
    return {name: value for name, value in values.items() if isinstance(value, int | float | None)} | {
        "crawled": sample.crawled,
        "singleton_share": 100 * measures.singletons / measures.communities if measures.communities else None,
        "new_vertex_share": sample.new_vertex_share,
        "new_edge_share": sample.new_edge_share,
        "sources": measures.distances.sources,
    }

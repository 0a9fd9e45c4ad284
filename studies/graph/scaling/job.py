"""A worker's part in a scaling study: measure each sample, and store it at once."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ingest.datasets.job_database import job_database
from ingest.jobs.attempt import Attempt
from ingest.recipes.connections import Connection
from studies.builds.reader import OpenBuild
from studies.builds.runs import MEMBERS_FILE, Measurement, Run, add_sample, resume_run
from studies.graph.algorithms.digraph import Int32Array
from studies.graph.algorithms.measures import measure
from studies.graph.algorithms.ranking import Scores, site_scores, top_vertices
from studies.graph.limits import TOP_SITES
from studies.graph.networks.drawn_sites import draw_network
from studies.graph.networks.membership import Site, find_membership
from studies.graph.scaling.degree_fits import fit_degrees
from studies.graph.scaling.leaders import COMPARED, Leaders
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS, Sample, load_samples
from studies.graph.scaling.site_languages import look_up_sites
from studies.models import ScalingRun


def run_study(columns: Mapping[str, dict[str, str]], attempt: Attempt[ScalingRun]) -> None:
    """`columns` are those of the runs' tables today. The run keeps them, so that its exports never change."""
    run = resume_run(attempt.job.folder, attempt.job.request)
    run.columns = dict(columns)
    traced: list[int] = []
    leaders = _leaders(attempt)
    for repeat in range(1, run.repeats + 1):
        with _reading_build(attempt) as connection:
            samples = load_samples(connection, run, repeat)
        if repeat == 1:
            traced = _leading_sites(samples.sample(len(run.sizes) - 1))
        for band, files in enumerate(run.sizes):
            if (repeat - 1) * len(run.sizes) + band == run.measured:  # an earlier attempt stored those before it
                attempt.report()
                _measure_and_store(attempt, run, samples.sample(band), files, repeat, traced, leaders)
        del samples  # before the next repeat's arrive
    attempt.finish()


def _measure_and_store(
    attempt: Attempt[ScalingRun],
    run: Run,
    sample: Sample,
    files: int,
    repeat: int,
    traced: list[int],
    leaders: Leaders | None,
) -> None:
    measures = measure(sample.graph, run.seed)
    is_largest = files == run.sizes[-1]
    fitted = ("in", "out") if is_largest else ()
    measurement = Measurement(
        files,
        repeat,
        measures.figures | sample.figures,
        {name: counts.pairs() for name, counts in measures.distributions.items()},
        _top_sites(attempt, sample, measures.scores, traced),
        {direction: fit_degrees(measures.distributions[f"{direction}_degree"], run.seed) for direction in fitted},
        leaders.places_in(sample.site_ids, measures.scores["pagerank"]) if leaders else [],
    )
    files_beside = {}
    if is_largest and repeat == 1:
        sites_of = partial(_sites, attempt, sample)
        membership = find_membership(sample.graph, measures.scores["pagerank"], sites_of, run.seed)
        run.network = draw_network(membership, run.seed)
        pq.write_table(membership.table(), members := io.BytesIO(), compression="zstd")
        files_beside = {MEMBERS_FILE: members.getvalue()}
    with attempt.committing():  # so that only the holder of the claim writes to the folder
        add_sample(attempt.job.folder, run, measurement, files_beside)


def _top_sites(attempt: Attempt[ScalingRun], sample: Sample, scores: Scores, traced: list[int]) -> dict[str, object]:
    followed = np.flatnonzero(np.isin(sample.site_ids, traced))
    listed = {name: np.union1d(top_vertices(values, TOP_SITES), followed) for name, values in scores.items()}
    vertices = np.unique(np.concatenate(list(listed.values())))
    sites = dict(zip(vertices, _sites(attempt, sample, vertices), strict=True))
    return {
        name: [
            {"site": sites[vertex].name, "in_degree": int(scores["in_degree"][vertex]), **_placing(values, vertex)}
            for vertex in listed[name]
        ]
        for name, values in scores.items()
    }


def _sites(attempt: Attempt[ScalingRun], sample: Sample, vertices: Int32Array) -> list[Site]:
    with _reading_build(attempt) as connection:
        return look_up_sites(connection, attempt.job.level, sample.site_ids[vertices])


def _leaders(attempt: Attempt[ScalingRun]) -> Leaders | None:
    if attempt.job.level != ScalingRun.Level.DOMAIN or not _build_of(attempt).holds([COMPARED]):
        return None
    with _reading_build(attempt, [COMPARED, "domains"]) as connection:
        return Leaders.load(connection)


def _build_of(attempt: Attempt[ScalingRun]) -> OpenBuild:
    row = attempt.job.build
    return OpenBuild(row.dataset.name, row.number, row.folder)


@contextmanager
def _reading_build(attempt: Attempt[ScalingRun], products: Sequence[str] = SAMPLED_PRODUCTS) -> Iterator[Connection]:
    """Closed between reads, so that DuckDB and the graph never hold their memory at once."""
    build = _build_of(attempt)
    with job_database(attempt) as connection:
        if not build.products.define(connection, products):
            build.check_files()
        yield connection


def _leading_sites(largest: Sample) -> list[int]:
    """The sites to follow through every size: those that end up on top."""
    scores = site_scores(largest.graph).values()
    return [int(largest.site_ids[vertex]) for values in scores for vertex in top_vertices(values, TOP_SITES)]


def _placing(scores: NDArray[Any], vertex: int) -> dict[str, object]:
    return {"value": scores[vertex].item(), "rank": int(np.count_nonzero(scores > scores[vertex])) + 1}

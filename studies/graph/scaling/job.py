"""A worker's part in a scaling study: measure each sample, and store it at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from ingest.jobs.attempt import Attempt
from studies.graph.algorithms.measures import Measures, measure
from studies.graph.algorithms.ranking import Scores, site_scores, top_vertices
from studies.graph.limits import TOP_SITES
from studies.graph.networks.top_sites import draw_network, network_vertices
from studies.graph.scaling.nested_samples import Sample, load_samples, site_names
from studies.index import connections
from studies.index.versions import Index
from studies.models import Study


def run_study(attempt: Attempt[Study]) -> None:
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
    attempt.finish()


def _measure_and_store(attempt: Attempt[Study], sample: Sample, files: int, repeat: int, traced: list[int]) -> None:
    study = attempt.job
    measures = measure(sample.graph, study.seed)
    scores: Scores = {"in_degree": measures.in_degree, "out_degree": measures.out_degree, "pagerank": measures.pagerank}
    followed = np.flatnonzero(np.isin(sample.site_ids, traced))
    listed = {name: np.union1d(top_vertices(values, TOP_SITES), followed) for name, values in scores.items()}
    drawn = network_vertices(measures) if (files, repeat) == (study.size_list[-1], 1) else None

    vertices = np.unique(np.concatenate([*listed.values(), *([] if drawn is None else [drawn])]))
    with _reading_index(attempt) as connection:
        by_id = site_names(connection, study.level, sample.site_ids[vertices].tolist())
    names = {int(vertex): by_id[int(sample.site_ids[vertex])] for vertex in vertices}

    pictures: dict[str, object] = {}
    if drawn is not None:
        network, page = draw_network(sample.graph, measures, drawn, [names[vertex] for vertex in drawn], study.seed)
        (local := attempt.scratch / "network.html").write_text(page, encoding="utf-8")
        pictures = {"network": network, "network_page": attempt.store(local, f"{study.build.dataset.folder}/studies")}
    with attempt.committing(**pictures):
        study.measurements.create(
            files=files,
            repeat=repeat,
            figures=_figures(sample, measures),
            distributions={
                "in_degree": np.column_stack(measures.in_degree_distribution).tolist(),
                "out_degree": np.column_stack(measures.out_degree_distribution).tolist(),
                "community_size": np.column_stack(measures.community_size_distribution).tolist(),
            },
            top_sites={name: [_placing(names[v], scores[name], v) for v in listed[name]] for name in scores},
        )


@contextmanager
def _reading_index(attempt: Attempt[Study]) -> Iterator[connections.Connection]:
    """Closed between reads, so that DuckDB and the graph never hold their memory at once."""
    build = attempt.job.build
    index = Index(build.dataset, build, pinned=True, sees_private=True)
    with connections.connect(settings.ATLAS_MEMORY_MB, attempt.scratch / "spill") as connection:
        attempt.on_lost = connection.interrupt
        if not index.products.define(connection):
            index.check_files()
        yield connection


def _leading_sites(largest: Sample) -> list[int]:
    """The sites to follow through every size: those that end up on top."""
    scores = site_scores(largest.graph).values()
    return [int(largest.site_ids[vertex]) for values in scores for vertex in top_vertices(values, TOP_SITES)]


def _placing(site: str, scores: NDArray[Any], vertex: int) -> dict[str, object]:
    rank = int(np.count_nonzero(scores > scores[vertex])) + 1
    return {"site": site, "value": scores[vertex].item(), "rank": rank}


def _figures(sample: Sample, measures: Measures) -> dict[str, object]:
    values = {field.name: getattr(measures, field.name) for field in fields(measures)}
    return {name: value for name, value in values.items() if isinstance(value, int | float | None)} | {
        "crawled": sample.crawled,
        "singleton_share": 100 * measures.singletons / measures.communities if measures.communities else None,
        "new_vertex_share": sample.new_vertex_share,
        "new_edge_share": sample.new_edge_share,
    }

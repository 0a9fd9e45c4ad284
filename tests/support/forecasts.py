"""Studies that hold only what a forecast reads, which takes a small part of the time of a whole one."""

import numpy as np

from studies.builds.runs import Measurement, Run
from studies.graph.algorithms.communities import find_communities
from studies.graph.algorithms.components import strong_components, weak_components
from studies.graph.algorithms.distribution import Distribution
from studies.graph.scaling.basis import MeasuredRun


def measurement_of(graph, crawled, files, seed):
    weak, strong = weak_components(graph), strong_components(graph)
    figures = {
        "vertices": graph.vertex_count,
        "crawled": crawled,
        "edges": graph.edge_count,
        "density": graph.density,
        "weak_components": weak.count,
        "largest_weak": weak.largest_size,
        "strong_components": strong.count,
        "largest_strong": strong.largest_size,
        "communities": len(np.unique(find_communities(graph, seed).labels)),
    }
    return Measurement(files, 1, figures, {"out_degree": Distribution.of(graph.out_degrees()).pairs()}, {}, {})


def study_of(measurements, sizes):
    in_order = sorted(measurements, key=lambda measurement: measurement.files)
    measured = MeasuredRun(build=None, found=None, is_named=True)
    vars(measured).update(run=Run(sizes, 1, 0, "domain"), measurements=in_order)  # in place of a folder
    return measured

"""A distribution of degrees and its power law, as lines on a chart."""

import numpy as np

from studies.charts.lines import Axis, Point
from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.power_law import PowerLaw
from studies.tables.declaration import Row
from studies.tables.formatting import percent

_CURVE_POINTS = 24
_FEWEST_EXPECTED = 0.1  # sites: a fitted curve that went on would squash the data


def degree_axes(direction: str) -> tuple[Axis, Axis]:
    return Axis(f"Links {direction}", logarithmic=True), Axis("Sites, %", logarithmic=True)


def observed_curve(series: str, degrees: Distribution, direction: str) -> list[Point]:
    """The share of sites that have at least each power of two."""
    points = []
    for degree in (2**power for power in range(int(degrees.values.max(initial=0)).bit_length())):
        share = 100 * degrees.at_least(degree).total / degrees.total
        as_text = (
            percent(share) if share >= 10 else np.format_float_positional(share, 3, fractional=False, trim="-") + "%"
        )
        tip = f"{series}: {as_text} of sites have {degree:,} or more links {direction}"
        points.append(Point(series, degree, share, tip))
    return points


def power_law_curve(series: str, fit: Row, all_sites: float) -> list[Point]:
    """`fit` is as `fit_degrees` gives it."""
    law = PowerLaw(fit["cut_off"], fit["exponent"], fit["ks_distance"])
    places = np.geomspace(law.cut_off, fit["largest_degree"], _CURVE_POINTS)
    expected = law.share_from(places) * fit["tail_vertices"]
    return [
        Point(f"{series}, exponent {law.exponent:.2f}", degree, 100 * sites / all_sites, dashed=True)
        for degree, sites in zip(places.tolist(), expected.tolist(), strict=True)
        if sites >= _FEWEST_EXPECTED
    ]

"""The series that other draws of files might have given."""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval
from scipy import special

from studies.graph.algorithms.chance import salt_of, scramble
from studies.graph.algorithms.digraph import FloatArray
from studies.graph.forecasts.back_tests import Series

REDRAWS = 64


def redraws(series: Series, lumpiness: Series, repeats: int) -> Iterator[Series]:
    """A smooth course through the series, with new chance in each step. It takes four sizes or more.

    `lumpiness` is the relative variance of a sample's links, if each site that it read was there by chance.
    """
    sizes = np.array(list(series), dtype=np.float64)
    values = np.maximum(list(series.values()), 1.0)
    log_sizes, steps = np.log(sizes), np.diff(np.log(values))
    # Each sample holds the smaller ones. So the steps are independent, and each has this much of one file's variance.
    shares = -np.diff(1 / sizes, append=0)
    widths, middles = np.diff(log_sizes), (log_sizes[1:] + log_sizes[:-1]) / 2
    smooth = widths * polyval(middles, polyfit(middles, steps / widths, 1, w=widths / np.sqrt(shares[:-1])))

    # So few steps can be smooth by luck, so the variance is at least what counting alone would give.
    seen = ((steps - smooth) ** 2 / shares[:-1]).sum() / (len(steps) - 2)
    counting = sizes * (1 / values + np.array([lumpiness[size] for size in series]))
    # Repeats average out only the steps: their largest samples may be the same files.
    counting[:-1] /= repeats
    # Twice, since the course itself comes from one draw, and may lie as far off as the next.
    chance = _standard_normal(len(sizes)) * np.sqrt(2 * np.maximum(seen, counting) * shares)

    # From the largest sample down, since that is the best known.
    for changes in np.append(-smooth, np.log(values[-1])) + chance:
        yield dict(zip(series, np.exp(np.cumsum(changes[::-1])[::-1]).tolist(), strict=True))


def _standard_normal(columns: int) -> FloatArray:
    """The same on every machine and for every measure. The second half mirrors the first."""
    bits = scramble(np.arange(REDRAWS // 2 * columns), salt_of(0, 0))
    half = special.ndtri(((bits >> np.uint64(12)) + 0.5) / 2**52).reshape(-1, columns)
    return np.vstack([half, -half])

"""Whether the degrees of a study's largest sample follow a power law."""

from collections.abc import Iterator
from functools import partial

from studies.builds.runs import FITS
from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.power_law import (
    SIMULATIONS,
    SMALLEST_TAIL,
    compare_with_log_normal,
    fit_power_law,
    goodness_of_fit,
)
from studies.graph.scaling.basis import MeasuredRun
from studies.graph.scaling.tables import DIRECTION, FILES, REPEAT, Degrees, study_table
from studies.tables.declaration import Column, Row, Unit
from studies.tables.formatting import sentences

SIGNIFICANCE = 0.1  # for both tests, as Clauset, Shalizi and Newman advise


def fit_degrees(degrees: Distribution, seed: int) -> Row | None:
    """What a study stores of one fit."""
    if (law := fit_power_law(degrees)) is None:
        return None
    rival = compare_with_log_normal(degrees, law)
    return {
        "cut_off": law.cut_off,
        "exponent": law.exponent,
        "tail_vertices": degrees.at_least(law.cut_off).total,
        "largest_degree": int(degrees.values[-1]),
        "ks_distance": law.distance,
        "fit_p": goodness_of_fit(degrees, law, seed),
        "likelihood_ratio": rival.ratio,
        "ratio_p": rival.p,
    }


def judge_fit(direction: str, fit: Row | None) -> Row:
    links = "incoming links" if direction == "in" else "outgoing links"
    if fit is None:
        sentence = f"It takes {SMALLEST_TAIL} sites with {links}, in three different numbers, to fit a curve."
        return {"verdict": "cannot tell", "sentence": sentence}
    is_close = fit["fit_p"] >= SIGNIFICANCE
    is_decided = fit["ratio_p"] < SIGNIFICANCE
    is_beaten = is_decided and fit["likelihood_ratio"] < 0
    is_plausible = is_close and not is_beaten
    rival = "better" if is_beaten else "worse" if is_decided else "about as well"
    sentence = sentences(
        f"Among the sites with the most {links}, their number {'may follow a' if is_plausible else 'follows no'} "
        "power law.",
        f"The closest has the exponent {fit['exponent']:.2f}, for the {fit['tail_vertices']:,} sites with "
        f"{fit['cut_off']:,} to {fit['largest_degree']:,} links.",
        f"Chance {'can explain' if is_close else 'hardly explains'} how far they lie from it ({_p(fit['fit_p'])}).",
        f"A log-normal fits {rival} ({_p(fit['ratio_p'])}).",
    )
    return fit | {"verdict": "plausible" if is_plausible else "no power law", "sentence": sentence}


def _p(value: float) -> str:
    """Never rounded up to the threshold that it is under."""
    if value < 0.01:
        return "p < 0.01"
    return f"p < {SIGNIFICANCE}" if value < SIGNIFICANCE <= round(value, 2) else f"p = {value:.2f}"


def _fits(measured: MeasuredRun, chosen: Degrees) -> Iterator[Row]:
    for m in measured.measurements:
        for direction in chosen.directions():
            if direction in m.degree_fits:
                sample = {"files": m.files, "repeat": m.repeat, "direction": direction}
                yield sample | judge_fit(direction, m.degree_fits[direction])


_of_fit = partial(Column, blank="–")  # there may be too few sites for one

DEGREE_FITS = study_table(
    "degree-fits",
    "Is it a power law?",
    "Whether the highest numbers of links in the largest sample follow a power law, in which a few sites have very "
    "many, or its rival, a log-normal curve.",
    [
        FILES,
        REPEAT,
        DIRECTION,
        Column("verdict", Unit.TEXT, "Whether a power law is plausible, is ruled out, or cannot be judged."),
        _of_fit(
            "cut_off",
            Unit.COUNT,
            "The number of links from which on a power law comes closest to the data.",
            label="from links",
        ),
        _of_fit(
            "exponent",
            Unit.NUMBER,
            "How steeply the power law falls: the higher it is, the rarer are sites with many links.",
        ),
        _of_fit(
            "tail_vertices",
            Unit.COUNT,
            "The sites with enough links for the power law to cover them.",
            label="sites fitted",
        ),
        _of_fit("largest_degree", Unit.COUNT, "The most links that any site has.", label="most links"),
        _of_fit(
            "ks_distance",
            Unit.NUMBER,
            "The largest gap between the data and the power law, from 0 to 1: the Kolmogorov–Smirnov distance.",
            label="largest gap",
        ),
        _of_fit(
            "fit_p",
            Unit.NUMBER,
            f"The share of {SIMULATIONS} simulated power laws that fit as badly. Under {SIGNIFICANCE}, the power "
            "law is ruled out.",
            label="p of the fit",
        ),
        _of_fit(
            "likelihood_ratio",
            Unit.NUMBER,
            "Which curve fits better, by Vuong's normalised log-likelihood ratio: above zero the power law, and "
            "below zero the log-normal.",
            label="against log-normal",
        ),
        _of_fit(
            "ratio_p",
            Unit.NUMBER,
            f"The chance of so large a difference if both curves fitted equally well. From {SIGNIFICANCE} on, "
            "neither is favoured.",
            label="p against log-normal",
        ),
        Column("sentence", Unit.TEXT, "The evidence for the verdict, in words.", label="evidence"),
    ],
    _fits,
    Degrees,
    FITS,
)

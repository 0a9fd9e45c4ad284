"""Whether the degrees of a study's largest sample follow a power law."""

from collections.abc import Iterator

from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.log_normal import compare_with_log_normal
from studies.graph.algorithms.power_law import SIMULATIONS, SMALLEST_TAIL, fit_power_law, goodness_of_fit
from studies.graph.scaling.basis import MeasuredStudy, newer_study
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
    if fit is None:
        sentence = (
            f"It takes {SMALLEST_TAIL} sites with {direction}-links, and three different degrees, to fit a curve."
        )
        return {"verdict": "cannot tell", "sentence": sentence}
    is_close = fit["fit_p"] >= SIGNIFICANCE
    is_decided = fit["ratio_p"] < SIGNIFICANCE
    is_beaten = is_decided and fit["likelihood_ratio"] < 0
    is_plausible = is_close and not is_beaten
    rival = "better" if is_beaten else "worse" if is_decided else "about as well"
    sentence = sentences(
        f"The tail of the {direction}-degrees {'may be a' if is_plausible else 'is no'} power law.",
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


def _fits(measured: MeasuredStudy, chosen: Degrees) -> Iterator[Row]:
    for m in measured.measurements:
        for direction in chosen.directions():
            if direction in m.degree_fits:
                sample = {"files": m.files, "repeat": m.repeat, "direction": direction}
                yield sample | judge_fit(direction, m.degree_fits[direction])


DEGREE_FITS = study_table(
    "degree-fits",
    "Is it a power law?",
    "A power law for the tail of each degree distribution at the largest size, tested and compared with a log-normal.",
    [
        FILES,
        REPEAT,
        DIRECTION,
        Column("verdict", Unit.TEXT, "plausible, no power law or cannot tell."),
        Column("cut_off", Unit.COUNT, "The degree from which a power law comes closest to the data.", blank="–"),
        Column("exponent", Unit.NUMBER, "The likeliest exponent from there on.", blank="–"),
        Column("tail_vertices", Unit.COUNT, "Vertices of that degree or more.", blank="–"),
        Column("largest_degree", Unit.COUNT, "Where the tail ends.", blank="–"),
        Column("ks_distance", Unit.NUMBER, "The Kolmogorov–Smirnov distance between tail and law.", blank="–"),
        Column(
            "fit_p",
            Unit.NUMBER,
            f"The share of {SIMULATIONS} simulated power laws that fit as badly. Under {SIGNIFICANCE} rejects the law.",
            blank="–",
        ),
        Column(
            "likelihood_ratio",
            Unit.NUMBER,
            "Vuong's normalised log-likelihood ratio. Below zero it favours the log-normal.",
            blank="–",
        ),
        Column("ratio_p", Unit.NUMBER, f"Its p-value. From {SIGNIFICANCE} on, neither is favoured.", blank="–"),
        Column("sentence", Unit.TEXT, "The evidence."),
    ],
    _fits,
    Degrees,
    newer_study,
)

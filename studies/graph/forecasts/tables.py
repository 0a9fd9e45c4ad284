"""The tables of growth models, forecasts and verdicts."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import reduce

from studies.builds.runs import GROWTH_VERDICTS
from studies.graph.algorithms.distribution import Distribution
from studies.graph.forecasts.hypotheses import Observation, judge_growth, judge_hypotheses
from studies.graph.forecasts.parameters import GROWTH_MEASURES, Forecasting, Growth
from studies.graph.forecasts.study_forecasts import ranking_of, study_forecasts
from studies.graph.scaling.basis import MeasuredRun, OneStudy
from studies.graph.scaling.tables import FILES, study_table
from studies.tables.declaration import AnyTable, Column, Row, Unit
from studies.tables.presentation import Presentation

# Pinned exports hold the verdicts in the terms of graph theory.
_PLAIN_WORDS = {
    "Vertices": "Sites",
    "vertices": "sites",
    "Edges": "Links",
    "edges": "links",
    "singletons": "lone sites",
}
_MEASURE = Column("measure", Unit.TEXT, "What is predicted, as its mean over the repeats.", words=GROWTH_MEASURES)


def _models(measured: MeasuredRun, chosen: Growth) -> Iterator[Row]:
    for measure in chosen.measures():
        for candidate in ranking_of(measured, measure).candidates:
            fit, error = candidate.fit, candidate.back_test_error
            yield {
                "measure": measure,
                "rank": candidate.rank,
                "model": candidate.model.name,
                "formula": fit and fit.curve.formula,
                "r_squared": fit and fit.r_squared,
                "back_test_error": None if error is None else 100 * error,
                "reason": candidate.reason,
            }


GROWTH_MODELS = study_table(
    "growth-models",
    "Growth models",
    "Six curves, ranked by how well a fit to sizes up to a quarter of the largest predicts the largest.",
    [
        _MEASURE,
        Column(
            "rank",
            Unit.COUNT,
            "The model's place by how well it predicted the largest sample from the small ones.",
            blank="–",
        ),
        Column("model", Unit.TEXT, "The kind of curve."),
        Column("formula", Unit.TEXT, "The curve fitted to all sizes, where n is the number of files."),
        Column(
            "r_squared",
            Unit.NUMBER,
            "How closely the curve fits the samples, where 1 is perfect. That says little about how well it predicts.",
            blank="–",
            label="fit (R²)",
        ),
        Column(
            "back_test_error",
            Unit.PERCENT,
            "How far off the model was when it was fitted to the small samples alone and predicted the largest.",
            blank="–",
            label="back-test error",
        ),
        Column("reason", Unit.TEXT, "Why the model has no rank, if it has none."),
    ],
    _models,
    Growth,
)


def _forecasts(measured: MeasuredRun, chosen: Forecasting) -> Iterator[Row]:
    forecasts = study_forecasts(measured, chosen.reach(measured))
    for measure in chosen.measures():
        for forecast in forecasts[measure]:
            lowest, highest = forecast.band or (None, None)
            yield vars(forecast) | {
                "files": forecast.size,
                "lowest": lowest,
                "highest": highest,
                "tested": forecast.band is not None,
            }


FORECASTS = study_table(
    "forecasts",
    "Forecasts",
    "What the best model predicts, held within what is possible. Its band allows for the draw of files and for the "
    "errors of back-tests.",
    [
        _MEASURE,
        FILES,
        Column(
            "times_beyond_data",
            Unit.NUMBER,
            "How many times as large the forecast's sample is as the largest that was measured.",
            label="times the data",
        ),
        Column(
            "model",
            Unit.TEXT,
            "The curve that best predicted the largest sample, fitted again to all sizes. Density has none of its own.",
        ),
        Column(
            "value",
            Unit.NUMBER,
            "What the model predicts or, if that is impossible, the nearest possible value.",
            label="forecast",
        ),
        *(
            Column(
                name,
                Unit.NUMBER,
                f"The {end} that simulated draws of other files forecast, or that back-tests up to this reach allow.",
                blank="–",
            )
            for name, end in (("lowest", "least"), ("highest", "most"))
        ),
        Column(
            "tested",
            Unit.FLAG,
            "Whether any back-test of the method reached so far, on this measure or on the original study's counts of "
            "incoming links. If none did, the error is unknown.",
        ),
    ],
    _forecasts,
    Forecasting,
)


def _hypotheses(measured: MeasuredRun, _: OneStudy) -> Iterator[Row]:
    figures = ("vertices", "edges", "weak_components", "strong_components", "communities")
    means = [measured.means(figure) for figure in figures]
    observations = []
    for files in means[0]:
        samples = [m.distributions for m in measured.measurements if m.files == files]
        communities, in_degrees, out_degrees = (
            Distribution.from_pairs([pair for sample in samples for pair in sample[name]])
            for name in ("community_size", "in_degree", "out_degree")
        )
        vertices, edges, weak, strong, count = (mean[files] for mean in means)
        observations.append(
            Observation(files, vertices, edges, weak, strong, count, communities, in_degrees, out_degrees)
        )
    growth = [] if GROWTH_VERDICTS in measured.run.lacks else judge_growth(observations)
    return map(asdict, [*judge_hypotheses(observations), *growth])


def _in_plain_words(text: str) -> str:
    return reduce(lambda said, term: said.replace(*term), _PLAIN_WORDS.items(), text)


_HYPOTHESES = study_table(
    "hypotheses",
    "The original study's hypotheses",
    "What this data shows about each.",
    [
        Column("hypothesis", Unit.TEXT, "What the original study expected."),
        Column("verdict", Unit.TEXT, "Whether it holds, does not hold, or cannot be judged."),
        Column("sentence", Unit.TEXT, "The evidence for the verdict, in words.", label="evidence"),
    ],
    _hypotheses,
    OneStudy,
)
HYPOTHESES = replace(
    _HYPOTHESES, present=lambda *_: Presentation(formats=dict.fromkeys(["hypothesis", "sentence"], _in_plain_words))
)

TABLES: list[AnyTable] = [GROWTH_MODELS, FORECASTS, HYPOTHESES]

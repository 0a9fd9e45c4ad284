"""What follows from a study's measurements: fits, forecasts and verdicts."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from studies.graph.algorithms.measures import Distribution
from studies.graph.forecasts.hypotheses import Observation, judge_hypotheses
from studies.graph.forecasts.parameters import Forecasting, Growth
from studies.graph.forecasts.possible import possible_forecasts, ranked_models
from studies.graph.scaling.basis import MeasuredStudy, OneStudy
from studies.graph.scaling.tables import FILES, study_table
from studies.tables.declaration import AnyTable, Column, Row, Unit

_MEASURE = Column("measure", Unit.TEXT, "A column of the table scaling, as its mean over the repeats.")


def _models(measured: MeasuredStudy, chosen: Growth) -> Iterator[Row]:
    for measure in chosen.measures():
        for candidate in ranked_models(measured, measure).candidates:
            fit, error = candidate.fit, candidate.back_test_error
            yield {
                "measure": measure,
                "rank": candidate.rank,
                "model": candidate.model.name,
                "formula": fit and fit.formula,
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
        Column("rank", Unit.COUNT, "Its place in the back-test.", blank="–"),
        Column("model", Unit.TEXT, "The kind of curve."),
        Column("formula", Unit.TEXT, "The curve fitted to all sizes, where n is the number of files."),
        Column(
            "r_squared", Unit.NUMBER, "How closely it fits. That says little about how well it predicts.", blank="–"
        ),
        Column("back_test_error", Unit.PERCENT, "Its relative error at the largest size.", blank="–"),
        Column("reason", Unit.TEXT, "Why it has no rank, if it has none."),
    ],
    _models,
    Growth,
)


def _forecasts(measured: MeasuredStudy, chosen: Forecasting) -> Iterator[Row]:
    for measure in chosen.measures():
        for forecast in possible_forecasts(measured, measure, chosen.reach(measured)).forecasts:
            yield vars(forecast) | {"measure": measure, "files": forecast.size, "model": forecast.model.name}


FORECASTS = study_table(
    "forecasts",
    "Forecasts",
    "What the best model predicts, while that is possible. The spread is disagreement, not a probability.",
    [
        _MEASURE,
        FILES,
        Column("times_beyond_data", Unit.NUMBER, "files over the largest size that was measured."),
        Column("model", Unit.TEXT, "The winner of the back-test, refitted to all sizes."),
        Column("value", Unit.NUMBER, "Its prediction."),
        Column("lowest", Unit.NUMBER, "The lowest prediction of the best three models."),
        Column("highest", Unit.NUMBER, "The highest prediction of the best three models."),
    ],
    _forecasts,
    Forecasting,
)


def _hypotheses(measured: MeasuredStudy, _: OneStudy) -> Iterator[Row]:
    means = [measured.means(figure) for figure in ("vertices", "edges", "weak_components", "strong_components")]
    observations = []
    for files in means[0]:
        pooled = [row for m in measured.measurements if m.files == files for row in m.distributions["community_size"]]
        sizes = Distribution(*np.array(pooled, dtype=np.int64).reshape(-1, 2).T)
        vertices, edges, weak, strong = (mean[files] for mean in means)
        observations.append(Observation(files, vertices, edges, weak, strong, sizes))
    return map(asdict, judge_hypotheses(observations))


HYPOTHESES = study_table(
    "hypotheses",
    "The original study's hypotheses",
    "What this data shows about each.",
    [
        Column("hypothesis", Unit.TEXT, "What the original study expected."),
        Column("verdict", Unit.TEXT, "holds, does not hold or cannot tell."),
        Column("sentence", Unit.TEXT, "The evidence."),
    ],
    _hypotheses,
    OneStudy,
)

TABLES: list[AnyTable] = [GROWTH_MODELS, FORECASTS, HYPOTHESES]

from studies.comparison import charts, tables
from studies.comparison.trends import charts as trend_charts
from studies.comparison.trends.libraries import LIBRARY_TREND
from studies.comparison.trends.pairs import PAIR_TREND
from studies.declaration import Study

STUDY = Study(
    "Comparison",
    [*tables.TABLES, PAIR_TREND, LIBRARY_TREND],
    [*charts.CHARTS, *trend_charts.CHARTS],
    keeps=["grouped_pairs", "grouped_libraries", "src_libraries"],
    spans_datasets=True,
)

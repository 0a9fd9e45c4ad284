from studies.charts.declaration import AnyChart
from studies.declaration import Study
from studies.series.census import SHARED, SIZES
from studies.series.charts import comparison_chart, trend_chart
from studies.series.libraries import LIBRARIES
from studies.series.moves.charts import MOVES_CHART, SWITCHES_CHART
from studies.series.moves.tables import LIBRARY_MOVES, LIBRARY_SWITCHES, SITE_MOVES
from studies.series.pairs import PAIRS

TOPICS = [PAIRS, LIBRARIES, SIZES, SHARED]
COMPARISONS = {topic: comparison_chart(topic) for topic in TOPICS}
TRENDS = {topic: trend_chart(topic) for topic in TOPICS}
_OF_SHARES: list[AnyChart] = [*COMPARISONS.values(), *TRENDS.values()]

STUDY = Study(
    "Comparison",
    [*(chart.table for chart in _OF_SHARES), LIBRARY_MOVES, LIBRARY_SWITCHES, SITE_MOVES],
    [*_OF_SHARES, MOVES_CHART, SWITCHES_CHART],
    keeps=["grouped_pairs", "grouped_libraries", "src_libraries", "known_libraries"],
    spans_datasets=True,
)

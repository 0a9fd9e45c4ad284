from studies.declaration import Study
from studies.series.charts import comparison_chart, trend_chart
from studies.series.libraries import LIBRARIES
from studies.series.pairs import PAIRS

TOPICS = [PAIRS, LIBRARIES]
COMPARISONS = {topic: comparison_chart(topic) for topic in TOPICS}
TRENDS = {topic: trend_chart(topic) for topic in TOPICS}

STUDY = Study(
    "Comparison",
    [chart.table for charts in (COMPARISONS, TRENDS) for chart in charts.values()],
    [*COMPARISONS.values(), *TRENDS.values()],
    keeps=["grouped_pairs", "grouped_libraries", "src_libraries", "known_libraries"],
    spans_datasets=True,
)

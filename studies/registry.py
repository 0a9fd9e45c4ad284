"""Every table and chart, by its public name."""

from studies.comparison import charts as comparison_charts
from studies.comparison import tables as comparison_tables
from studies.crawl import tables as crawl_tables
from studies.graph import charts as graph_charts
from studies.graph import fit_tables
from studies.graph import tables as graph_tables
from studies.languages import charts as language_charts
from studies.languages import tables as language_tables
from studies.scripts import charts as script_charts
from studies.scripts import cooccurrence, trust
from studies.scripts import tables as script_tables

TABLE_GROUPS = {
    "The crawl": crawl_tables.TABLES,
    "Languages": language_tables.TABLES,
    "The graph": graph_tables.TABLES + fit_tables.TABLES,
    "JavaScript": script_tables.TABLES + cooccurrence.TABLES + trust.TABLES,
    "Comparison": comparison_tables.TABLES,
}
TABLES = {table.name: table for group in TABLE_GROUPS.values() for table in group}

CHARTS = {
    chart.name: chart
    for chart in language_charts.CHARTS + graph_charts.CHARTS + script_charts.CHARTS + comparison_charts.CHARTS
}
